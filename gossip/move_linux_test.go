package gossip_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

// awaitAddr waits until the latest event of a kind about a peer has an address on that host.
func (h *history) awaitAddr(kind gossip.Kind, id uint64, host string) {
	h.t.Helper()
	eventually(h.t, kind.String()+" at "+host, func() bool {
		events := slices.DeleteFunc(h.all(), func(e gossip.Event) bool { return e.Kind != kind || e.ID != id })
		return len(events) > 0 && events[len(events)-1].Addr.Addr().String() == host
	})
}

func TestAPeerFollowsItsNetwork(t *testing.T) {
	t.Parallel()
	const newAddress = "ip address flush dev eth0; ip address add 10.9.0.9/24 dev eth0"
	for name, c := range map[string]struct {
		// unplug makes the peer blind. The change follows it, on the peer's machine.
		unplug, change, host string
		newCable, seedsOnly  bool
		listeners            int
	}{
		"new address":            {change: newAddress, host: "10.9.0.9", listeners: 2},
		"new address with seeds": {change: newAddress, host: "10.9.0.9", seedsOnly: true, listeners: 2},
		"down and up":            {unplug: "ip link set eth0 down", change: "ip link set eth0 up", host: "10.9.0.2", listeners: 1},
		"replugged": {
			unplug: "ip link delete eth0", newCable: true, host: "10.9.0.2", listeners: 2,
			change: "ip address add 10.9.0.2/24 dev eth0; ip link set eth0 up",
		},
	} {
		t.Run(name, func(t *testing.T) {
			hub, machines, settings := newSwitchedLAN(t, 2)
			settings.Interface = "10.9.0.0/24"
			if c.seedsOnly {
				settings.Seeds = []string{"10.9.0.1"}
				withoutMulticast(hub)
			}
			watcher := machines[0].spawn(settings)
			bystander := machines[0].spawnWith(settings, probedVariable, 50*time.Millisecond)
			mover := machines[1].spawnWith(settings, probedVariable, 50*time.Millisecond)
			mover.settlesWith(watcher.id, bystander.id)
			watcher.hold(mover.id)
			if c.unplug != "" {
				machines[1].run("%s", c.unplug)
				mover.await(gossip.Blind, 0)
			}
			if c.newCable {
				hub.run("ip link add port1 master lan up type veth peer name eth0 netns %s", machines[1].pid)
			}
			machines[1].run("%s", c.change)
			mover.awaitAddr(gossip.Moved, 0, c.host)
			mover.await(gossip.Settled, 0)
			watcher.awaitAddr(gossip.Found, mover.id, c.host)
			bystander.awaitAddr(gossip.Found, mover.id, c.host)
			machines[0].spawn(settings).settlesWith(mover.id)
			listeners := strings.Count(machines[1].run("ss --tcp --listening"), "LISTEN")
			if listeners != c.listeners || watcher.has(gossip.Gone, mover.id) {
				t.Errorf("%d listeners; the watcher saw %v", listeners, watcher.about(mover.id))
			}

			// memberlist and the watch have followed too.
			eventually(t, "memberlist", func() bool {
				isProbed := bystander.logged(fmt.Sprintf("probes %d at %s.", mover.id, c.host)) == 1
				isProbing := mover.logged(fmt.Sprintf("%s probes %d", c.host, bystander.id)) == 1
				return isProbed && isProbing
			})
			watcher.hold(mover.id)
			mover.signal(os.Kill)
			watcher.await(gossip.Gone, mover.id)
			bystander.await(gossip.Suspected, mover.id)
		})
	}
}

func TestAnAddressOutsideTheSettingIsNotTaken(t *testing.T) {
	machines, settings := newLAN(t, 1)
	settings.Interface = "10.9.0.0/24"
	p := machines[0].spawn(settings)
	p.await(gossip.Settled, 0)
	machines[0].run("ip address flush dev eth0; ip address add 10.8.0.1/24 dev eth0")
	p.awaitBlind("eth0 (10.8.0.1/24)")
	if p.has(gossip.Moved, 0) {
		t.Error("it moved")
	}
}
