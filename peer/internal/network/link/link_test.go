package link

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// These tests cover what a script cannot express.

func TestARecordMayBeLargerThanItsEstimate(t *testing.T) {
	r := newRig(t, 2, time.Millisecond)
	a := r.nodes[0]
	b := r.nodes[1]
	for number, size := range []int{127, 128, 16383, 16384, 10} {
		const estimate = 10
		w := a.Begin(Data, a.Present(), randomRecord, estimate)
		w.Raw(body(randomRecord, number, size))
		a.End()
	}
	a.Flush()
	r.run(r.delay)
	b.expect(0, 5)
}

func TestRecordsWaitOnlyUntilAFlush(t *testing.T) {
	r := newRig(t, 2, time.Millisecond)
	a := r.nodes[0]
	for lane := range BestEffort + 1 {
		a.write(lane, a.Present(), randomRecord, 0, 100)
		if !a.Gathering() || a.HasPriorityRecords() != (lane <= Urgent) {
			t.Errorf("%s: gathering is %v, and priority is %v", laneNames[lane], a.Gathering(), a.HasPriorityRecords())
		}
		a.Flush()
		a.write(lane, members.Set{}, randomRecord, 0, 100)
		if a.Gathering() {
			t.Errorf("%s: something waits after a flush and a record for nobody", laneNames[lane])
		}
	}
}

func TestReceiversThatDoNotFitOneHeaderGetSeveralMessages(t *testing.T) {
	r := newRig(t, 50, time.Millisecond)
	a := r.nodes[0]
	a.datagramSize = smallestDatagram
	a.send(Data, 0, 100)
	if a.lanes[Data].lastMessage != 2 {
		t.Errorf("a batch for 49 receivers made %d messages", a.lanes[Data].lastMessage)
	}

	r.run(time.Second)
	for _, n := range r.nodes[1:] {
		n.expect(0, 1)
	}
	if !a.Owed().Empty() {
		t.Errorf("%d receivers have not acknowledged", a.Owed().Len())
	}
}

func TestNothingIsDeliveredAfterADeliveryRemovesTheSender(t *testing.T) {
	for _, lane := range []Lane{Data, BestEffort} {
		r := newRig(t, 2, time.Millisecond)
		a := r.nodes[0]
		b := r.nodes[1]
		r.onMessage = func(to *node, m *Message, _ []int) { to.Remove(m.From) }

		// The first record arrives last, so that the others are buffered when it is delivered.
		a.send(lane, 0, 100)
		a.send(lane, 1, 100)
		a.send(lane, 2, 100)
		slices.Reverse(r.inTransit)
		r.run(time.Second)
		b.expect(0, 1)
	}
}

func TestNoTimeoutIsShorterThanTheWaitForAProcessor(t *testing.T) {
	const wait = 100 * time.Millisecond
	r := newRig(t, 2, time.Millisecond)
	a := r.nodes[0]
	a.SetProcessorWait(wait)
	a.send(Data, 0, 100)
	r.run(wait)
	early := a.Stats.Probes
	r.run(2 * lossFreeDelay)
	if early != 0 || a.Stats.Probes != 1 {
		t.Errorf("%d probes went before the wait was over, and %d by just after", early, a.Stats.Probes)
	}
}

func TestSilenceCountsAfreshOnceItIsForgotten(t *testing.T) {
	r := newRig(t, 2, time.Millisecond)
	a := r.nodes[0]
	b := r.nodes[1]
	r.onPacket = loseAll
	a.send(Data, 0, 100)
	r.run(time.Second)

	forgotten := r.now
	a.ForgetSilence()
	r.run(time.Second)
	since := a.Health(b.Self.Slot).Unanswered
	if since < forgotten {
		t.Errorf("the silence counts from %v, which is before %v", since, forgotten)
	}
}

// fullAdapter cannot join another group.
type fullAdapter struct{ adapter }

func (fullAdapter) Join(netip.Addr) error { return errors.New("too many groups") }

func TestAGroupThatCannotBeJoinedIsNotAnnounced(t *testing.T) {
	a := newRig(t, 1, time.Millisecond).nodes[0]
	a.Network = fullAdapter{adapter{a}}
	a.Listen(Everyone | 1)
	if a.Listening() != Everyone || !strings.Contains(a.log.String(), "too many groups") {
		t.Errorf("it listens to %x, and the log is %q", a.Listening(), &a.log)
	}

	a.Close()
	if len(a.joined) > 0 {
		t.Errorf("it is still in %v", a.joined)
	}
}

func TestCompressionBacksOffWhileItFails(t *testing.T) {
	var c compressor
	compresses := func(kind byte) bool {
		plain := wire.CopyBlock(body(kind, 0, smallestCompressed))
		return c.compress(plain) != plain
	}

	// The first and the third batch are tried in vain, so the next three are skipped.
	var got []bool
	for range 3 {
		got = append(got, compresses(randomRecord))
	}
	for range 5 {
		got = append(got, compresses(zeroRecord))
	}
	if !slices.Equal(got, []bool{false, false, false, false, false, false, true, true}) {
		t.Errorf("the batches that were compressed are %v", got)
	}
}

func TestMalformedFragmentsAreCountedAndNotDelivered(t *testing.T) {
	const whole = flagFirst | flagLast
	for name, c := range map[string]struct {
		flags byte
		// The fragment is number 1, and starts the chain unless it has a distance of its own.
		distance      uint64
		size, payload int
	}{
		"shorter than its message":    {flags: whole, size: 20, payload: 10},
		"longer than its message":     {flags: flagFirst, size: 5, payload: 10},
		"of no message":               {flags: flagLast, payload: 10},
		"of a message that is huge":   {flags: flagFirst, size: wire.MaxMessage + 1, payload: 10},
		"not compressed as it claims": {flags: whole | flagCompressed, size: 10, payload: 10},
		"after fragment 0":            {flags: whole, distance: 1, size: 10, payload: 10},
	} {
		r := newRig(t, 2, time.Millisecond)
		a := r.nodes[0]
		b := r.nodes[1]
		if c.distance == 0 {
			c.distance = a.view(b).distance(1, 0)
		}

		w := a.startHeader(kindFragment, Data, a.epoch, a.Present())
		w.Byte(c.flags | flagDistances)
		w.Fixed(1)
		w.Uint(c.distance)
		if c.flags&flagFirst != 0 {
			m := message{messageHeader: messageHeader{size: c.size}}
			m.writeHeader(w)
		}
		w.Raw(body(randomRecord, 1<<30, c.payload))
		a.sendTo(a.view(b), w.B)
		r.run(r.delay)

		if b.Stats.Malformed != 1 || len(b.got) > 0 {
			t.Errorf("a fragment %s was counted %d times, and gave records %v", name, b.Stats.Malformed, b.got)
		}
	}
}

func TestAProbeThatIsCutShortIsNotAnswered(t *testing.T) {
	r := newRig(t, 2, time.Millisecond)
	a := r.nodes[0]
	b := r.nodes[1]
	sentBefore := b.Stats.DatagramsSent

	// The probe lacks its timestamp.
	w := a.startHeader(kindProbe, Data, a.epoch, a.Present())
	w.Byte(flagWantAck)
	w.Fixed(100)
	a.sendTo(a.view(b), w.B)
	r.run(time.Second)

	answers := b.Stats.DatagramsSent - sentBefore
	if b.Stats.Malformed != 1 || answers > 0 {
		t.Errorf("the probe was counted %d times, and got %d answers", b.Stats.Malformed, answers)
	}
}

// This is the usual case, which must stay cheap.
func TestAFragmentThatComesInOrderLeavesNoWorkForFinishReceive(t *testing.T) {
	r := newRig(t, 2, time.Millisecond)
	a := r.nodes[0]
	b := r.nodes[1]
	a.send(Data, 0, 100)

	envelope, _ := Open(r.inTransit[0].content)
	b.Receive(a.Self.Slot, &envelope, r.now)
	b.expect(0, 1)
	if !b.unfinished.Empty() {
		t.Error("FinishReceive has to look at the sender")
	}
}
