package sim

import (
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

// Network is one simulated world.
type Network struct {
	seed   uint64
	random *rand.Rand
	key    [32]byte
	clock
	scheduler

	hosts     []*Host
	addresses int
	byID      map[host.ID]*Host
	byAddr    map[netip.AddrPort]*Host
	// The slices in groups are replaced and never changed, since a Filter may kill a host during a multicast.
	groups map[netip.Addr][]*Host

	faults Faults
	filter func(Datagram) bool
	trace  func(Datagram)
	// serial counts the datagrams sent.
	serial uint64
	// spare holds packets for reuse.
	spare []*packet
}

// New returns a network with no hosts, at time zero.
func New(seed uint64, faults Faults) *Network {
	n := &Network{
		seed:   seed,
		random: rand.New(rand.NewPCG(seed, 0)),
		byID:   map[host.ID]*Host{},
		byAddr: map[netip.AddrPort]*Host{},
		groups: map[netip.Addr][]*Host{},
	}
	for i := 0; i < len(n.key); i += 8 {
		binary.BigEndian.PutUint64(n.key[i:], n.random.Uint64())
	}
	n.SetFaults(faults)
	return n
}

// Now is the simulated time, which all hosts share.
func (n *Network) Now() time.Duration { return n.now }

// WithTimeout is [context.WithTimeout] in simulated time. The context has no Deadline
// of its own. When it expires, a child made by [context.WithCancel] reports
// [context.Canceled], with [context.DeadlineExceeded] as its cause.
func (n *Network) WithTimeout(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	expiry := &timer{fire: func() { cancel(context.DeadlineExceeded) }}
	if d <= 0 {
		expiry.fire()
	} else {
		n.schedule(expiry, n.after(d))
	}
	return timeoutContext{ctx}, func() {
		n.unschedule(expiry)
		cancel(nil)
	}
}

type timeoutContext struct{ context.Context }

func (c timeoutContext) Err() error {
	err := c.Context.Err()
	if err != nil && errors.Is(context.Cause(c.Context), context.DeadlineExceeded) {
		return context.DeadlineExceeded
	}
	return err
}

// upTo draws a duration from zero to limit.
func (n *Network) upTo(limit time.Duration) time.Duration {
	if limit <= 0 {
		return 0
	}
	return time.Duration(n.random.Uint64N(uint64(limit) + 1))
}

func (n *Network) chance(p float64) bool { return p > 0 && n.random.Float64() < p }
