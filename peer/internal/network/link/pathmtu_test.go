package link

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/members"
)

// narrowTo returns an onPacket that loses the packets above mtu on their way to one node.
func narrowTo(n *node, mtu int) func(*packet) {
	return func(p *packet) { p.lost = p.to == n && p.size+ipAndUDPHeaders > mtu }
}

func (n *node) mtuTo(other *node) int {
	return n.sizeFor(members.Of(other.Self.Slot)) + ipAndUDPHeaders
}

func TestFragmentsThatWereCutTooLargeArriveInPieces(t *testing.T) {
	for _, delay := range []time.Duration{50 * time.Microsecond, 400 * time.Millisecond} {
		for mtu, want := range map[int]int{1499: 1492, 1280: 1280, 1279: 1200, 576: 576} {
			r := newRig(t, 3, delay)
			a := r.nodes[0]
			wide := r.nodes[1]
			narrow := r.nodes[2]
			reorder := r.jitter(delay / 10)
			drop := narrowTo(narrow, mtu)
			r.onPacket = func(p *packet) {
				reorder(p)
				drop(p)
			}
			a.stream(Data, 0, 200, 5000, 0)
			r.run(200*time.Millisecond + 50*delay)
			wide.expect(0, 200)
			narrow.expect(0, 200)
			if a.mtuTo(narrow) != want || a.mtuTo(wide) != 1500 {
				t.Errorf("with a port of %d, the paths have %d and %d", mtu, a.mtuTo(narrow), a.mtuTo(wide))
			}
			if strings.Count(a.log.String(), "\n") != 1 || !strings.Contains(a.log.String(), fmt.Sprint("mtu=", want)) {
				t.Errorf("with a port of %d, the log is %q", mtu, &a.log)
			}

			repairs := a.Stats.Repairs
			r.onPacket = drop
			a.stream(Data, 0, 10, 5000, 0)
			r.run(time.Second)
			narrow.expect(0, 10)
			if a.Stats.Repairs != repairs {
				t.Errorf("with a port of %d, new messages still need repairs", mtu)
			}
		}
	}
}

func TestBestEffortTrafficAloneFollowsThePathDownAndUp(t *testing.T) {
	const pause = 10 * time.Millisecond
	r := newRig(t, 2, 50*time.Microsecond)
	a := r.nodes[0]
	b := r.nodes[1]
	r.onPacket = narrowTo(b, 1280)
	a.stream(BestEffort, 0, 300, 5000, pause)
	b.expect(0, 300)

	r.onPacket = narrowTo(b, 1000)
	a.stream(BestEffort, 0, 110, 5000, pause)
	b.got = nil
	a.stream(BestEffort, 0, 100, 5000, pause)
	b.expect(0, 100)

	r.onPacket = nil
	count := int((searchForWider + 2*searchForBestEffort) / pause)
	a.stream(BestEffort, 0, count, 5000, pause)
	b.expect(0, count)
	if a.mtuTo(b) != 1500 || !strings.Contains(a.log.String(), "passes large packets again") {
		t.Errorf("the path stays at %d, and the log is %q", a.mtuTo(b), &a.log)
	}
}

func TestNeitherLossNorSilenceNarrowsAPath(t *testing.T) {
	for _, loss := range []float64{0.3, 1} {
		r := newRig(t, 2, 50*time.Microsecond)
		a := r.nodes[0]
		b := r.nodes[1]
		r.onPacket = func(p *packet) { p.lost = r.random.Float64() < loss }
		for number := range 2000 {
			a.send(Data, number, 5000)
			a.send(BestEffort, number, 5000)
			r.run(30 * time.Millisecond)
		}
		if a.view(b).size.searches == 0 || strings.Contains(a.log.String(), "large packets") {
			t.Errorf("at loss %v, %d searches left the log %q", loss, a.view(b).size.searches, &a.log)
		}
	}
}

func TestMalformedPiecesAreCounted(t *testing.T) {
	r := newRig(t, 2, 50*time.Microsecond)
	a := r.nodes[0]
	b := r.nodes[1]
	cases := []struct{ size, count, index, length int }{
		{size: largestSplit + 2, count: 32, length: 513},
		{size: 650, count: mostPieces + 1, length: 10},
		{size: 100, count: 0, length: 10},
		{size: 100, count: 2, index: 2},
		{size: 100, count: 2, index: 1, length: 51},
		{size: 5, count: 4, index: 3},
		{size: 3, count: 1, length: 3},
	}
	for number, c := range cases {
		w := a.startHeader(kindPiece, Control, a.epoch, a.Present())
		for _, field := range []int{number, c.size, c.count, c.index} {
			w.Len(field)
		}
		w.Raw(make([]byte, c.length))
		a.sendTo(a.view(b), w.B)
		r.run(time.Millisecond)
		if b.Stats.Malformed != uint64(number+1) {
			t.Fatalf("%+v was not counted", c)
		}
	}
}
