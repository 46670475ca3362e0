package gossip_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/gossip"
)

func TestOnlyTheNamedAdapterIsUsed(t *testing.T) {
	machines, settings := newLAN(t, 2)
	m := machines[0]
	// A bridge that snoops sends IGMP reports of its own.
	m.run(`ip link add docker0 up type bridge mcast_snooping 0; ip address add 172.17.0.1/16 dev docker0
		ip link add vpn0 up type veth peer name far; ip link set far up; ip address add 10.8.0.2/24 dev vpn0
		ip route add default dev vpn0; ip route add 224.0.0.0/4 dev docker0; ip route add 10.9.0.2/32 dev vpn0`)
	m.filter("output", `oifname != { "lo", "eth0" } counter`)
	m.filter("output", `oifname "eth0" counter`)
	silentAdapters := func() int { return strings.Count(m.run("nft list ruleset"), "counter packets 0 ") }

	byDefault := settings
	byDefault.Interface = ""
	pair := []*process{m.spawn(byDefault), m.spawn(byDefault)}
	awaitAll(gossip.Found, pair, pair)
	pair[0].hold(pair[1].id)
	pair[1].await(gossip.Settled, 0)
	if silentAdapters() != 2 {
		t.Errorf("default settings left loopback:\n%s", m.run("nft list ruleset"))
	}

	bySubnet := settings
	bySubnet.Interface = "10.9.0.0/24"
	named := []*process{m.spawn(settings), m.spawn(bySubnet), machines[1].spawn(settings)}
	awaitAll(gossip.Found, named, named)
	named[0].hold(named[2].id)
	named[0].await(gossip.Settled, 0)
	if silentAdapters() != 1 || named[0].has(gossip.Found, pair[0].id) || pair[0].has(gossip.Found, named[0].id) {
		t.Errorf("another adapter was used:\n%s", m.run("nft list ruleset"))
	}

	for name, want := range map[string]string{"wlan0": "vpn0 (10.8.0.2/24)", "10.0.0.0/8": "several adapters"} {
		settings.Interface = name
		p := m.spawn(settings)
		eventually(t, "an error that lists adapters", func() bool { return p.logged(want) == 1 && p.logged("eth0") == 1 })
	}
}

func TestAFirewallGivesSuspectedButNeverGoneAndThePartitionHeals(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		verdict     string
		noMulticast bool
	}{
		"drop":                 {verdict: "drop"},
		"reject":               {verdict: "reject"},
		"drop with seeds only": {verdict: "drop", noMulticast: true},
	} {
		t.Run(name, func(t *testing.T) {
			machines, settings := newLAN(t, 2)
			if c.noMulticast {
				settings.Seeds = []string{"10.9.0.1"}
				for _, m := range machines {
					m.filter("output", "ip daddr 224.0.0.0/4 drop")
				}
			}
			right := []*process{machines[1].spawn(settings), machines[1].spawn(settings)}
			left := []*process{machines[0].spawn(settings), machines[0].spawn(settings)}
			all := slices.Concat(left, right)
			awaitAll(gossip.Found, all, all)
			left[0].hold(right[0].id)
			right[0].hold(left[0].id)

			if c.verdict == "reject" {
				machines[1].filter("input", `iifname "eth0" meta l4proto tcp reject with tcp reset`)
			}
			machines[1].filter("input", `iifname "eth0" `+c.verdict)
			machines[1].filter("output", `oifname "eth0" meta l4proto udp drop`)
			if c.verdict == "reject" {
				// This aborts the held connections, as a reset in reply to a keep-alive would.
				machines[0].run("ss --kill --tcp dst 10.9.0.2")
			}
			awaitAll(gossip.Suspected, left, right)
			awaitAll(gossip.Suspected, right, left)
			machines[1].run("nft flush chain ip wall input; nft flush chain ip wall output")
			awaitAll(gossip.Found, all, all)
			if left[0].has(gossip.Gone, right[0].id) || right[0].has(gossip.Gone, left[0].id) {
				t.Error("a firewall passed for the end of a process")
			}
		})
	}
}

func TestAPeerBehindNATIsReachedAtItsAdvertisedAddress(t *testing.T) {
	machines, settings := newLAN(t, 2)
	router := machines[1]
	container := newContainer(t, router)
	router.forwardPorts("tcp, udp", "dnat to 172.17.0.2 : th dport map { 30002 : 26002, 30003 : 26003 }")

	settings.Ports = "26000-26003"
	outside := machines[0].spawn(settings)
	settings.Seeds = []string{"10.9.0.1"}
	settings.Advertise = "10.9.0.2:30000"
	inside := container.spawn(settings)
	inside.await(gossip.Found, outside.id)
	outside.hold(inside.id)
	if !slices.ContainsFunc(outside.all(), func(e gossip.Event) bool { return e.Addr.String() == "10.9.0.2:30002" }) {
		t.Error("the data address is not the advertised one")
	}
	inside.signal(os.Kill)
	outside.await(gossip.Gone, inside.id)
}
