package gossip

import (
	"net/netip"
	"testing"
)

func TestOnlyAnOverloadedLoopbackAnswersLate(t *testing.T) {
	nodeAt := func(addr string) *Node {
		ep := &endpoint{beacons: &beaconPort{inboxes: []*inbox{newInbox(nil, nil)}}}
		ep.cfg.Addr = netip.MustParseAddr(addr)
		n := &Node{}
		n.currentEndpoint.Store(ep)
		return n
	}
	expect := func(when string, want bool, nodes ...*Node) {
		t.Helper()
		port := &beaconPort{nodes: nodes}
		if port.mayAnswerLate() != want {
			t.Errorf("%s, hellos may wait: %v", when, !want)
		}
	}

	member := nodeAt("127.0.0.1")
	expect("with no overload", false, member)
	member.NoteOverload(false)
	expect("under overload", true, member)

	steward := nodeAt("127.0.0.1")
	steward.NoteOverload(false)
	steward.NoteOverload(true)
	expect("beside a node that must be found", false, member, steward)
	if len(steward.endpoint().beacons.inboxes[0].hurried) == 0 {
		t.Error("a node that must now be found goes on with its long pause")
	}

	onLAN := nodeAt("192.0.2.1")
	onLAN.NoteOverload(false)
	expect("on a network", false, onLAN)
}
