// Package host defines all that a peer needs from outside: a clock, randomness, datagrams, news of other peers,
// and a way to block and wake goroutines. A peer runs unchanged on the operating system's host or on a simulated one.
//
// A program needs this package only to give a peer a [Host] of its own, as the simulated network of testnet/sim does.
package host

import (
	"context"
	"math"
	"net/netip"
	"time"
)

// ID is the random identity of one start of one peer. It is never zero.
type ID uint64

// Forever is the deadline that never comes.
const Forever = time.Duration(math.MaxInt64)

// Info describes a host. Only Addr and Interface change while it is open, with a Moved event.
type Info struct {
	ID ID
	// Addr is where other peers send unicast datagrams to this one.
	Addr netip.AddrPort
	// Key is the secret that the peers of a domain share.
	Key [32]byte
	// Domain keeps runs on one network apart.
	Domain string
	// Interface names the adapter in use, for messages to people.
	Interface string
	// DatagramSize is the largest UDP payload that is not fragmented.
	DatagramSize int
	// ReceiveBuffer is how many bytes a socket queues before it drops.
	ReceiveBuffer int
}

// Host is all that a peer needs from outside. A peer never calls two methods of Network, Membership and Names
// at the same time, but may call one while another of its goroutines is in Parker.Park.
type Host interface {
	Network
	Membership
	Names
	Info() Info
	// Now is monotonic time since some fixed moment. It may stand still while the machine sleeps.
	Now() time.Duration
	// Slept is the total time that Now has not counted because the machine slept. It never decreases.
	Slept() time.Duration
	// SetPartners says how many peers this one works with. The host may use that to choose how it waits.
	SetPartners(count int)
	// Random returns bits that nobody else can predict.
	Random() uint64
	// Go runs task concurrently. A task may block only in Parker.Park.
	Go(task func())
	// Yield lets the tasks that the caller has started or woken run before it goes on.
	Yield()
	// NewParker returns a Parker that lasts until the host is closed.
	NewParker() Parker
	// Close frees everything and wakes every Parker. Later calls to the host do nothing.
	Close() error
}

// MaxBundle and MaxBundleDatagrams bound the bytes and the datagrams of one call to Network.Send.
const (
	MaxBundle          = 65000
	MaxBundleDatagrams = 64
)

// Network carries datagrams and may lose, repeat or reorder them. No method blocks.
type Network interface {
	// Send transmits bundle as datagrams of size bytes each; the last may be shorter.
	// Every datagram starts with the sender's ID, big-endian. Send does not keep bundle.
	Send(to netip.AddrPort, bundle []byte, size int)
	// Multicast is Send to whichever other peers have joined group.
	Multicast(group netip.Addr, bundle []byte, size int)
	// Join starts listening to a group. Any number of groups can be joined.
	Join(group netip.Addr) error
	// Leave undoes Join.
	Leave(group netip.Addr)
	// Receive calls handle for each waiting datagram, but may leave some for the next call.
	// handle may overwrite the datagram and must not keep it. It may call the other methods of Network.
	Receive(handle func(datagram []byte))
}

// Parker blocks one goroutine at a time.
type Parker interface {
	// Park returns once Wake is called, ctx ends, Now reaches deadline or, if listen
	// is set, a datagram or an event is waiting. It may return early. Several
	// Parkers may listen at once.
	Park(ctx context.Context, deadline time.Duration, listen bool)
	// Wake ends the current Park, or else the next one. Any goroutine may call it.
	Wake()
}
