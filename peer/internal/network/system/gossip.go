package system

import (
	"net/netip"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer/host"
)

// Gossip returns the node of a host that Open made.
func Gossip(h host.Host) *gossip.Node { return h.(*system).node }

// These methods of host.Host are served by gossip alone.

func (s *system) Watch(id host.ID, addr netip.AddrPort) { s.node.Watch(uint64(id), addr) }
func (s *system) Unwatch(id host.ID)                    { s.node.Unwatch(uint64(id)) }
func (s *system) Rewatch(id host.ID)                    { s.node.Rewatch(uint64(id)) }
func (s *system) Probe(id host.ID, addr netip.AddrPort) { s.node.Probe(uint64(id), addr) }
func (s *system) Post(id host.ID, note host.Note)       { s.node.Post(uint64(id), gossip.Note(note)) }

func (s *system) HoldName(name string) error                     { return s.node.HoldName(name) }
func (s *system) ReleaseName(name string)                        { s.node.ReleaseName(name) }
func (s *system) OtherHolder(name string) (netip.AddrPort, bool) { return s.node.OtherHolder(name) }
