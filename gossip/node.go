package gossip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

// Node is one peer's presence in its domain. Its methods are safe from any goroutine.
type Node struct {
	id   uint64
	log  *slog.Logger
	keys keys

	ctx         context.Context // ends at Close
	cancel      context.CancelFunc
	tasks       sync.WaitGroup
	closing     sync.Once
	sequence    atomic.Uint64 // of the last beacon sent
	busyMachine atomic.Bool   // NoteOverload was called since the last tick
	joining     atomic.Bool   // memberlist is joining a peer
	metAnyone   atomic.Bool
	wake        chan struct{} // tells maintainRoster that there is work
	// answersLateUntil is set by NoteOverload.
	answersLateUntil atomic.Pointer[time.Time]

	// endpointMu keeps a move and Close apart. It comes before mu.
	endpointMu      sync.Mutex
	currentEndpoint atomic.Pointer[endpoint]
	listeners       map[binding]*net.TCPListener // of every endpoint that the node has had

	// mu also orders the calls to notify. memberlist calls us under its own
	// lock, so it must not be called under this one.
	mu              sync.Mutex
	notify          func(Event)
	peers           map[uint64]*peer
	live            []*peer          // the peers that are in sight
	listings        map[contact]bool // those that the endpoint's memberlist holds to be alive
	ticksSinceFound int              // ticks since a peer was last Found
	strangers       map[Mismatch]map[uint64]Stranger
	look            *look  // the latest
	blindness       string // the Reason of the Blind event that is in force

	// watchMu comes after mu, so no event is reported under it.
	watchMu  sync.Mutex
	detector detector
}

// Start announces the peer id, whose data address others know as data (see Config.Advertised),
// and returns at once. notify is called from other goroutines, one call at a time.
// It must not block, and may call only Watch and Unwatch. log may be nil.
func Start(cfg Config, id uint64, data netip.AddrPort, log *slog.Logger, notify func(Event)) (*Node, error) {
	isResolved := cfg.Addr.Is4() && cfg.Advertise.Addr().Is4()
	if !isResolved || id == 0 || !data.Addr().Unmap().Is4() || notify == nil {
		return nil, errors.New("gossip: Start needs a resolved Config, an identity, an IPv4 data address and a notify function")
	}
	keys, err := deriveKeys(cfg.Key, cfg.Domain)
	if err != nil {
		return nil, fmt.Errorf("gossip: %w", err)
	}

	n := &Node{
		id:        id,
		log:       cmp.Or(log, slog.Default()),
		keys:      keys,
		notify:    notify,
		wake:      make(chan struct{}, 1),
		listeners: map[binding]*net.TCPListener{},
		peers:     map[uint64]*peer{},
		listings:  map[contact]bool{},
		strangers: map[Mismatch]map[uint64]Stranger{OtherDomain: {}, OtherVersion: {}, OtherKey: {}},
		look:      &look{heard: map[netip.AddrPort]bool{}},
	}

	warnOfVariables(n.log, cfg.unknownVariables)
	n.ctx, n.cancel = context.WithCancel(context.Background())
	n.endpointMu.Lock()
	defer n.endpointMu.Unlock()
	n.startDetector(cfg)
	err = n.openEndpoint(cfg, data)
	if err != nil {
		n.cancel()
		n.stopDetector()
		closeErr := n.closeListeners()
		return nil, errors.Join(fmt.Errorf("gossip: %w", err), closeErr)
	}

	if cfg.Addr.IsLoopback() {
		// Loopback neither changes nor has a switch.
		const justPlugged = false
		n.tasks.Go(func() { n.keepLooking(n.ctx, justPlugged) })
	} else {
		n.tasks.Go(n.followAdapter)
		n.tasks.Go(n.keepGroups)
	}

	n.tasks.Go(n.maintainRoster)
	n.tasks.Go(n.warnIfAlone)
	return n, nil
}

// Addr returns the advertised gossip address, which others can use as a seed.
func (n *Node) Addr() netip.AddrPort { return n.endpoint().self.gossip }

// Config returns the node's Config, with the adapter and addresses that it has now.
func (n *Node) Config() Config { return n.endpoint().cfg }

// Close says goodbye and frees everything. No event follows it.
func (n *Node) Close() (err error) {
	n.closing.Do(func() {
		n.endpointMu.Lock()
		ep := n.endpoint()
		hasEndpoint := ep.ctx.Err() == nil // It has none after a move that failed.
		// The listeners go first, so that a watcher who sees its connection end is refused.
		err = n.closeListeners()
		n.watchMu.Lock()
		n.cancel()
		n.watchMu.Unlock()
		n.stopDetector()
		if hasEndpoint {
			n.sayGoodbye()
			closeErr := n.closeEndpoint(ep)
			err = errors.Join(err, closeErr)
		}
		n.endpointMu.Unlock()
		n.tasks.Wait()
	})
	return err
}

func (n *Node) closeListeners() (err error) {
	for _, listener := range n.listeners {
		closeErr := listener.Close()
		err = errors.Join(err, closeErr)
	}
	return err
}

// report reports an event. It takes mu.
func (n *Node) report(event Event) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.emit(event)
}

// emit reports an event, unless the node is closed. It needs mu.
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

// signal leaves a signal in a channel with a capacity of one, unless there is one already.
func signal(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

// discard closes something whose closing can lose nothing.
func discard(c io.Closer) { _ = c.Close() }

// closeWith closes conn when ctx ends or the returned function is called.
func closeWith(ctx context.Context, conn net.Conn) (closeNow func()) {
	stop := context.AfterFunc(ctx, func() { discard(conn) })
	return func() {
		stop()
		discard(conn)
	}
}
