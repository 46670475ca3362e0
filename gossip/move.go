package gossip

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"time"
)

// DataSockets are a peer's own sockets, which its Node keeps in step with the network.
// The Node calls them from its own goroutines.
type DataSockets interface {
	// Move puts the sockets on an adapter and address, joins their groups there, and returns the local unicast port.
	Move(adapter net.Interface, addr netip.Addr) (port uint16, err error)
	// RenewGroups calls RenewGroup for each group that is joined.
	RenewGroups()
}

// follower searches for peers while the adapter works, and moves the node when it must.
type follower struct {
	node *Node
	// unplugged says that the node's adapter or address has been missing since its last move.
	unplugged bool
	// interrupted says that the adapter has failed or changed since the node started.
	interrupted bool
	// stopSearch ends the search and waits for that. It is nil while there is none.
	stopSearch func()
}

func (n *Node) followAdapter() {
	lists, unsubscribe := watchAdapters()
	defer unsubscribe()
	f := follower{node: n}
	retry := time.After(adapterPoll) // The first list is missing if it could not be made.
	for {
		var adapters []adapter
		select {
		case adapters = <-lists:
		case <-retry:
			adapters, _ = listAllAdapters() // An empty list leads to another try.
		case <-n.ctx.Done():
			return
		}
		retry = nil
		again := f.adaptTo(adapters)
		if again {
			retry = time.After(adapterPoll)
		}
	}
}

// adaptTo reports whether it should be called again although no adapter changes.
func (f *follower) adaptTo(adapters []adapter) (again bool) {
	n := f.node
	if len(adapters) == 0 {
		f.interrupt()
		n.reportBlind("the network adapters cannot be listed; this process may have too many open files")
		return true
	}

	old := n.endpoint().cfg
	if !slices.ContainsFunc(adapters, func(a adapter) bool { return a.isBoundBy(old) }) {
		f.unplugged = true
	}
	cfg, err := old.adaptedTo(adapters)
	if err != nil {
		f.interrupt()
		n.reportBlind(err.Error())
		return false
	}

	if f.unplugged || !cfg.sameBinding(old) {
		f.interrupt()
		err = n.move(cfg)
		if err != nil {
			f.unplugged = true // Some of the sockets may have moved.
			n.reportBlind(fmt.Sprintf("no sockets can be opened at %v on %s (%v)", cfg.Addr, cfg.Adapter.Name, err))
			return true
		}
		f.unplugged = false
	}

	if f.stopSearch == nil {
		f.startSearch()
	}
	return false
}

func (f *follower) interrupt() {
	f.interrupted = true
	if f.stopSearch != nil {
		f.stopSearch()
		f.stopSearch = nil
	}
}

func (f *follower) startSearch() {
	ctx, cancel := context.WithCancel(f.node.ctx)
	done := make(chan struct{})
	justPlugged := f.interrupted
	f.node.tasks.Go(func() {
		defer close(done)
		f.node.keepLooking(ctx, justPlugged)
	})
	f.stopSearch = func() {
		cancel()
		<-done
	}
}

// move puts the node and the peer's data sockets on the adapter and address of cfg, and reports Moved.
func (n *Node) move(cfg Config) error {
	n.endpointMu.Lock()
	defer n.endpointMu.Unlock()
	if n.ctx.Err() != nil {
		return net.ErrClosed
	}

	old := n.endpoint()
	data := netip.AddrPortFrom(cfg.Advertise.Addr(), old.self.data.Port())
	if cfg.Data != nil {
		port, err := cfg.Data.Move(cfg.Adapter, cfg.Addr)
		if err != nil {
			return err
		}
		data = cfg.Advertised(port)
	}

	isUnchanged := cfg.sameBinding(old.cfg) && data == old.self.data
	if isUnchanged && old.ctx.Err() == nil {
		// The unicast sockets and their connections outlive an adapter that went down and up.
		old.beacons.rejoin()
	} else {
		err := n.replaceEndpoint(old, cfg, data)
		if err != nil {
			return err
		}
	}

	n.log.Info("the network has changed, and this peer has followed it", "interface", cfg.Adapter.Name, "address", data)
	n.mu.Lock()
	defer n.mu.Unlock()
	n.blindness = ""
	n.emit(Event{Kind: Moved, Addr: data})
	return nil
}

func (n *Node) replaceEndpoint(old *endpoint, cfg Config, data netip.AddrPort) error {
	if old.ctx.Err() == nil {
		// The old endpoint goes first, since the new one may need its port. Nothing depends on how it ends.
		_ = n.closeEndpoint(old)
	}
	err := n.openEndpoint(cfg, data)
	if err != nil {
		return err
	}
	n.resetWatches()
	return nil
}
