package link

import (
	"testing"
	"time"
)

func TestTimeoutsFollowTheRoundTrip(t *testing.T) {
	for _, roundTrip := range []time.Duration{80 * time.Millisecond, 800 * time.Millisecond} {
		r := newRig(t, 3, roundTrip/2)
		a := r.nodes[0]
		b := r.nodes[1]
		r.onPacket = func(p *packet) { p.lost = p.isOriginal() && r.random.IntN(20) == 0 }
		a.stream(Data, 0, 200, 5000, roundTrip/20)
		duplicates := b.Stats.Duplicates
		repairs := a.Stats.Repairs
		a.stream(Data, 200, 1000, 5000, roundTrip/20)
		r.run(20 * roundTrip)
		b.expect(0, 1000)
		if b.Stats.Duplicates != duplicates || a.Stats.Repairs == repairs {
			t.Errorf("at %v, %d of %d repairs were duplicates", roundTrip, b.Stats.Duplicates-duplicates, a.Stats.Repairs-repairs)
		}

		// A lone record takes one probe for its tail, and one for each receiver's answer.
		r.onPacket = nil
		probes := a.Stats.Probes
		a.send(Data, 0, 100)
		r.run(20 * roundTrip)
		if a.Stats.Probes-probes != 3 {
			t.Errorf("at %v, a lone record took %d probes", roundTrip, a.Stats.Probes-probes)
		}

		health := a.Health(b.Self.Slot)
		if (health.RoundTrip-roundTrip).Abs() > roundTrip/10 || !health.Multicast || a.log.Len() > 0 {
			t.Errorf("at %v, the health is %+v and the log %q", roundTrip, health, &a.log)
		}
	}
}

func TestAStallDoesNotPassForALongPath(t *testing.T) {
	r := newRig(t, 2, 50*time.Microsecond)
	a := r.nodes[0]
	b := r.nodes[1]
	resumes := r.now + 5*time.Second
	r.onPacket = func(p *packet) {
		if p.to == b {
			p.arrival = max(p.arrival, resumes)
		}
	}
	a.stream(BestEffort, 0, 50, 5000, 100*time.Millisecond)
	a.send(Data, 0, 100)
	r.run(time.Millisecond)
	wait := a.retransmissionTimeout(a.view(b), 0, r.now)
	if wait > 2*longestAckDelay {
		t.Errorf("after a stall the timeout is %v", wait)
	}
}

func TestOnlyAMemberThatAnswersUnicastLosesItsMulticastRoute(t *testing.T) {
	r := newRig(t, 4, 50*time.Microsecond)
	a := r.nodes[0]
	deaf := r.nodes[1]
	dead := r.nodes[2]
	r.onPacket = func(p *packet) { p.lost = p.to == dead || p.to == deaf && p.isMulticast() }
	a.stream(BestEffort, 0, 100, 100, 10*time.Millisecond)
	if a.Health(deaf.Self.Slot).Multicast || !a.Health(dead.Self.Slot).Multicast {
		t.Errorf("the deaf member has %+v, and the dead one %+v", a.Health(deaf.Self.Slot), a.Health(dead.Self.Slot))
	}
}

// The ledger removes a member only once the link reports it silent, which takes a second probe.
func TestSteadyTrafficDoesNotPutOffTheProbesOfASilentReceiver(t *testing.T) {
	r := newRig(t, 2, time.Millisecond)
	a := r.nodes[0]
	b := r.nodes[1]
	r.onPacket = loseAll
	a.send(Data, 0, 100)
	for a.Stats.Probes == 0 {
		r.run(time.Millisecond)
	}

	a.stream(Data, 1, 100, 100, time.Millisecond)
	if a.Health(b.Self.Slot).Unanswered == 0 {
		t.Errorf("the receiver does not count as silent, after %d probes", a.Stats.Probes)
	}
}
