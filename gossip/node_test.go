package gossip_test

import (
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
)

// This is the layout of a beacon's header, which every version keeps.
const (
	senderAt   = 12
	versionAt  = 20
	headerSize = 21
)

func TestANewcomerFindsEveryoneBeforeItSettles(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	var running []*local
	for range 12 {
		running = append(running, start(t, settings))
	}

	newcomer := start(t, settings)
	newcomer.await(gossip.Settled, 0)
	events := newcomer.all()
	before := events[:slices.Index(events, gossip.Event{Kind: gossip.Settled})]
	for _, other := range running {
		if !slices.Contains(before, gossip.Event{Kind: gossip.Found, ID: other.id, Addr: other.data}) {
			t.Errorf("%x is missing from %v", other.id, before)
		}
		other.await(gossip.Found, newcomer.id)
		newcomer.awaitPeer("memberlist", other.id, func(p gossip.Peer) bool { return p.Probed })
	}

	if len(newcomer.about(0)) != 1 || len(newcomer.about(newcomer.id)) != 0 {
		t.Errorf("want one Settled and nothing about itself: %v", newcomer.all())
	}
}

func TestAPeerThatLeftIsGoneOnlyToWatchersAndIsNotFoundAgain(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	watcher := start(t, settings)
	former := start(t, settings)
	leaver := start(t, settings)
	watcher.hold(leaver.id)
	former.hold(leaver.id)
	former.Unwatch(leaver.id)
	former.awaitPeer("memberlist", leaver.id, func(p gossip.Peer) bool { return p.Probed })
	leaver.stop()
	watcher.await(gossip.Gone, leaver.id)
	former.await(gossip.Suspected, leaver.id)

	// The peers of a process share a socket. Once a roll call has passed through it, no beacon of the leaver waits there.
	watcher.CallRoll()
	watcher.awaitPeer("a reply", former.id, func(p gossip.Peer) bool { return p.InGroup })

	// memberlist still tells a newcomer of the leaver.
	newcomer := start(t, settings)
	newcomer.awaitPeer("memberlist", former.id, func(p gossip.Peer) bool { return p.Probed })
	if former.has(gossip.Gone, leaver.id) || newcomer.has(gossip.Found, leaver.id) {
		t.Errorf("after Unwatch: %v; newcomer: %v", former.about(leaver.id), newcomer.about(leaver.id))
	}
}

func TestSeedsIntroducePeersThatNoBeaconReaches(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	var peers []*local
	// Each range has a beacon port of its own.
	for _, ports := range []string{"25400-25409", "25410-25419", "25420-25429"} {
		settings.Ports = ports
		peers = append(peers, start(t, settings))
		settings.Seeds = []string{peers[0].Addr().String()}
	}

	for _, a := range peers {
		for _, b := range peers {
			if a != b {
				a.await(gossip.Found, b.id)
			}
		}
	}
}

func TestStrangersAreReportedOnceAndALonePeerSaysWhy(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	settings.Ports = "25430-25449"
	otherKey := settings
	otherDomain := settings
	otherKey.Key = "another passphrase for tests"
	otherDomain.Domain = settings.Domain + "2"
	lone := start(t, settings)
	keyed := start(t, otherKey)
	neighbour := start(t, otherDomain)
	secondKeyed := start(t, otherKey)
	const newerID, newerVersion = 7, 200
	want := map[uint64]gossip.Mismatch{
		keyed.id:       gossip.OtherKey,
		secondKeyed.id: gossip.OtherKey,
		neighbour.id:   gossip.OtherDomain,
		newerID:        gossip.OtherVersion,
	}
	newer := overhear(t, lone, settings)
	binary.BigEndian.PutUint64(newer[senderAt:], newerID)
	newer[versionAt] = newerVersion
	send(t, lone.Addr(), newer, newer)

	// The warning may be older than these packets, so it does not show that they were read.
	eventually(t, "the other version", func() bool { return lone.logged(gossip.OtherVersion.Error()) > 0 })
	eventually(t, "the warning", func() bool { return lone.logged("no other peer found yet") == 1 })
	for id, mismatch := range want {
		if !slices.ContainsFunc(lone.Strangers(), func(s gossip.Stranger) bool { return s.ID == id && s.Mismatch == mismatch }) {
			t.Errorf("%x (%v) is missing from %v", id, mismatch, lone.Strangers())
		}
		cause, _, _ := strings.Cut(mismatch.Error(), ";")
		count := lone.logged(`"ignoring a peer" host=127.0.0.1 reason="` + cause)
		if count != 1 {
			t.Errorf("%q was logged %d times", mismatch, count)
		}
	}
	namesTheCause := lone.logged("domain="+settings.Domain+` ignored=127.0.0.1 reason="it has another key`) == 1
	if !namesTheCause || lone.logged("MESHRTI_INTERFACE") != 1 {
		t.Error("the warning lacks the domain, the wrong key or the hint")
	}
	if lone.logged(`WARN msg="ignoring a peer"`) != 1 || lone.logged("set MESHRTI_DOMAIN to a name of your own") == 0 {
		t.Error("another user's key on loopback must suggest a domain, and only the other version must warn")
	}
	if events := lone.all(); len(events) != 1 {
		t.Errorf("strangers caused events: %v", events)
	}
	if keyed.logged("no other peer") != 0 {
		t.Error("a peer with company said it is alone")
	}
}

func TestDamagedBeaconsChangeNothing(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	settings.Ports = "25450-25459"
	sender := start(t, settings)
	genuine := overhear(t, sender, settings)
	sender.stop()
	settings.Ports = "25460-25469"
	target := start(t, settings)
	random := rand.NewChaCha8([32]byte{})
	for i := range genuine {
		altered := slices.Clone(genuine)
		noise := make([]byte, i)
		altered[i] ^= 1
		_, _ = random.Read(noise)
		send(t, target.Addr(), altered, genuine[:i], noise)
	}
	target.await(gossip.Settled, 0)
	if events := target.all(); len(events) != 1 {
		t.Fatalf("got %v", events)
	}

	// The whole beacon counts, but repeating it is no sign of life.
	eventually(t, "a silent sender to be suspected", func() bool {
		send(t, target.Addr(), genuine)
		return target.has(gossip.Suspected, sender.id)
	})
}

func TestOnlyANewerBeaconMovesAPeer(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	target := start(t, settings)
	addrs := []netip.AddrPort{
		netip.MustParseAddrPort("127.0.0.1:25990"),
		netip.MustParseAddrPort("127.0.0.1:25991"),
		netip.MustParseAddrPort("127.0.0.1:25992"),
	}

	const mover, marker = 7, 8
	for _, b := range []struct {
		id, sequence uint64
		addr         netip.AddrPort
	}{
		{id: mover, sequence: 5, addr: addrs[0]},
		{id: mover, sequence: 9, addr: addrs[1]},
		{id: mover, sequence: 5, addr: addrs[0]},
		{id: mover, sequence: 9, addr: addrs[2]},
		{id: marker, sequence: 1, addr: addrs[2]},
	} {
		packet, err := gossip.Answer(target.Config(), b.id, b.sequence, b.addr)
		if err != nil {
			t.Fatal(err)
		}
		send(t, target.Addr(), packet)
	}

	eventually(t, "the last beacon", func() bool { return target.has(gossip.Found, marker) })
	var found []netip.AddrPort
	for _, event := range target.all() {
		if event.ID == mover && event.Kind == gossip.Found {
			found = append(found, event.Addr)
		}
	}

	if !slices.Equal(found, addrs[:2]) {
		t.Errorf("found at %v", found)
	}
}

// The header of a beacon is the same in every version, and a released peer answers only one as long as a hello.
func TestAPeerOfWireVersionOneIsNamedAndCanNameThisOne(t *testing.T) {
	t.Parallel()
	settings := privateSettings()
	settings.Ports = "25490-25499"
	settings.Domain = "released"
	peer := start(t, settings)
	ownHello := overhear(t, peer, settings)
	releasedHello, err := os.ReadFile("testdata/hello-version-1")
	if err != nil {
		t.Fatal(err)
	}
	startsAlike := slices.Equal(ownHello[:senderAt], releasedHello[:senderAt])
	if len(ownHello) < len(releasedHello) || !startsAlike || ownHello[versionAt] != 2 {
		t.Errorf("a released peer would not know this for a hello of version 2: %x", ownHello)
	}

	conn, err := net.DialUDP("udp4", nil, net.UDPAddrFromAddrPort(peer.Addr()))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	reply := make([]byte, 2048)
	deadlineErr := conn.SetReadDeadline(time.Now().Add(waitLimit))
	_, writeErr := conn.Write(releasedHello)
	_, readErr := conn.Read(reply)
	err = errors.Join(deadlineErr, writeErr, readErr)
	if err != nil || !slices.Equal(reply[:headerSize], ownHello[:headerSize]) {
		t.Errorf("the reply starts with %x: %v", reply[:headerSize], err)
	}
	strangers := peer.Strangers()
	if len(strangers) != 1 || strangers[0].Mismatch != gossip.OtherVersion || peer.logged("it has another wire version") != 1 {
		t.Errorf("strangers: %v", strangers)
	}
}

// overhear returns a beacon of the peer, whose domain has no other.
func overhear(t *testing.T, peer *local, settings gossip.Settings) []byte {
	t.Helper()
	config, err := settings.Resolve()
	if err != nil {
		t.Fatal(err)
	}

	group := &net.UDPAddr{IP: net.IPv4(239, 255, 15, 16), Port: int(config.BeaconPort)}
	conn, err := net.ListenMulticastUDP("udp4", &config.Adapter, group)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	buffer := make([]byte, 2048)
	deadline := time.Now().Add(waitLimit)
	for {
		deadlineErr := conn.SetReadDeadline(deadline)
		size, source, err := conn.ReadFromUDPAddrPort(buffer)
		if err := errors.Join(deadlineErr, err); err != nil {
			t.Fatal(err)
		}
		if source == peer.Addr() {
			return buffer[:size]
		}
	}
}

func send(t *testing.T, to netip.AddrPort, packets ...[]byte) {
	t.Helper()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	for _, packet := range packets {
		if _, err := conn.WriteToUDPAddrPort(packet, to); err != nil {
			t.Fatal(err)
		}
	}
}
