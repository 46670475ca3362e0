package system

import (
	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer/host"
)

// Gossip returns the node of a host that Open made.
func Gossip(h host.Host) *gossip.Node { return h.(*system).node }
