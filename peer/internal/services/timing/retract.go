package timing

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// sentLog remembers this federate's messages while they can be retracted.
type sentLog struct {
	lastSerial uint64
	// runs is sorted by serial number, and swept is how many of them the last sweep left.
	runs  []sentRun
	swept int
	// retracted has the time of each message that was retracted, by serial number.
	retracted map[uint64]lbts.Time
	outcomes  lbts.Queue[awaitedOutcome]
}

// sentRun is consecutive messages for one time and one set of receivers.
type sentRun struct {
	first, last uint64
	time        lbts.Time
	to          members.Set
}

// awaitedOutcome is a message of which another part must hear whether it is retracted or becomes final.
type awaitedOutcome struct {
	serial uint64
	hear   func(retracted bool)
}

// add notes some receivers of the latest message.
func (l *sentLog) add(t lbts.Time, to members.Set) {
	if len(l.runs) > 0 {
		run := &l.runs[len(l.runs)-1]
		if run.last+1 == l.lastSerial && run.time == t && run.to == to {
			run.last++
			return
		}
	}
	l.runs = append(l.runs, sentRun{first: l.lastSerial, last: l.lastSerial, time: t, to: to})
}

// find returns the time and the receivers of a message. The time is 0 if the message was never retractable, or is forgotten.
func (l *sentLog) find(serial uint64) (t lbts.Time, to members.Set) {
	first, _ := slices.BinarySearchFunc(l.runs, serial, func(run sentRun, serial uint64) int { return cmp.Compare(run.last, serial) })
	for _, run := range l.runs[first:] {
		if run.first > serial {
			break
		}
		t = run.time
		to = to.Union(run.to)
	}
	return t, to
}

func (l *sentLog) forgetReceiver(slot members.Slot) {
	for i := range l.runs {
		l.runs[i].to = l.runs[i].to.Without(slot)
	}
}

// commitUpTo makes final the messages up to a time.
func (l *sentLog) commitUpTo(passed lbts.Time) {
	l.outcomes.Release(lbts.After(passed), commit)
	if sweepIsDue(len(l.runs), l.swept) {
		l.runs = slices.DeleteFunc(l.runs, func(run sentRun) bool { return run.time <= passed })
		l.swept = len(l.runs)
		maps.DeleteFunc(l.retracted, func(_ uint64, t lbts.Time) bool { return t <= passed })
	}
}

// commitAll makes every message final.
func (l *sentLog) commitAll() {
	l.outcomes.Release(lbts.Never, commit)
	*l = sentLog{lastSerial: l.lastSerial}
}

func commit(outcomes []awaitedOutcome) {
	const retracted = false
	for _, outcome := range outcomes {
		outcome.hear(retracted)
	}
}

// sweepIsDue reports whether a list has doubled since its last sweep. Sweeping only then costs a constant for each element.
func sweepIsDue(length, swept int) bool { return length > 2*swept+16 }

// MayRetract reports whether a message for t can be retracted, now or after an early grant.
func (p *Part) MayRetract(t lbts.Time) bool { return t > p.clock.Irrevocable() }

// AwaitOutcome calls hear once a message that may be retracted is retracted, or can no longer be.
func (p *Part) AwaitOutcome(serial uint64, t lbts.Time, hear func(retracted bool)) {
	p.sent.outcomes.Push(t, lbts.Rank{}, awaitedOutcome{serial: serial, hear: hear})
}

// EachAwaitedOutcome shows the messages whose outcome is still awaited.
func (p *Part) EachAwaitedOutcome(visit func(serial uint64, t lbts.Time)) {
	p.sent.outcomes.Each(func(t lbts.Time, _ lbts.Rank, outcome *awaitedOutcome) bool {
		visit(outcome.serial, t)
		return true
	})
}

// Retract takes a message back.
func (p *Part) Retract(h hla.RetractionHandle) error {
	if err := p.check(standing.mustBeRegulating); err != nil {
		return err
	}
	wasSent := h.Federate == p.roster.Self().Handle && h.Serial > 0 && h.Serial <= p.sent.lastSerial
	if !wasSent {
		return fmt.Errorf("%w: %v", hla.ErrInvalidMessageRetractionHandle, h)
	}
	t, to := p.sent.find(h.Serial)
	_, again := p.sent.retracted[h.Serial]
	bound := p.clock.SendBound()
	if again || t <= bound.Time() {
		return fmt.Errorf("%w: it was retracted already, or is not after %v", hla.ErrMessageCanNoLongerBeRetracted, p.timeOf(bound))
	}

	if p.sent.retracted == nil {
		p.sent.retracted = map[uint64]lbts.Time{}
	}
	p.sent.retracted[h.Serial] = t
	p.outbox.FlushBestEffort()
	// A tool that has joined anew in a restore may have had the message before the save.
	p.outbox.Send(to.Union(p.roster.Tools()), bus.RecordRetraction, func(w *wire.Buffer) {
		w.Uint(h.Serial)
		w.Fixed(uint64(t))
	})

	const retracted = true
	outcomes := p.sent.outcomes.Remove(t, lbts.Rank{}, h.Serial, func(o *awaitedOutcome) uint64 { return o.serial })
	for _, outcome := range outcomes {
		outcome.hear(retracted)
	}
	return nil
}
