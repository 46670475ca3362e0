package system

import (
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

func (s *system) Watch(id host.ID, addr netip.AddrPort) { s.node.Watch(uint64(id), addr) }
func (s *system) Unwatch(id host.ID)                    { s.node.Unwatch(uint64(id)) }

// This host gathers no further evidence yet.

func (s *system) Probe(host.ID, netip.AddrPort)             {}
func (s *system) Post(host.ID, host.Note)                   {}
func (s *system) Slept() time.Duration                      { return 0 }
func (s *system) HoldName(string) error                     { return nil }
func (s *system) ReleaseName(string)                        {}
func (s *system) OtherHolder(string) (netip.AddrPort, bool) { return netip.AddrPort{}, false }
