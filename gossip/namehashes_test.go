package gossip

import (
	"net/netip"
	"slices"
	"testing"
)

func TestAHeldNameIsSeenFromAnotherAdapterOfTheSameSetting(t *testing.T) {
	n := &Node{}
	hashesOn := func(adapter, setting string) []markHash {
		var here location
		here.Addr = netip.MustParseAddr("192.0.2.1")
		here.Adapter.Name = adapter
		here.adapterSetting = setting
		return n.nameHashes(here, "Exercise")
	}
	held := hashesOn("eth0", "192.0.2.0/24")
	isSeen := func(adapter, setting string) bool {
		return slices.ContainsFunc(hashesOn(adapter, setting), func(hash markHash) bool { return slices.Contains(held, hash) })
	}

	if !isSeen("wlan0", "192.0.2.0/24") {
		t.Error("the name is not seen once the subnet is on another adapter")
	}
	if !isSeen("eth0", "eth0") {
		t.Error("the name is not seen by a peer that names the adapter")
	}
	if isSeen("eth1", "198.51.100.0/24") {
		t.Error("the name is seen from another network")
	}
}
