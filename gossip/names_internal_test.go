package gossip

import (
	"crypto/rand"
	"io"
	"net/netip"
	"testing"
)

func TestANameStaysMarkedWhenGossipPortsChangeHands(t *testing.T) {
	loopback := netip.MustParseAddr("127.0.0.1")
	at := func(port uint16) location {
		cfg := Config{BeaconPort: 25900, FirstPort: 25902, LastPort: 25905, Advertise: netip.AddrPortFrom(loopback, 25900)}
		return location{Config: cfg, self: contact{gossip: netip.AddrPortFrom(loopback, port)}}
	}
	var hash markHash
	_, _ = rand.Read(hash[:]) // This never fails.
	mover := &heldName{marks: map[nameMark]io.Closer{}}
	successor := &heldName{marks: map[nameMark]io.Closer{}}
	defer mover.release()
	defer successor.release()

	for _, step := range []struct {
		name           string
		holder         *heldName
		port, wantMark uint16
	}{
		{"the first mark", mover, 25907, 25907},
		{"the mark after a move", mover, 25908, 25908},
		{"the mark of the next peer on the old port", successor, 25907, 25906},
	} {
		if err := step.holder.mark(hash, at(step.port)); err != nil {
			t.Fatalf("%s: %v", step.name, err)
		}
		if _, found, err := findMark(hash, []uint16{step.wantMark}); !found || err != nil {
			t.Errorf("%s is not at port %d: %v", step.name, step.wantMark, err)
		}
	}
}
