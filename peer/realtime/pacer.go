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

	// start is the moment at which the logical time was origin.
	start  time.Time
	origin float64
	stats  Stats
	// lateness is a histogram of how late the frames began. Its buckets grow exponentially from a microsecond.
	lateness [32 * bucketsPerOctave]uint64
	// total is the lateness of all frames together.
	total time.Duration
}

const bucketsPerOctave = 16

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
	validScale := p.Scale > 0 && !math.IsInf(p.Scale, 0)
	if !validScale || p.WaitLimit < 0 {
		return fmt.Errorf("a pacer needs a positive scale and wait limit, not %v and %v", p.Scale, p.WaitLimit)
	}
	now, err := p.Peer.QueryLogicalTime()
	*p = Pacer{Peer: p.Peer, Scale: p.Scale, WaitLimit: p.WaitLimit, start: time.Now(), origin: now.Float()}
	return err
}

func (p *Pacer) due(t peer.Time) time.Time {
	const mostSeconds = 1e9 // A Duration holds this many.
	seconds := min((t.Float()-p.origin)/p.Scale, mostSeconds)
	return p.start.Add(time.Duration(seconds * float64(time.Second)))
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
	f.Overrun = left < 0
	for left > 0 {
		// The peer's own wait is finer than a Go timer, and keeps its sockets read.
		if _, err := p.Peer.EvokeMultipleCallbacks(ctx, left, left); err != nil {
			return f, err
		}
		left = time.Until(due)
	}

	f.Lateness = -left
	frameLength := due.Sub(p.due(before))
	f.Missed = f.Lateness > frameLength
	p.count(f)
	return f, nil
}

// advance waits for the grant, and forces it at the wait limit. It returns the federates that it left behind.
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
	if err != nil {
		return nil, err
	}
	without, err = p.Peer.ForceGrant()
	if err != nil {
		return nil, err
	}
	_, err = p.Peer.AwaitGrant(ctx)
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
	octaves := math.Log2(1 + float64(f.Lateness.Microseconds()))
	bucket := min(int(octaves*bucketsPerOctave), len(p.lateness)-1)
	p.lateness[bucket]++
}

// Stats returns the figures since Start. The percentile is right to within 5%.
func (p *Pacer) Stats() Stats {
	s := p.stats
	s.MeanJitter = p.total / time.Duration(max(s.Frames, 1))
	var below uint64
	for bucket, frames := range p.lateness {
		below += frames
		if below*100 >= s.Frames*99 {
			upperEdge := time.Duration(math.Exp2(float64(bucket+1)/bucketsPerOctave)) * time.Microsecond
			s.P99Jitter = min(upperEdge, s.MaxJitter)
			break
		}
	}
	return s
}
