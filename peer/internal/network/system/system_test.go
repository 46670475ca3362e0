package system_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/network/system"
)

// waitLimit bounds every wait. Only a broken host uses it up.
const waitLimit = 20 * time.Second

func private() gossip.Settings {
	return gossip.Settings{Interface: "127.0.0.1", Domain: rand.Text(), Key: "a passphrase for tests", Ports: "24000-24199"}
}

// rig drives a host as a peer would.
type rig struct {
	host.Host
	t      testing.TB
	parker host.Parker
	events []host.Event
}

func open(t testing.TB, settings gossip.Settings) *rig {
	t.Helper()
	h, _, err := system.Open(settings, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	})
	return &rig{Host: h, t: t, parker: h.NewParker()}
}

// until parks until done, and fails if a Park had to run to its deadline.
func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	deadline := r.Now() + waitLimit
	for !done() {
		r.parker.Park(context.Background(), deadline, true)
		if r.Now() >= deadline {
			r.t.Fatalf("no %s; events: %v", what, r.events)
		}
	}
}

func (r *rig) takeEvents() {
	for {
		event, ok := r.NextEvent()
		if !ok {
			return
		}
		r.events = append(r.events, event)
	}
}

func (r *rig) await(want host.Event) {
	r.t.Helper()
	r.until("such event", func() bool {
		r.takeEvents()
		return slices.Contains(r.events, want)
	})
}

func (r *rig) receive(count int) (datagrams [][]byte) {
	r.t.Helper()
	r.until("datagram", func() bool {
		r.takeEvents()
		r.Receive(func(datagram []byte) { datagrams = append(datagrams, bytes.Clone(datagram)) })
		return len(datagrams) >= count
	})
	return datagrams
}

func (r *rig) found() host.Event {
	return host.Event{Kind: host.Found, ID: r.Info().ID, Addr: r.Info().Addr}
}

func (r *rig) datagram(text string) []byte {
	return append(binary.BigEndian.AppendUint64(nil, uint64(r.Info().ID)), text...)
}

func TestInfo(t *testing.T) {
	settings := private()
	config, err := settings.Resolve()
	if err != nil {
		t.Fatal(err)
	}
	a := open(t, settings)
	settings.MTU = 1000
	b := open(t, settings)
	info := a.Info()
	if info.ID == 0 || info.ID == b.Info().ID || info.Addr == b.Info().Addr || a.Random() == b.Random() {
		t.Errorf("two hosts are alike: %v and %v", info, b.Info())
	}
	port := info.Addr.Port()
	if !info.Addr.Addr().IsLoopback() || port < config.FirstPort || port > config.LastPort {
		t.Errorf("address %v is outside the range", info.Addr)
	}
	followsSettings := info.Key == config.Key && info.Domain == settings.Domain && info.Interface == config.Adapter.Name
	if !followsSettings || info.ReceiveBuffer < 32<<10 {
		t.Errorf("got %+v from %+v", info, config)
	}
	want := min(8192, config.MTU-28)
	if info.DatagramSize != want || b.Info().DatagramSize != 972 {
		t.Errorf("datagram sizes %d and %d, want %d and 972", info.DatagramSize, b.Info().DatagramSize, want)
	}
}

func TestPeersMeetTalkAndPart(t *testing.T) { meetTalkAndPart(t, private()) }

func meetTalkAndPart(t *testing.T, settings gossip.Settings) {
	t.Helper()
	a := open(t, settings)
	a.await(host.Event{Kind: host.Settled})
	b := open(t, settings)
	b.await(host.Event{Kind: host.Settled})
	if b.events[0] != a.found() {
		t.Fatalf("a running peer was not found before Settled: %v", b.events)
	}
	a.await(b.found())
	a.Watch(b.Info().ID, b.Info().Addr)

	size := a.Info().DatagramSize
	full := a.datagram(string(make([]byte, size-8)))
	want := [][]byte{full, full, a.datagram("tail")}
	a.Send(b.Info().Addr, slices.Concat(want...), size)
	got := b.receive(3)
	if !slices.EqualFunc(got, want, bytes.Equal) {
		t.Errorf("a bundle arrived as %d other datagrams", len(got))
	}

	group := netip.AddrFrom4([4]byte{239, 200, byte(a.Random()), byte(a.Random())})
	for _, r := range []*rig{a, b} {
		if err := r.Join(group); err != nil {
			t.Fatal(err)
		}
	}
	a.Multicast(group, a.datagram("from a"), size)
	b.Multicast(group, b.datagram("from b"), size)
	for receiver, sender := range map[*rig]*rig{a: b, b: a} {
		got = receiver.receive(1)
		if len(got) != 1 || !bytes.HasPrefix(got[0], sender.datagram("from")) {
			t.Errorf("got %q, want only the other's multicast", got)
		}
	}

	// The wait for a third peer's start gives the watch time to connect.
	open(t, settings).await(host.Event{Kind: host.Settled})
	if err := b.Close(); err != nil {
		t.Fatal(err)
	}
	a.await(host.Event{Kind: host.Suspected, ID: b.Info().ID})
	a.await(host.Event{Kind: host.Gone, ID: b.Info().ID, InOrder: true})
}

func TestCloseEndsTasksAndLaterCallsDoNothing(t *testing.T) {
	a := open(t, private())
	var tasks sync.WaitGroup
	ended := make(chan struct{})
	for _, listen := range []bool{true, false} {
		parker := a.NewParker()
		tasks.Add(1)
		a.Go(func() {
			defer tasks.Done()
			for {
				parker.Park(context.Background(), host.Forever, listen)
				select {
				case <-ended:
					return
				default:
				}
			}
		})
	}
	a.Send(a.Info().Addr, a.datagram("unread"), 100)
	close(ended)
	if err := a.Close(); err != nil {
		t.Fatal(err)
	}
	tasks.Wait()

	group := netip.MustParseAddr("239.200.0.1")
	a.Send(a.Info().Addr, a.datagram("late"), 100)
	if err := a.Join(group); err != nil {
		t.Error(err)
	}
	a.Multicast(group, a.datagram("late"), 100)
	a.Leave(group)
	a.Watch(1, a.Info().Addr)
	a.Unwatch(1)
	a.NewParker().Park(context.Background(), host.Forever, true)
	a.Receive(func(datagram []byte) { t.Errorf("received %q after Close", datagram) })
	if event, ok := a.NextEvent(); ok {
		t.Errorf("event %v after Close", event)
	}
}

func TestAFullPortRangeIsAnErrorAndCloseFreesIt(t *testing.T) {
	settings := private()
	settings.Ports = "24200-24203"
	first := open(t, settings)
	_, _, err := system.Open(settings, nil)
	if err == nil || !strings.Contains(err.Error(), "24202") {
		t.Fatalf("got %v, want an error that names the port", err)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	open(t, settings)
}
