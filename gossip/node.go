// Package gossip says who is out there and who seems gone.
package gossip

import (
	"errors"
	"log/slog"
	"net/netip"
)

// Node is one peer's presence in its domain.
type Node struct{}

// Start announces the peer id, whose data address others know as data (see Config.Advertised).
// notify is called from other goroutines, one call at a time, and must not block.
func Start(cfg Config, id uint64, data netip.AddrPort, log *slog.Logger, notify func(Event)) (*Node, error) {
	return nil, errors.ErrUnsupported
}

// Watch asks for a Gone event should the peer end.
func (n *Node) Watch(id uint64, data netip.AddrPort) {}

// Unwatch undoes Watch.
func (n *Node) Unwatch(id uint64) {}

// Close says goodbye and frees everything.
func (n *Node) Close() error { return nil }
