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
		labels := prometheus.Labels{"federation": f.Name, "execution": strconv.FormatUint(f.Execution, 16)}
		put := func(name, help string, kind prometheus.ValueType, value float64) {
			desc := prometheus.NewDesc("meshrti_"+name, help, nil, labels)
			metric, err := prometheus.NewConstMetric(desc, kind, value)
			if err != nil {
				metric = prometheus.NewInvalidMetric(desc, err)
			}
			out <- metric
		}
		putTime := func(name, help string, t peer.Time) {
			if t.IsSet() {
				put(name, help, prometheus.GaugeValue, t.Float())
			}
		}
		put("federates", "Joined federates.", prometheus.GaugeValue, float64(len(f.Federates)))
		put("paused", "Whether logical time is paused.", prometheus.GaugeValue, flag(f.Paused))
		for _, m := range f.Federates {
			labels["federate"] = m.Name
			waiters := 0
			for _, h := range f.Holdups {
				if h.Federate == m.Handle {
					waiters += len(h.Waiters)
				}
			}
			put("waiters", "Waits of other federates for this one.", prometheus.GaugeValue, float64(waiters))
			put("up", "Whether the federate answers.", prometheus.GaugeValue, flag(!m.Silent))
			if m.Silent {
				continue
			}
			putTime("logical_time", "The federate's logical time.", m.Time)
			putTime("lookahead", "The federate's lookahead.", m.Lookahead)
			putTime("galt", "The greatest available logical time.", m.GALT)
			for field, value := range reflect.ValueOf(m.Counters).Fields() {
				name := field.Tag.Get("json") + "_total"
				kind := prometheus.CounterValue
				if field.Name == "QueuedBytes" {
					name = field.Tag.Get("json")
					kind = prometheus.GaugeValue
				}
				put(name, "The federate's Status().Counters."+field.Name+".", kind, float64(value.Uint()))
			}
		}
	}
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
