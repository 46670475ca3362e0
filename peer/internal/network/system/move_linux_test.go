package system_test

import (
	"net/netip"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/network/system"
)

const plugIn = "ip link add lan0 up type veth peer name lan1; ip link set lan1 up;"

func (r *rig) awaitMove(to string) {
	r.t.Helper()
	isTheMove := func(e host.Event) bool { return e.Kind == host.Moved && e.Addr.Addr().String() == to }
	r.until("move", func() bool {
		r.takeEvents()
		return slices.ContainsFunc(r.events, isTheMove)
	})
	if r.Info().Addr.Addr().String() != to {
		r.t.Errorf("Info has %v after a move to %s", r.Info().Addr, to)
	}
}

func (r *rig) expectDatagram(want []byte) {
	r.t.Helper()
	got := r.receive(1)
	if !slices.Equal(got[0], want) {
		r.t.Errorf("got %q, not %q", got, want)
	}
}

func TestDataFollowsTheAdapterWhileAParkerListens(t *testing.T) {
	t.Parallel()
	if !inOwnNetwork(t) {
		return
	}
	shell(t, "ip link set lo up")
	// Listeners wait in one way while processors are spare, and in another when they are not.
	for _, processors := range []int{1, 8} {
		runtime.GOMAXPROCS(processors)
		shell(t, plugIn+"ip address add 10.9.0.1/24 dev lan0")
		settings := private()
		settings.Interface = "lan0"
		a := open(t, settings)
		b := open(t, settings)
		id := a.Info().ID
		group := netip.MustParseAddr("239.201.0.1")
		lateGroup := netip.MustParseAddr("239.201.0.2")
		err := b.Join(group)
		if err != nil {
			t.Fatal(err)
		}
		talk := func(groups ...netip.Addr) {
			b.await(a.found())
			sent := make(chan struct{})
			time.AfterFunc(50*time.Millisecond, func() {
				a.Send(b.Info().Addr, a.datagram("unicast"), 100)
				close(sent)
			})
			b.expectDatagram(a.datagram("unicast"))
			<-sent
			for _, group := range groups {
				a.Multicast(group, a.datagram("multicast"), 100)
				b.expectDatagram(a.datagram("multicast"))
			}
		}
		talk(group)

		shell(t, "(sleep 0.1; ip address flush dev lan0; ip address add 10.9.0.2/24 dev lan0) >/dev/null 2>&1 &")
		b.awaitMove("10.9.0.2")
		a.awaitMove("10.9.0.2")
		talk(group)

		shell(t, "ip link delete lan0")
		err = b.Join(lateGroup)
		if err != nil {
			t.Errorf("a join while unplugged: %v", err)
		}
		shell(t, plugIn+"ip address add 10.9.0.3/24 dev lan0")
		b.awaitMove("10.9.0.3")
		a.awaitMove("10.9.0.3")
		talk(group, lateGroup)
		if a.Info().ID != id {
			t.Error("the identity changed")
		}
		shell(t, "ip link delete lan0")
	}
}

func TestDataGroupsAreRenewedWithoutLossThoughAnotherPeerHoldsThem(t *testing.T) {
	t.Parallel()
	if !inOwnNetwork(t) {
		return
	}
	// The switch forgets a group after 1.5 s, and asks nobody about it.
	shell(t, plugIn+`ip link set lo up; ip address add 10.9.0.1/24 dev lan0
		ip link add switch up type bridge mcast_membership_interval 150; ip link set lan1 master switch`)
	settings := private()
	settings.Interface = "lan0"
	renewer := open(t, settings)
	idler := open(t, settings)
	shared := netip.MustParseAddr("239.201.0.1")
	forgotten := netip.MustParseAddr("239.201.0.2")
	for _, err := range []error{renewer.Join(shared), idler.Join(shared), idler.Join(forgotten)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	// The bridge ages its groups only where it believes in a querier.
	shell(t, `nft 'add table bridge quiet; add chain bridge quiet out { type filter hook output priority 0; }
		add rule bridge quiet out ip protocol igmp drop'; ip link set switch type bridge mcast_querier 1`)
	knows := func(group netip.Addr) bool { return strings.Contains(shell(t, "bridge mdb show"), group.String()) }
	data := system.Gossip(renewer.Host).Config().Data
	for began := time.Now(); time.Since(began) < 4*time.Second; time.Sleep(100 * time.Millisecond) {
		const count = 50
		renewed := make(chan struct{})
		go func() {
			defer close(renewed)
			data.RenewGroups()
		}()
		for range count {
			idler.Multicast(shared, idler.datagram("data"), 100)
		}
		renewer.receive(count)
		<-renewed
	}
	if !knows(shared) || knows(forgotten) {
		t.Error(shell(t, "bridge mdb show"))
	}
}
