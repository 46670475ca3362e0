package sim

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

const (
	datagramSize  = 1472
	receiveBuffer = 1 << 20
)

// Host is one simulated process with an address of its own.
type Host struct {
	network *Network
	index   int
	info    host.Info
	random  *rand.PCG
	// links has an entry for every host, by index.
	links []*link

	inbox     queue[*packet]
	buffered  int
	overflows int
	events    queue[host.Event]
	listeners []*task

	closed, killed bool
	// While resumption is pending, the tasks that could run are held.
	resumption timer
	held       []*task

	side                  int
	noMulticast, noGossip bool
}

var _ host.Host = (*Host)(nil)

// NewHost starts a host, before or during Run. It has a receive buffer of 1 MiB.
func (n *Network) NewHost() *Host {
	h := &Host{network: n, index: len(n.hosts), random: rand.NewPCG(n.random.Uint64(), n.random.Uint64())}
	number := h.index + 1
	h.info = host.Info{
		ID:            host.ID(max(n.random.Uint64(), 1)),
		Addr:          netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, byte(number >> 16), byte(number >> 8), byte(number)}), 7000),
		Key:           n.key,
		Domain:        "sim",
		Interface:     "sim",
		DatagramSize:  datagramSize,
		ReceiveBuffer: receiveBuffer,
	}
	h.resumption.fire = h.resume
	for _, other := range n.hosts {
		h.links = append(h.links, newLink(h, other))
		other.links = append(other.links, newLink(other, h))
	}
	h.links = append(h.links, newLink(h, h))
	n.hosts = append(n.hosts, h)
	n.byID[h.info.ID], n.byAddr[h.info.Addr] = h, h
	n.schedule(&timer{fire: func() { h.tell(host.Event{Kind: host.Settled}) }}, n.after(settleTime))
	h.review()
	return h
}

// String names the host by the order in which it was made, from "host 0".
func (h *Host) String() string { return fmt.Sprint("host ", h.index) }

// Info implements [host.Host].
func (h *Host) Info() host.Info { return h.info }

// Now implements [host.Host].
func (h *Host) Now() time.Duration { return h.network.now }

// Random implements [host.Host]. The seed fixes what it returns.
func (h *Host) Random() uint64 { return h.random.Uint64() }

// Go starts a task that Kill and Pause stop along with the host.
func (h *Host) Go(task func()) {
	if h.up() {
		h.network.spawn(h, task)
	}
}

// NewParker implements [host.Host]. Any task may use the Parker.
func (h *Host) NewParker() host.Parker { return &parker{host: h} }

// SetReceiveBuffer sets how many bytes the host queues before it drops datagrams.
func (h *Host) SetReceiveBuffer(bytes int) { h.info.ReceiveBuffer = bytes }

// Overflows counts the datagrams dropped because the receive buffer was full.
func (h *Host) Overflows() int { return h.overflows }

// Close implements [host.Host]. To other hosts it looks like Kill, but the tasks run on.
func (h *Host) Close() error {
	if !h.up() {
		return nil
	}
	h.closed = true
	for _, t := range h.network.tasks {
		if t.parker != nil && t.parker.host == h {
			h.network.wake(t)
		}
	}
	h.shutDown()
	return nil
}

// Kill ends the host at once, even part-way through a Send if Filter or Trace calls it.
// Its tasks never run again, though one that is running goes on, unheard, until it waits.
// Their deferred calls run only when Run ends. Datagrams on their way still arrive.
func (h *Host) Kill() {
	h.killed = true
	for _, t := range h.network.tasks {
		if t.owner == h {
			h.network.abandon(t)
		}
	}
	h.shutDown()
}

func (h *Host) shutDown() {
	h.inbox, h.events = queue[*packet]{}, queue[host.Event]{}
	for group := range h.network.groups {
		h.network.leave(h, group)
	}
	h.resume()
}

// Pause stops the host for d, as SIGSTOP would, and returns at once. Its tasks stand still, as
// do other tasks that use its Parkers. Datagrams queue up. A later Pause replaces this one.
func (h *Host) Pause(d time.Duration) {
	if h.up() {
		// A timer for Forever would not count as pending.
		h.network.schedule(&h.resumption, min(h.network.after(d), host.Forever-1))
		h.review()
	}
}

func (h *Host) resume() {
	h.network.unschedule(&h.resumption)
	h.network.runnable = append(h.network.runnable, h.held...)
	h.held = nil
	h.review()
}

func (h *Host) up() bool { return !h.closed && !h.killed && !h.network.ended }

func (h *Host) paused() bool { return h.resumption.pending }

func (h *Host) running() bool { return h.up() && !h.paused() }

func (h *Host) wakeListeners() {
	for len(h.listeners) > 0 {
		h.network.wake(h.listeners[0])
	}
}
