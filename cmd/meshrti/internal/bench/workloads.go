package bench

import (
	"context"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer"
)

var workloads = map[string]struct {
	run func(*federate, context.Context) (Figures, error)
	// lookahead is zero for a workload without logical time.
	lookahead float64
}{
	"latency":    {run: (*federate).latency},
	"throughput": {run: (*federate).throughput},
	"lockstep":   {run: (*federate).lockstep, lookahead: 1},
	"events":     {run: (*federate).events, lookahead: 0.001},
}

// latency times updates that federate 1 answers.
func (f *federate) latency(ctx context.Context) (Figures, error) {
	f.expected = f.Count
	var trips []float64
	for i := range f.Count {
		sent := time.Now()
		// Federate 1 waits here for the update that it answers, and federate 0 goes straight on.
		if err := f.await(ctx, &f.reflected, i+f.Index); err != nil {
			return nil, err
		}
		if err := f.update(ctx); err != nil {
			return nil, err
		}
		if err := f.await(ctx, &f.reflected, i+1); err != nil {
			return nil, err
		}
		trips = append(trips, float64(time.Since(sent))/float64(time.Microsecond))
	}
	slices.Sort(trips)
	return Figures{"rtt_p50_us": trips[f.Count/2], "rtt_p99_us": trips[f.Count*99/100]}, nil
}

// throughput times a stream from federate 0, until every other one has said that it has it all.
func (f *federate) throughput(ctx context.Context) (Figures, error) {
	if f.Index > 0 {
		f.expected = f.Count
		if err := f.await(ctx, &f.reflected, f.Count); err != nil {
			return nil, err
		}
		_, err := f.SendInteraction(ctx, f.doneClass, []peer.ParameterValue{{Handle: f.note, Data: []byte("x")}})
		return nil, err
	}
	start := time.Now()
	for range f.Count {
		if err := f.update(ctx); err != nil {
			return nil, err
		}
	}
	err := f.await(ctx, &f.done, f.Federates-1)
	return f.rate("updates_per_s", start), err
}

// lockstep times steps in which every federate sends to all the others.
func (f *federate) lockstep(ctx context.Context) (Figures, error) {
	f.expected = f.Count * f.PerStep * (f.Federates - 1)
	start := time.Now()
	for step := range int64(f.Count) {
		next := peer.Float(float64(step + 1))
		for range f.PerStep {
			if err := f.update(ctx, peer.At(next)); err != nil {
				return nil, err
			}
		}
		if err := f.AdvanceTo(ctx, next); err != nil {
			return nil, err
		}
	}
	return f.rate("steps_per_s", start), nil
}

// events times next message requests. Event k is at time k, and the federates send in turn.
func (f *federate) events(ctx context.Context) (_ Figures, err error) {
	start := time.Now()
	now := peer.Float(0)
	for k := 1; k <= f.Count; k++ {
		until := peer.Float(float64(f.Count))
		if k%f.Federates == f.Index {
			until = peer.Float(float64(k))
			if err := f.update(ctx, peer.At(until)); err != nil {
				return nil, err
			}
		} else {
			f.expected++
		}
		for now.Float() < float64(k) {
			now, err = f.AdvanceToNextMessage(ctx, until)
			if err != nil {
				return nil, err
			}
		}
	}
	return f.rate("events_per_s", start), nil
}
