package sim

import (
	"fmt"
	"time"
)

// Faults says how datagrams fare. The chances are drawn anew for each receiver of a multicast.
type Faults struct {
	// Loss, Duplicate and Reorder are chances from 0 to 1. A reordered datagram, like the second
	// copy of a duplicate, is held back for up to 1 ms plus four times Delay and Jitter.
	Loss, Duplicate, Reorder float64
	// A datagram takes Delay, or at least 1 µs, plus up to Jitter. Jitter alone
	// keeps the order of the datagrams from one host to another.
	Delay, Jitter time.Duration
	// Scatter adds up to so much more to each datagram, and does not keep their order.
	Scatter time.Duration
}

// SetFaults applies to datagrams sent from now on. It panics if a field is out of range.
func (n *Network) SetFaults(f Faults) {
	chancesFit := min(f.Loss, f.Duplicate, f.Reorder) >= 0 && max(f.Loss, f.Duplicate, f.Reorder) <= 1 // It is false for NaN.
	timesFit := min(f.Delay, f.Jitter, f.Scatter) >= 0
	if !chancesFit || !timesFit {
		panic(fmt.Sprintf("sim: chances must be from 0 to 1, and times not negative: %+v", f))
	}
	n.faults = f
}

func (n *Network) latency() time.Duration {
	return max(n.faults.Delay, time.Microsecond) + n.upTo(n.faults.Jitter)
}

func (n *Network) lateLatency() time.Duration {
	return n.latency() + n.upTo(time.Millisecond+4*(n.faults.Delay+n.faults.Jitter))
}

// Partition lets hosts reach only their own group, in place of any earlier partition.
// The hosts not named, and those made later, form one more group.
func (n *Network) Partition(groups ...[]*Host) {
	for _, h := range n.hosts {
		h.machine.side = 0
	}
	for i, group := range groups {
		for _, h := range group {
			h.machine.side = i + 1
		}
	}
	for _, h := range n.hosts {
		h.updateTimers()
	}
}

// Block drops all that one host sends to another. Datagrams still pass the other way.
func (n *Network) Block(from, to *Host) {
	from.links[to.index].blocked = true
	from.updateTimers()
}

// Heal undoes Partition and Block, and nothing else.
func (n *Network) Heal() {
	for _, h := range n.hosts {
		for _, l := range h.links {
			l.blocked = false
		}
	}
	n.Partition()
}

// BlockMulticast says whether multicast datagrams from and to h are dropped. Gossip still works.
func (n *Network) BlockMulticast(h *Host, blocked bool) { h.noMulticast = blocked }

// BlockGossip says whether gossip from and to h is dropped. Datagrams and Gone still arrive.
func (n *Network) BlockGossip(h *Host, blocked bool) {
	h.noGossip = blocked
	h.updateTimers()
}

// Filter drops the datagrams for which keep returns false. It sees those that no partition or block
// stops, before Faults apply. It runs inside the sender's Send and must not wait. Nil removes it.
func (n *Network) Filter(keep func(Datagram) bool) { n.filter = keep }

// Trace shows every datagram to see, once for each receiver, lost or not.
// It runs inside the sender's Send and must not wait. Nil removes it.
func (n *Network) Trace(see func(Datagram)) { n.trace = see }

// Inject puts a copy of a datagram in a host's receive buffer now, past Faults, Filter and Trace.
func (n *Network) Inject(to *Host, datagram []byte) { n.newPacket(to, datagram).arrive() }
