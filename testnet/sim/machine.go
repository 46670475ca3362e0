package sim

import (
	"net/netip"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

// machine is what the processes of one computer share. Nothing can come between them.
type machine struct {
	hosts []*Host
	side  int
	// unplugged cuts it off, and its processes know that.
	unplugged bool
	// While waking is pending the machine sleeps. Slept is the time that its clock has missed.
	waking  timer
	dozedAt time.Duration
	slept   time.Duration
}

func (m *machine) offline() bool { return m.unplugged || m.waking.pending }

func (m *machine) review() {
	for _, h := range m.hosts {
		h.review()
	}
}

// NewSibling starts another process on the machine of h. Partitions and blocks never separate the two.
func (h *Host) NewSibling() *Host { return h.network.newHost(h.machine) }

// Slept implements [host.Host].
func (h *Host) Slept() time.Duration { return h.machine.slept }

// Suspend puts the machine of h to sleep for d, and returns at once. Its processes and its
// clock stand still, and it answers nothing. It does nothing to a machine that sleeps already.
func (h *Host) Suspend(d time.Duration) {
	m := h.machine
	n := h.network
	if m.waking.pending {
		return
	}
	m.dozedAt = n.now
	m.waking.fire = func() {
		m.slept += n.now - m.dozedAt
		for _, sibling := range m.hosts {
			sibling.release()
		}
	}
	n.schedule(&m.waking, n.after(d))
	m.review()
}

// Unplug takes the cable from the machine of h, or puts it back. Its processes are told, and look around again.
func (h *Host) Unplug(unplugged bool) {
	h.machine.unplugged = unplugged
	for _, sibling := range h.machine.hosts {
		sibling.lookAround()
	}
	h.machine.review()
}

// Move gives the machine of h a new address. Its processes take new sockets, and keep their identities.
func (h *Host) Move() {
	n := h.network
	for _, sibling := range h.machine.hosts {
		delete(n.byAddr, sibling.info.Addr)
		sibling.takeAddress()
		sibling.tell(host.Event{Kind: host.Moved, Addr: sibling.info.Addr})
		sibling.lookAround()
		for _, l := range sibling.links {
			l.disconnect()
			l.reverse().disconnect()
			l.reverse().stale = true
		}
	}
	h.machine.review()
}

func (h *Host) takeAddress() {
	n := h.network
	n.addresses++
	ip := netip.AddrFrom4([4]byte{10, byte(n.addresses >> 16), byte(n.addresses >> 8), byte(n.addresses)})
	h.info.Addr = netip.AddrPortFrom(ip, 7000)
	n.byAddr[h.info.Addr] = h
}

// lookAround reports Settled in a while, or Blind at once.
func (h *Host) lookAround() {
	n := h.network
	if h.machine.unplugged {
		n.unschedule(&h.settling)
		h.tell(host.Event{Kind: host.Blind, Reason: "the cable is out"})
		return
	}
	h.settling.fire = func() {
		// Time in which the process could not run is no time for looking.
		if h.lookedSince > n.now-settleTime || h.up() && !h.alert() {
			n.schedule(&h.settling, n.after(settleTime))
		} else {
			h.tell(host.Event{Kind: host.Settled})
		}
	}
	n.schedule(&h.settling, n.after(settleTime))
}

// HoldName implements [host.Names].
func (h *Host) HoldName(name string) error {
	if !slices.Contains(h.names, name) {
		h.names = append(h.names, name)
	}
	return nil
}

// ReleaseName implements [host.Names].
func (h *Host) ReleaseName(name string) {
	h.names = slices.DeleteFunc(h.names, func(held string) bool { return held == name })
}

// OtherHolder implements [host.Names].
func (h *Host) OtherHolder(name string) (netip.AddrPort, bool) {
	for _, sibling := range h.machine.hosts {
		if sibling != h && sibling.up() && slices.Contains(sibling.names, name) {
			return sibling.info.Addr, true
		}
	}
	return netip.AddrPort{}, false
}
