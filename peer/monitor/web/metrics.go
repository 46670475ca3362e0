package web

import (
	"net/http"
	"reflect"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
)

// Metrics serves, in the format of Prometheus, what survey returns at each request.
func Metrics(survey func(*http.Request) (monitor.Survey, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s, err := survey(r)
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		registry := prometheus.NewRegistry()
		registry.MustRegister(collector(s))
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, r)
	})
}

type collector monitor.Survey

// Describe says nothing, since the metrics depend on who is running.
func (collector) Describe(chan<- *prometheus.Desc) {}

// Collect gives the metrics of the survey.
func (c collector) Collect(out chan<- prometheus.Metric) {
	for _, f := range c.Federations {
		metrics := emitter{out: out, labels: prometheus.Labels{
			"federation": f.Name,
			"execution":  strconv.FormatUint(f.Execution, 16),
		}}
		metrics.gauge("federates", "Joined federates.", float64(len(f.Federates)))
		metrics.gauge("paused", "Whether logical time is paused.", flag(f.Paused))
		for _, federate := range f.Federates {
			metrics.labels["federate"] = federate.Name
			metrics.federate(federate, f.Holdups)
		}
	}
}

// emitter sends metrics that have the same labels.
type emitter struct {
	out    chan<- prometheus.Metric
	labels prometheus.Labels
}

func (e emitter) emit(name, help string, kind prometheus.ValueType, value float64) {
	desc := prometheus.NewDesc("meshrti_"+name, help, nil, e.labels)
	metric, err := prometheus.NewConstMetric(desc, kind, value)
	if err != nil {
		metric = prometheus.NewInvalidMetric(desc, err)
	}
	e.out <- metric
}

func (e emitter) gauge(name, help string, value float64) {
	e.emit(name, help, prometheus.GaugeValue, value)
}

func (e emitter) time(name, help string, t peer.Time) {
	if t.IsSet() {
		e.gauge(name, help, t.Float())
	}
}

func (e emitter) federate(f *monitor.Federate, holdups []*monitor.Holdup) {
	waiters := 0
	for _, h := range holdups {
		if h.Federate == f.Handle {
			waiters += len(h.Waiters)
		}
	}
	e.gauge("waiters", "Waits of other federates for this one.", float64(waiters))
	e.gauge("up", "Whether the federate answers.", flag(!f.Silent))
	if f.Silent {
		return
	}

	e.time("logical_time", "The federate's logical time.", f.Time)
	e.time("lookahead", "The federate's lookahead.", f.Lookahead)
	e.time("galt", "The greatest available logical time.", f.GALT)
	for field, value := range reflect.ValueOf(f.Counters).Fields() {
		name := field.Tag.Get("json")
		help := "The federate's Status().Counters." + field.Name + "."
		if field.Name == "QueuedBytes" {
			e.gauge(name, help, float64(value.Uint()))
		} else {
			e.emit(name+"_total", help, prometheus.CounterValue, float64(value.Uint()))
		}
	}
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
