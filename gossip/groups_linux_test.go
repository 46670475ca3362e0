package gossip_test

import (
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

// forgetGroupsSoon makes the switch prune multicast, forget a group after 1.5 s, and ask no host about it.
func forgetGroupsSoon(hub machine) {
	hub.run(`nft 'add table bridge quiet; add chain bridge quiet out { type filter hook output priority 0; }
		add rule bridge quiet out ip protocol igmp drop'
		ip link set lan type bridge mcast_query_response_interval 10 mcast_membership_interval 150
		ip link set lan type bridge mcast_querier 1`)
}

func hasBeaconGroup(hub machine, port string) bool {
	return strings.Contains(hub.run("bridge mdb show"), port+" grp 239.255.15.16")
}

func TestTheBeaconGroupIsRenewedThoughSeveralPeersOfAHostHoldIt(t *testing.T) {
	hub, machines, settings := newSwitchedLAN(t, 2)
	forgetGroupsSoon(hub)
	// Of this host's peers, two never renew while the test runs.
	machines[0].spawn(settings)
	machines[0].spawn(settings)
	machines[0].spawnWith(settings, renewalVariable, 300*time.Millisecond)
	machines[1].spawn(settings)
	eventually(t, "the group", func() bool { return hasBeaconGroup(hub, "port1") })
	eventually(t, "the other host's group to age", func() bool { return !hasBeaconGroup(hub, "port1") })
	for range 10 {
		time.Sleep(200 * time.Millisecond)
		if !hasBeaconGroup(hub, "port0") {
			t.Fatal("the switch forgot the group")
		}
	}
}

func TestPeersMeetThoughTheSwitchHasForgottenTheBeaconGroup(t *testing.T) {
	hub, machines, settings := newSwitchedLAN(t, 2)
	forgetGroupsSoon(hub)
	hub.run(`nft 'add chain bridge quiet in { type filter hook prerouting priority 0; }
		add rule bridge quiet in ip protocol igmp drop
		add rule bridge quiet in iifname port0 ip daddr 224.0.0.0/4 drop'`)
	old := machines[0].spawn(settings)
	old.await(gossip.Settled, 0)
	if hasBeaconGroup(hub, "port0") {
		t.Fatal("the switch knows the group")
	}
	machines[1].spawn(settings).settlesWith(old.id)
}
