package gossip_test

import (
	"fmt"
	"net/netip"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

// With onePeerPorts a host's only peer has the data port 26002 and the gossip port 26003.
const onePeerPorts = "26000-26003"

var secondHost = netip.MustParseAddrPort("10.9.0.2:26002")

// pair is a watcher on one machine that holds a connection to a peer on another.
type pair struct {
	near, far        machine
	watcher, watched *process
	settings         gossip.Settings
}

func newPair(t *testing.T) pair {
	t.Helper()
	machines, settings := newLAN(t, 2)
	settings.Ports = onePeerPorts
	p := pair{near: machines[0], far: machines[1], settings: settings}
	p.watcher = p.near.spawn(settings)
	p.watched = p.far.spawn(settings)
	p.watcher.hold(p.watched.id)
	return p
}

// hideClosedPorts drops what says that a port is closed, as Windows Firewall does. The reset of an open connection passes.
func (m machine) hideClosedPorts() {
	m.filter("output", "tcp flags & rst == rst tcp sequence 0 drop")
	m.filter("output", "icmp type destination-unreachable drop")
}

// rejectEverything answers each TCP packet with a reset, and passes nothing else.
func (m machine) rejectEverything() {
	m.filter("input", `iifname "eth0" meta l4proto tcp reject with tcp reset`)
	m.filter("input", `iifname "eth0" drop`)
	m.filter("output", `oifname "eth0" meta l4proto udp drop`)
}

func (p *process) probeUntil(kind gossip.Kind, id uint64, data netip.AddrPort) {
	p.t.Helper()
	eventually(p.t, kind.String(), func() bool {
		p.do(command{Verb: "probe", ID: id, Addr: data})
		time.Sleep(50 * time.Millisecond)
		return p.has(kind, id)
	})
}

func TestAnEndIsProvedWhereClosedPortsAreSilent(t *testing.T) {
	t.Parallel()
	t.Run("an orderly end", func(t *testing.T) {
		p := newPair(t)
		p.far.hideClosedPorts()
		p.watched.do(command{Verb: "read everything", ID: p.watcher.id})
		p.watched.kill()
		p.watcher.awaitEvent(goneInOrder(p.watched.id))
	})
	t.Run("a reset", func(t *testing.T) {
		p := newPair(t)
		p.far.hideClosedPorts()
		p.watched.do(command{Verb: "reset at exit"})
		killed := time.Now()
		p.watched.kill()
		p.watcher.awaitEvent(gone(p.watched.id))
		t.Log("Gone after", time.Since(killed))
		p.watcher.do(command{Verb: "probe", ID: p.watched.id, Addr: secondHost})
		p.watcher.never(p.watched.id, gossip.Refused) // This shows that the port was silent.
	})
}

func TestAFirewallThatStartsToResetIsNoEnd(t *testing.T) {
	t.Parallel()
	for name, provoke := range map[string]func(pair){
		"by our note": func(p pair) {
			p.watcher.do(command{Verb: "post", ID: p.watched.id, Note: question(1)})
		},
		"by our acknowledgement": func(p pair) {
			p.watched.do(command{Verb: "post", ID: p.watcher.id, Note: notice(1, 1)})
		},
		"by our host's acknowledgement while we are stopped": func(p pair) {
			p.watcher.stop()
			p.watched.do(command{Verb: "post", ID: p.watcher.id, Note: notice(1, 1)})
			time.Sleep(300 * time.Millisecond)
			p.watcher.resume()
		},
	} {
		t.Run("provoked "+name, func(t *testing.T) {
			p := newPair(t)
			p.far.rejectEverything()
			provoke(p)
			p.watcher.awaitEvent(gossip.Event{Kind: gossip.Reset, ID: p.watched.id})
			p.watcher.probeUntil(gossip.Refused, p.watched.id, secondHost)
			p.watcher.never(p.watched.id, gossip.Gone, gossip.Delivered)
		})
	}
}

func TestAConnectionThatAHostAbortsIsNoEnd(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(pair){
		"a redial reaches the peer":   func(p pair) { p.far.filter("input", "meta l4proto udp drop") },
		"a datagram reaches the peer": func(p pair) { p.far.filter("input", "tcp flags syn reject with tcp reset") },
		"the peer is stopped":         func(p pair) { p.watched.stop() },
	} {
		t.Run(name, func(t *testing.T) {
			p := newPair(t)
			prepare(p)
			p.far.run("ss --kill --tcp dst 10.9.0.1")
			p.watcher.awaitEvent(gossip.Event{Kind: gossip.Reset, ID: p.watched.id})
			p.watcher.never(p.watched.id, gossip.Gone)
			p.watched.resume()
			p.watched.awaitEvent(gossip.Event{Kind: gossip.Aborted, ID: p.watcher.id})
			p.watcher.never(p.watched.id, gossip.Gone)
		})
	}

	t.Run("the dialler's own", func(t *testing.T) {
		p := newPair(t)
		p.near.run("ss --kill --tcp dst 10.9.0.2")
		p.watcher.awaitEvent(gossip.Event{Kind: gossip.Aborted, ID: p.watched.id})
		p.watcher.never(p.watched.id, gossip.Gone, gossip.Reset)
	})
}

func TestAPeerThatOnlySeemedGoneCanBeWatchedAgain(t *testing.T) {
	p := newPair(t)
	p.far.filter("input", `iifname "eth0" drop`)
	p.far.filter("output", `oifname "eth0" meta l4proto udp drop`)
	p.far.run("ss --kill --tcp dst 10.9.0.1")
	p.watcher.awaitEvent(gone(p.watched.id))
	p.watcher.do(command{Verb: "unwatch", ID: p.watched.id})
	p.far.run("nft flush ruleset")
	p.watcher.hold(p.watched.id)
	eventually(t, "a note to be read", func() bool {
		p.watcher.do(command{Verb: "post", ID: p.watched.id, Note: question(1)})
		time.Sleep(50 * time.Millisecond)
		return p.watcher.has(gossip.Read, p.watched.id)
	})
}

func TestAResetIsNoEndToAHostWithoutACarrier(t *testing.T) {
	t.Parallel()
	near := newMachine(t)
	far := newMachine(t)
	near.run("ip link add eth0 up type veth peer name eth0 netns %s; ip address add 10.9.0.1/24 dev eth0", far.pid)
	far.run("ip address add 10.9.0.2/24 dev eth0; ip link set eth0 up")
	settings := privateSettings()
	settings.Interface = "eth0"
	watcher := near.spawn(settings)
	watched := far.spawn(settings)
	watcher.hold(watched.id)
	watcher.stop()
	far.run("ss --kill --tcp dst 10.9.0.1; ip link set eth0 down")
	near.awaitNoCarrier()
	watcher.resume()
	watcher.awaitEvent(gossip.Event{Kind: gossip.Reset, ID: watched.id})
	watcher.never(watched.id, gossip.Gone)
}

// newPublishedContainer returns a container to which the host forwards onePeerPorts, for the given protocols.
func newPublishedContainer(t *testing.T, host machine, protocols string) machine {
	t.Helper()
	container := newContainer(t, host)
	host.forwardPorts(protocols, "th dport 26002-26003 dnat to 172.17.0.2")
	return container
}

func spawnOutsideAndInside(outer, container machine, settings gossip.Settings) (outside, inside *process) {
	settings.Ports = onePeerPorts
	outside = outer.spawn(settings)
	settings.Seeds = []string{"10.9.0.1"}
	settings.Advertise = "10.9.0.2"
	inside = container.spawn(settings)
	return outside, inside
}

// forward carries the container's TCP port as docker-proxy would, until the returned function is called.
func forward(t *testing.T, host machine) (stop func()) {
	t.Helper()
	if _, err := exec.LookPath("socat"); err != nil {
		t.Skip(err)
	}
	command := append(host.launcher(), "socat", "TCP4-LISTEN:26003,bind=10.9.0.2,fork,reuseaddr", "TCP4:172.17.0.2:26003")
	socat := exec.CommandContext(t.Context(), command[0], command[1:]...)
	socat.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	socat.Cancel = func() error { return syscall.Kill(-socat.Process.Pid, syscall.SIGKILL) } // This ends its children too.
	if err := socat.Start(); err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = socat.Wait() }) // It is killed.
	return func() {
		if err := socat.Cancel(); err != nil {
			t.Fatal(err)
		}
		_ = socat.Wait()
	}
}

func TestAConnectionThroughAForwarderProvesNothing(t *testing.T) {
	machines, settings := newLAN(t, 2)
	host := machines[1]
	stop := forward(t, host)
	container := newPublishedContainer(t, host, "udp")
	outside, inside := spawnOutsideAndInside(machines[0], container, settings)
	outside.hold(inside.id)
	if outside.isDirectTo(inside.id) {
		t.Error("a connection through socat counts as direct")
	}

	stop()
	outside.do(command{Verb: "post", ID: inside.id, Note: notice(1, 1)})
	stop = forward(t, host)
	outside.awaitEvent(noteEvent(gossip.Read, inside.id, notice(1, 1)))

	host.run("ip link set inner down")
	outside.do(command{Verb: "post", ID: inside.id, Note: notice(1, 2)})
	outside.never(inside.id, gossip.Delivered)
	stop()
	outside.probeUntil(gossip.Refused, inside.id, secondHost)
	outside.never(inside.id, gossip.Gone, gossip.Delivered, gossip.Reset, gossip.Aborted)
}

func TestAConnectionIsDirectThroughDestinationNATButNotThroughSourceNAT(t *testing.T) {
	machines, settings := newLAN(t, 2)
	container := newPublishedContainer(t, machines[1], "tcp, udp")
	outside, inside := spawnOutsideAndInside(machines[0], container, settings)
	outside.hold(inside.id)
	inside.hold(outside.id)
	inward := outside.isDirectTo(inside.id)
	outward := inside.isDirectTo(outside.id)
	if !inward || outward {
		t.Errorf("direct inward: %v; outward: %v", inward, outward)
	}
}

func TestProbeProvesNothingOfAContainerThatAdvertisesThisHostsAddress(t *testing.T) {
	machines, settings := newLAN(t, 2)
	host := machines[1]
	container := newPublishedContainer(t, host, "tcp, udp")
	outside, inside := spawnOutsideAndInside(machines[0], container, settings)
	outside.await(gossip.Found, inside.id)
	settings.Ports = "26100-26103"
	prober := host.spawn(settings)
	for range 3 {
		prober.do(command{Verb: "probe", ID: inside.id, Addr: secondHost})
		prober.never(inside.id, gossip.Gone)
	}
}

func TestProbeProvesTheEndOfAPeerOnThisHostWhateverItsFirewallDoes(t *testing.T) {
	machines, settings := newLAN(t, 1)
	m := machines[0]
	prober := m.spawn(settings)
	victim := m.spawn(settings)
	prober.await(gossip.Found, victim.id)
	m.filter("input", "meta l4proto tcp reject with tcp reset")
	m.filter("input", "meta l4proto udp reject")
	probe := command{Verb: "probe", ID: victim.id, Addr: netip.MustParseAddrPort("10.9.0.1:25002")}
	prober.do(probe)
	prober.never(victim.id, gossip.Gone, gossip.Refused)
	victim.kill()
	prober.do(probe)
	if !slices.Contains(prober.all(), gone(victim.id)) {
		t.Errorf("got %v", prober.about(victim.id))
	}
}

func TestProbeIsRefusedOnlyWithoutAConnectionAndAListener(t *testing.T) {
	p := newPair(t)
	probe := command{Verb: "probe", ID: p.watched.id, Addr: secondHost}
	p.far.filter("input", "tcp flags syn reject with tcp reset")
	p.watcher.probeUntil(gossip.Busy, p.watched.id, secondHost)
	p.watcher.never(p.watched.id, gossip.Refused)

	p.far.run("nft flush chain ip wall input")
	p.watcher.do(command{Verb: "unwatch", ID: p.watched.id})
	p.watched.stop()
	p.watcher.await(gossip.Suspected, p.watched.id)
	p.watcher.do(probe)
	p.watcher.never(p.watched.id, gossip.Refused)

	p.watched.kill()
	p.far.spawn(p.settings).await(gossip.Settled, 0)
	p.watcher.probeUntil(gossip.Refused, p.watched.id, secondHost)
	p.watcher.never(p.watched.id, gossip.Gone)
}

func TestProbeReachesAPeerThatGossipHasNotFound(t *testing.T) {
	machines, settings := newLAN(t, 2)
	settings.Ports = onePeerPorts
	for _, m := range machines {
		m.filter("output", "ip daddr 224.0.0.0/4 drop")
	}
	prober := machines[0].spawn(settings)
	busy := machines[1].spawn(settings)
	prober.probeUntil(gossip.Busy, busy.id, secondHost)
}

// The second of two segments draws a bare acknowledgement if the first is lost, and leaves nothing to read.
func TestAResetThatFollowsALostSegmentIsNoEnd(t *testing.T) {
	p := newPair(t)
	p.far.rejectEverything()
	p.near.filter("input", `iifname "eth0" tcp flags & psh == psh numgen inc mod 1000 == 0 drop`)
	p.watched.tell(command{Verb: "post", ID: p.watcher.id, Note: notice(1, 1)})
	p.watched.do(command{Verb: "post", ID: p.watcher.id, Note: notice(2, 1)})
	p.watcher.awaitEvent(gossip.Event{Kind: gossip.Reset, ID: p.watched.id})
	p.watcher.never(p.watched.id, gossip.Gone)
}

func TestAnAbortIsReportedBeforeTheEndThatAnotherConnectionShows(t *testing.T) {
	p := newPair(t)
	p.watched.hold(p.watcher.id)
	p.watcher.do(command{Verb: "read everything", ID: p.watched.id})
	p.watched.stop()
	p.far.run("ss --kill --tcp dst 10.9.0.1 sport = :26003")
	p.watcher.awaitEvent(gossip.Event{Kind: gossip.Reset, ID: p.watched.id})
	p.watcher.kill()
	p.watched.resume()
	aborted := p.watched.awaitEvent(gossip.Event{Kind: gossip.Aborted, ID: p.watcher.id})
	ended := p.watched.awaitEvent(goneInOrder(p.watcher.id))
	if ended < aborted {
		t.Errorf("Gone came before Aborted: %v", p.watched.all())
	}
}

func TestAResetFromBeforeARewatchIsNoEnd(t *testing.T) {
	p := newPair(t)
	p.far.filter("input", `iifname "eth0" drop`)
	p.watcher.stop()
	p.far.run("ss --kill --tcp dst 10.9.0.1")
	// The watcher finds the command and the reset together, and the check of the reset takes a third of a second.
	p.watcher.tell(command{Verb: "rewatch", ID: p.watched.id})
	p.watcher.resume()
	p.watcher.awaitEvent(gossip.Event{Kind: gossip.Reset, ID: p.watched.id})
	p.watcher.never(p.watched.id, gossip.Gone)
}

// The network of rootless Podman shows a container the dialler's own address and port.
func TestTheEndOfANetworkInUserSpaceIsNoEndOfThePeerBehindIt(t *testing.T) {
	_, err := exec.LookPath("pasta")
	if err != nil {
		t.Skip("pasta is not installed")
	}
	machines, settings := newLAN(t, 2)
	host := machines[1]
	container := newMachine(t)
	host.run("ip route add default via 10.9.0.1")
	// Pasta gives up the right to look into other processes, so it gets the container's network as a file.
	script := fmt.Sprintf(`cd %q && touch net && mount --bind /proc/%s/ns/net net &&
		exec pasta --foreground --log-file log -4 --runas 0 --config-net --no-map-gw --mtu 1500 \
		-t 26003 -u 26002-26003 -T none -U none --netns-only --netns "$PWD/net"`, t.TempDir(), container.pid)
	command := append(host.launcher(), "unshare", "--mount", "sh", "-c", script)
	forwarder := exec.CommandContext(t.Context(), command[0], command[1:]...)
	forwarder.Stderr = t.Output()
	err = forwarder.Start()
	if err != nil {
		t.Fatal(err)
	}
	eventually(t, "the container's route", func() bool { return strings.Contains(container.run("ip route"), "default") })

	settings.Ports = onePeerPorts
	outside := machines[0].spawn(settings)
	settings.Seeds = []string{"10.9.0.1"}
	inside := container.spawn(settings)
	outside.hold(inside.id)
	inside.hold(outside.id)
	_ = forwarder.Process.Kill()
	_ = forwarder.Wait() // It was killed.
	outside.never(inside.id, gossip.Gone)
}
