// Package realtime advances logical time against the wall clock, and reads real-time policies from a file.
package realtime

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/meshrti/meshrti/peer"
)

// Pacer advances one federate in step with the wall clock. Set the fields, then call Start.
type Pacer struct {
	Peer *peer.Peer
	// Scale is how many units of logical time pass in a second. The default is 1.
	Scale float64
	// WaitLimit, if set, is how long past its due time a frame waits for other federates.
	WaitLimit time.Duration

	start  time.Time
	origin float64
	stats  Stats
	// lateness counts the frames by how late they began, in steps of a sixteenth of an octave of microseconds.
	lateness [32 * stepsPerOctave]uint64
	total    time.Duration
}

const stepsPerOctave = 16

// Frame is how one advance went.
type Frame struct {
	// Lateness is how long after its due time the advance returned.
	Lateness time.Duration
	// Overrun says that the grant came after the due time, and Missed that it returned a whole frame late.
	Overrun, Missed bool
	// Without names the federates that the wait limit left behind.
	Without []peer.Wait
}

// Stats sums up the frames so far. Jitter is their lateness.
type Stats struct {
	Frames, Overruns, Missed, Forced uint64
	MeanJitter, P99Jitter, MaxJitter time.Duration
}

// Start ties the federate's present time to this moment. Every due time is reckoned from here, so there is no drift.
func (p *Pacer) Start() error {
	if p.Scale == 0 {
		p.Scale = 1
	}
	if !(p.Scale > 0) || math.IsInf(p.Scale, 0) || p.WaitLimit < 0 {
		return fmt.Errorf("a pacer needs a positive scale and wait limit, not %v and %v", p.Scale, p.WaitLimit)
	}
	now, err := p.Peer.QueryLogicalTime()
	*p = Pacer{Peer: p.Peer, Scale: p.Scale, WaitLimit: p.WaitLimit, start: time.Now(), origin: now.Float()}
	return err
}

func (p *Pacer) due(t peer.Time) time.Time {
	const farthest = 1e9 // seconds that a Duration can hold
	return p.start.Add(time.Duration(min((t.Float()-p.origin)/p.Scale, farthest) * float64(time.Second)))
}

// AdvanceTo runs callbacks until time t is both granted and due. After an overrun,
// the next frames return without sleeping until the federate has caught up.
func (p *Pacer) AdvanceTo(ctx context.Context, t peer.Time) (f Frame, err error) {
	if p.start.IsZero() {
		return f, errors.New("the pacer was not started")
	}
	before, err := p.Peer.QueryLogicalTime()
	if err != nil {
		return f, err
	}
	due := p.due(t)
	f.Without, err = p.advance(ctx, t, due)
	if err != nil {
		return f, err
	}
	left := time.Until(due)
	for f.Overrun = left < 0; left > 0; left = time.Until(due) {
		// The peer's own wait is finer than a Go timer, and keeps its sockets read.
		if _, err := p.Peer.EvokeMultipleCallbacks(ctx, left, left); err != nil {
			return f, err
		}
	}
	f.Lateness = -left
	f.Missed = f.Lateness > due.Sub(p.due(before))
	p.count(f)
	return f, nil
}

func (p *Pacer) advance(ctx context.Context, t peer.Time, due time.Time) (without []peer.Wait, err error) {
	if p.WaitLimit == 0 {
		return nil, p.Peer.AdvanceTo(ctx, t)
	}
	limited, cancel := context.WithDeadline(ctx, due.Add(p.WaitLimit))
	defer cancel()
	err = p.Peer.AdvanceTo(limited, t)
	if !errors.Is(err, context.DeadlineExceeded) || ctx.Err() != nil {
		return nil, err
	}
	// If it is this federate that is late, what the others sent in time is still unread.
	_, err = p.Peer.EvokeMultipleCallbacks(ctx, 0, p.WaitLimit)
	if err == nil {
		without, err = p.Peer.ForceGrant()
	}
	if err == nil {
		_, err = p.Peer.AwaitGrant(ctx)
	}
	return without, err
}

func (p *Pacer) count(f Frame) {
	s := &p.stats
	s.Frames++
	if f.Overrun {
		s.Overruns++
	}
	if f.Missed {
		s.Missed++
	}
	if len(f.Without) > 0 {
		s.Forced++
	}
	p.total += f.Lateness
	s.MaxJitter = max(s.MaxJitter, f.Lateness)
	p.lateness[min(int(math.Log2(1+float64(f.Lateness.Microseconds()))*stepsPerOctave), len(p.lateness)-1)]++
}

// Stats returns the figures since Start. The percentile is right to within 5%.
func (p *Pacer) Stats() Stats {
	s := p.stats
	s.MeanJitter = p.total / time.Duration(max(s.Frames, 1))
	var below uint64
	for step, frames := range p.lateness {
		below += frames
		if below*100 >= s.Frames*99 {
			s.P99Jitter = min(time.Duration(math.Exp2(float64(step+1)/stepsPerOctave))*time.Microsecond, s.MaxJitter)
			break
		}
	}
	return s
}
