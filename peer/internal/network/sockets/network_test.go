package sockets_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/network/sockets"
)

// waitLimit bounds every wait. Only a failing test uses it up.
const waitLimit = 20 * time.Second

// These name the last argument of Park.
const (
	listening    = true
	notListening = false
)

// endpoint is a Network on loopback.
type endpoint struct {
	*sockets.Network
	t      *testing.T
	id     host.ID
	parker host.Parker
	log    bytes.Buffer
}

func loopback(t *testing.T) sockets.Config {
	t.Helper()
	config, err := gossip.Settings{Interface: "127.0.0.1", Key: "meshrti1-" + strings.Repeat("0", 64)}.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	return sockets.Config{Interface: config.Adapter, Addr: config.Addr, GroupPort: 29000 + rand.N[uint16](3000)}
}

func open(t *testing.T, config sockets.Config) *endpoint {
	t.Helper()
	e := &endpoint{t: t, id: config.ID}
	if e.id == 0 {
		e.id = host.ID(rand.Uint64() | 1)
	}
	config.ID = e.id
	config.Log = slog.New(slog.NewTextHandler(&e.log, nil))
	var err error
	e.Network, err = sockets.Open(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := e.Close(); err != nil {
			t.Error(err)
		}
	})
	e.parker = e.NewParker()
	return e
}

func pair(t *testing.T) (a, b *endpoint) {
	t.Helper()
	config := loopback(t)
	return open(t, config), open(t, config)
}

func group(number int) netip.Addr {
	return netip.AddrFrom4([4]byte{239, 201, byte(number >> 8), byte(number)})
}

func (e *endpoint) join(numbers ...int) {
	e.t.Helper()
	for _, number := range numbers {
		if err := e.Join(group(number)); err != nil {
			e.t.Fatal(err)
		}
	}
}

// numbered returns a datagram of 12 bytes: the identity of e, and a number.
func (e *endpoint) numbered(number int) []byte {
	datagram := binary.BigEndian.AppendUint64(nil, uint64(e.id))
	return binary.BigEndian.AppendUint32(datagram, uint32(number))
}

// announce sends each group its own number.
func (e *endpoint) announce(numbers ...int) {
	for _, number := range numbers {
		e.Multicast(group(number), e.numbered(number), 100)
	}
}

func (e *endpoint) receive(count int) (datagrams [][]byte) {
	e.t.Helper()
	deadline := e.Now() + waitLimit
	for len(datagrams) < count {
		e.parker.Park(context.Background(), deadline, listening)
		if e.Now() >= deadline {
			e.t.Fatalf("received %d of %d datagrams", len(datagrams), count)
		}
		e.Receive(func(datagram []byte) { datagrams = append(datagrams, bytes.Clone(datagram)) })
	}
	return datagrams
}

// expect checks the numbers that come next, in any order.
func (e *endpoint) expect(want ...int) {
	e.t.Helper()
	var got []int
	for _, datagram := range e.receive(len(want)) {
		got = append(got, int(binary.BigEndian.Uint32(datagram[8:])))
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		e.t.Fatalf("got %v, want %v", got, want)
	}
}

// checkBundles sends bundles of many shapes by unicast and multicast.
func checkBundles(t *testing.T, a, b *endpoint) {
	t.Helper()
	b.join(1)
	source := rand.NewChaCha8([32]byte{})
	random := rand.New(source)
	type shape struct{ bundle, datagram int }
	shapes := []shape{
		{bundle: 8, datagram: 8},
		{bundle: 8, datagram: 1472},
		{bundle: host.MaxBundle, datagram: 1472},
		{bundle: host.MaxBundle, datagram: 8192},
		{bundle: host.MaxBundleDatagrams * 548, datagram: 548},
	}
	for range 100 {
		size := 8 * (1 + random.IntN(1024))
		largest := min(host.MaxBundle, size*host.MaxBundleDatagrams)
		shapes = append(shapes, shape{bundle: 8 * (1 + random.IntN(largest/8)), datagram: size})
	}

	for _, shape := range shapes {
		bundle := make([]byte, shape.bundle)
		size := shape.datagram
		_, _ = source.Read(bundle)
		want := slices.Collect(slices.Chunk(bundle, size))
		for _, datagram := range want {
			binary.BigEndian.PutUint64(datagram, uint64(a.id))
		}

		a.Send(b.Addr(), bundle, size)
		got := b.receive(len(want))
		a.Multicast(group(1), bundle, size)
		got = append(got, b.receive(len(want))...)
		if !slices.EqualFunc(got, slices.Concat(want, want), bytes.Equal) {
			t.Fatalf("%d bytes in datagrams of %d arrived changed", len(bundle), size)
		}
	}
}

func TestBundlesArriveAsTheirDatagrams(t *testing.T) {
	a, b := pair(t)
	checkBundles(t, a, b)
}

func TestPeersOnOnePortHearOnlyTheirOwnGroups(t *testing.T) {
	config := loopback(t)
	sender := open(t, config)
	a := open(t, config)
	b := open(t, config)
	a.join(1, 9)
	b.join(2, 2, 9)
	sender.announce(1, 2, 3, 9)
	a.expect(1, 9)
	b.expect(2, 9)
	b.Leave(group(2))
	b.Leave(group(3))
	sender.announce(2, 9)
	b.expect(9)
}

func TestAPeerMissesOnlyItsOwnMulticast(t *testing.T) {
	config := loopback(t)
	var peers []*endpoint
	// The kernel's filter compares the halves of an identity in turn.
	for _, id := range []host.ID{0xf0000001_f0000002, 0xf0000001_f0000003, 0xf0000004_f0000002} {
		config.ID = id
		peer := open(t, config)
		peer.join(0, 1, 2)
		peers = append(peers, peer)
	}
	for i, p := range peers {
		p.announce(i)
	}
	peers[0].expect(1, 2)
	peers[1].expect(0, 2)
	peers[2].expect(0, 1)
}

func TestEachOfManyGroupsDeliversOnce(t *testing.T) {
	for _, count := range []int{500, 1400} { // The second takes more than 64 sockets.
		a, b := pair(t)
		numbers := make([]int, count)
		for i := range numbers {
			numbers[i] = i
		}
		b.join(numbers...)
		for _, number := range numbers[:50] {
			b.Leave(group(number))
		}
		b.join(numbers...)
		for some := range slices.Chunk(numbers, 100) {
			a.announce(some...)
			b.expect(some...)
		}
	}
}

func TestAHandlerMayUseTheNetwork(t *testing.T) {
	a, b := pair(t)
	a.Send(b.Addr(), slices.Concat(a.numbered(0), a.numbered(1)), 12)
	handled := 0
	deadline := b.Now() + waitLimit
	for handled < 2 && b.Now() < deadline {
		b.parker.Park(context.Background(), deadline, listening)
		b.Receive(func(datagram []byte) {
			for i := range 30 {
				b.join(30*handled + i)
			}
			b.Send(a.Addr(), datagram, len(datagram))
			clear(datagram)
			handled++
		})
	}
	a.expect(0, 1)
	a.announce(59)
	b.expect(59)
}

func TestBadArgumentsAreReportedAndHarmNothing(t *testing.T) {
	a, b := pair(t)
	if err := a.Join(a.Addr().Addr()); err == nil {
		t.Error("joined an address that is no group")
	}
	for range 2 {
		a.Send(netip.AddrPort{}, a.numbered(1), 12)
		a.Send(b.Addr(), a.numbered(2), 0)
		a.Send(b.Addr(), nil, 12)
	}
	if strings.Count(a.log.String(), "cannot send") != 1 {
		t.Errorf("want one warning, got %q", &a.log)
	}
	closed := open(t, loopback(t))
	if err := closed.Close(); err != nil {
		t.Fatal(err)
	}
	a.Send(closed.Addr(), a.numbered(3), 12)
	a.Send(b.Addr(), a.numbered(4), 12)
	b.expect(4)
}

func TestNothingIsAllocated(t *testing.T) {
	a, b := pair(t)
	b.join(1)
	bundle := slices.Concat(a.numbered(1), a.numbered(2))
	received := 0
	count := func([]byte) { received++ }
	allocations := testing.AllocsPerRun(200, func() {
		a.Send(b.Addr(), bundle, 12)
		a.Multicast(group(1), bundle[:12], 12)
		received = 0
		for received < 3 && b.Now() < waitLimit {
			b.parker.Park(t.Context(), waitLimit, listening)
			b.Receive(count)
		}
		b.parker.Park(t.Context(), b.Now()+100*time.Microsecond, listening)
		b.parker.Park(t.Context(), b.Now()+time.Microsecond, notListening)
	})
	if allocations != 0 || received != 3 {
		t.Errorf("%v allocations for %d datagrams", allocations, received)
	}
}
