package gossip_test

import (
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

func TestAPeerWithNoCarrierIsBlindAndThenWaitsForItsSwitchPort(t *testing.T) {
	hub, machines, settings := newSwitchedLAN(t, 2)
	running := machines[0].spawn(settings)
	hub.run("ip link set port1 down nomaster")
	machines[1].awaitNoCarrier()
	early := machines[1].spawn(settings)
	early.awaitBlind("eth0 has no carrier")

	// The port forwards only after a lone peer would have settled.
	hub.run("ip link set port1 up")
	time.Sleep(2500 * time.Millisecond)
	if early.has(gossip.Settled, 0) {
		t.Fatal("settled before the port forwarded")
	}
	hub.run("ip link set port1 master lan")
	early.settlesWith(running.id)
	if early.has(gossip.Moved, 0) {
		t.Error("a cable is no reason to move")
	}
}

func TestAPeerIsBlindWhileItsSendsFail(t *testing.T) {
	machines, settings := newLAN(t, 2)
	machines[1].filter("output", "meta l4proto udp drop")
	running := machines[0].spawn(settings)
	blocked := machines[1].spawn(settings)
	blocked.awaitBlind("multicast cannot be sent on eth0")
	running.await(gossip.Settled, 0)
	if blocked.has(gossip.Settled, 0) {
		t.Fatal("settled without a call")
	}
	machines[1].run("nft flush ruleset")
	blocked.settlesWith(running.id)

	// It can also happen after Settled, and a fresh look follows.
	machines[1].filter("output", "meta l4proto udp drop")
	blocked.await(gossip.Blind, 0)
	later := machines[0].spawn(settings)
	later.await(gossip.Settled, 0) // No look can find a process that has not started.
	machines[1].run("nft flush ruleset")
	blocked.settlesWith(later.id)
}

func TestAPeerWaitsForAFarSeedAndForThoseItIntroduces(t *testing.T) {
	hub, machines, settings := newSwitchedLAN(t, 3)
	withoutMulticast(hub)
	settings.Seeds = []string{"10.9.0.1"}
	seed := machines[0].spawn(settings)
	introduced := machines[1].spawn(settings)
	introduced.settlesWith(seed.id)
	hub.delay("port0", isAny, 400*time.Millisecond)
	hub.delay("port1", isAny, 600*time.Millisecond)
	machines[2].spawn(settings).settlesWith(seed.id, introduced.id)
}

func TestAPeerWaitsForASlowName(t *testing.T) {
	hub, machines, settings := newSwitchedLAN(t, 3)
	withoutMulticast(hub)
	seed := machines[0].spawn(settings)
	settings.Seeds = []string{"seed.test."}
	elsewhere := machines[1].spawnWith(settings, slowNameVariable, 2500*time.Millisecond)
	settings.Seeds = []string{"seed.test.", "10.9.0.3"}
	onAnotherSeed := machines[2].spawnWith(settings, slowNameVariable, 2500*time.Millisecond)
	elsewhere.settlesWith(seed.id)
	onAnotherSeed.settlesWith(seed.id)
}

func TestOnlyAPeerOnASeedHostSettlesWhileNoSeedAnswers(t *testing.T) {
	hub, machines, settings := newSwitchedLAN(t, 2)
	withoutMulticast(hub)
	settings.Seeds = []string{"10.9.0.1", "10.9.0.77"}
	elsewhere := machines[1].spawn(settings)
	elsewhere.awaitBlind("no peer has answered on a seed (10.9.0.1, 10.9.0.77)")
	if elsewhere.has(gossip.Settled, 0) {
		t.Fatal("settled with no seed")
	}
	seed := machines[0].spawn(settings)
	seed.settlesWith(elsewhere.id)
	elsewhere.settlesWith(seed.id)
}

func TestAPeerBehindOutboundOnlyNATStaysBlindAndSaysSo(t *testing.T) {
	hub, machines, settings := newSwitchedLAN(t, 2)
	container := newContainer(t, machines[1])
	hub.delay("port0", isAny, 100*time.Millisecond)
	settings.Seeds = []string{"10.9.0.1"}
	seed := machines[0].spawn(settings)
	inside := container.spawn(settings)
	inside.awaitBlind("a seed sees this peer as 10.9.0.2 and cannot reach it at 172.17.0.2, as happens behind NAT")
	if inside.logged("set advertise") != 1 || inside.has(gossip.Settled, 0) || seed.has(gossip.Found, inside.id) {
		t.Errorf("inside: %v; seed: %v", inside.all(), seed.all())
	}
}

// Wi-Fi holds multicast until its next beacon.
func TestPeersMeetWhereMulticastIsHeldBack(t *testing.T) {
	hub, machines, settings := newSwitchedLAN(t, 3)
	hub.delay("port0", isMulticast, 307*time.Millisecond)
	hub.delay("port1", isMulticast, 307*time.Millisecond)
	wireless := machines[0].spawn(settings)
	wireless.await(gossip.Settled, 0)
	wired := machines[2].spawn(settings)
	wired.settlesWith(wireless.id)
	// The quick answer of the wired peer must not cut the look short.
	machines[1].spawn(settings).settlesWith(wireless.id, wired.id)
}

func TestALonePeerListensForLongerThanTheHelloPeriod(t *testing.T) {
	machines, settings := newLAN(t, 2)
	machines[0].filter("input", "ip daddr 224.0.0.0/4 drop")
	deaf := machines[0].spawn(settings)
	deaf.await(gossip.Settled, 0)
	machines[1].spawn(settings).settlesWith(deaf.id)
}

func TestAFirstStartOnLoopbackIsQuick(t *testing.T) {
	quickest := waitLimit
	for range 3 {
		began := time.Now()
		lone := start(t, privateSettings())
		lone.await(gossip.Settled, 0)
		quickest = min(quickest, time.Since(began))
		lone.stop()
	}
	t.Log(quickest)
	// A machine that is busy with other tests stretches the look.
	if quickest < 250*time.Millisecond || quickest > 690*time.Millisecond {
		t.Errorf("it took %v", quickest)
	}
}
