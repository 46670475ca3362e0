package gossip

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"
	"time"
)

const (
	maxStrangers = 256
	// A stranger not heard for strangerLife may make room for another.
	strangerLife = 10 * time.Minute
)

// Stranger is a sender in this domain whose beacons cannot be opened. Nothing about it is authenticated.
type Stranger struct {
	ID     uint64
	Source netip.AddrPort
	// Reason says that its key or its wire version differs.
	Reason    string
	LastHeard time.Time
}

// Strangers returns up to 256 of them, by ID.
func (n *Node) Strangers() []Stranger {
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.SortedFunc(maps.Values(n.strangers), func(a, b Stranger) int { return cmp.Compare(a.ID, b.ID) })
}

// noteStranger logs a sender the first time, and reports whether it did.
func (n *Node) noteStranger(id uint64, source netip.AddrPort, reason error) bool {
	n.mu.Lock()
	_, known := n.strangers[id]
	if !known && len(n.strangers) == maxStrangers {
		maps.DeleteFunc(n.strangers, func(_ uint64, s Stranger) bool { return time.Since(s.LastHeard) > strangerLife })
	}
	fits := known || len(n.strangers) < maxStrangers
	if fits {
		n.strangers[id] = Stranger{ID: id, Source: source, Reason: reason.Error(), LastHeard: time.Now()}
	}
	n.mu.Unlock()
	if known || !fits {
		return false
	}
	n.log.Warn("ignoring a peer of this domain", "from", source, "domain", n.cfg.Domain, "reason", reason)
	return true
}
