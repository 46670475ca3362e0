// Package gossip says who is out there and who seems gone.
//
// Sealed beacons introduce peers to each other, by multicast or through seeds.
// memberlist then spreads the work of probing them, and a peer that it doubts or
// does not know is asked directly. A held TCP connection gives proof of a peer's end.
package gossip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/memberlist"
)

// Node is one peer's presence in its domain. Its methods are safe from any goroutine.
type Node struct {
	cfg     Config
	self    contact
	log     *slog.Logger
	keys    keys
	sockets *sockets
	list    *memberlist.Memberlist
	carrier *carrier

	ctx       context.Context // ends at Close
	cancel    context.CancelFunc
	tasks     sync.WaitGroup
	closing   sync.Once
	sequence  atomic.Uint64 // of the last beacon sent
	hellos    atomic.Int64  // heard from others
	joining   atomic.Bool
	metAnyone atomic.Bool
	wake      chan struct{} // tells tend that there is work

	// mu also orders the calls to notify. memberlist calls us under its own
	// lock, so it must not be called under this one.
	mu        sync.Mutex
	notify    func(Event)
	peers     map[uint64]*peer
	strangers map[Mismatch]map[uint64]Stranger
	seedPeers []uint64 // for each seed, who last answered there
	greeted   map[netip.AddrPort]time.Time

	watchMu sync.Mutex
	witness witness
}

// Start announces the peer id, whose data address others know as data (see Config.Advertised),
// and returns at once. notify is called from other goroutines, one call at a time.
// It must not block, and may call only Watch and Unwatch. log may be nil.
func Start(cfg Config, id uint64, data netip.AddrPort, log *slog.Logger, notify func(Event)) (*Node, error) {
	if id == 0 || !data.Addr().Unmap().Is4() || !cfg.Addr.Is4() || !cfg.Advertise.Addr().Is4() || notify == nil {
		return nil, errors.New("gossip: Start needs a resolved Config, an identity, an IPv4 data address and a notify function")
	}
	n := &Node{
		cfg: cfg, log: cmp.Or(log, slog.Default()), notify: notify, wake: make(chan struct{}, 1),
		peers: map[uint64]*peer{}, strangers: map[Mismatch]map[uint64]Stranger{OtherDomain: {}, OtherVersion: {}, OtherKey: {}},
		greeted: map[netip.AddrPort]time.Time{},
	}
	var err error
	if n.keys, err = deriveKeys(cfg.Key, cfg.Domain); err != nil {
		return nil, fmt.Errorf("gossip: %w", err)
	}
	if n.sockets, err = listen(cfg); err != nil {
		return nil, fmt.Errorf("gossip: %w", err)
	}
	if err := n.sockets.joinBeaconGroup(cfg); err != nil {
		n.log.Warn("multicast is unavailable, so peers on other hosts are found only through seeds",
			"interface", cfg.Adapter.Name, "error", err)
		n.cfg.Seeds = append(slices.Clone(cfg.Seeds), Seed{Host: cfg.Addr.String()})
	}
	n.seedPeers = make([]uint64, len(n.cfg.Seeds))
	n.self = contact{id: id, data: data, gossip: cfg.Advertised(n.sockets.port)}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	n.startWitness()
	if err := n.startMemberlist(); err != nil {
		n.cancel()
		n.endWitness()
		return nil, errors.Join(fmt.Errorf("gossip: %w", err), n.sockets.listener.Close(), n.sockets.closeDatagrams())
	}
	n.tasks.Go(n.accept)
	n.tasks.Go(n.arrive)
	n.tasks.Go(n.tend)
	n.tasks.Go(n.warnIfAlone)
	return n, nil
}

// Addr returns the advertised gossip address, which others can use as a seed.
func (n *Node) Addr() netip.AddrPort { return n.self.gossip }

// Close says goodbye and frees everything. No event follows it.
func (n *Node) Close() (err error) {
	n.closing.Do(func() {
		// The listener goes first, so that a watcher who sees its connection end is refused.
		err = n.sockets.listener.Close()
		n.watchMu.Lock()
		n.cancel()
		n.watchMu.Unlock()
		n.endWitness()
		n.sayGoodbye()
		err = errors.Join(err, n.list.Shutdown(), n.sockets.closeDatagrams())
		n.tasks.Wait()
	})
	return err
}

// emit needs mu.
func (n *Node) emit(event Event) {
	if n.ctx.Err() == nil {
		n.notify(event)
	}
}

// sleep reports whether all of d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// closeWith closes conn when ctx ends or the returned function is called.
func closeWith(ctx context.Context, conn net.Conn) (closeNow func()) {
	stop := context.AfterFunc(ctx, func() { discard(conn) })
	return func() {
		stop()
		discard(conn)
	}
}
