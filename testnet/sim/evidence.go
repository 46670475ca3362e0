package sim

import (
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

// This host gathers no further evidence yet.

func (h *Host) SetPartners(int)                           {}
func (h *Host) Probe(host.ID, netip.AddrPort)             {}
func (h *Host) Post(host.ID, host.Note)                   {}
func (h *Host) Slept() time.Duration                      { return 0 }
func (h *Host) HoldName(string) error                     { return nil }
func (h *Host) ReleaseName(string)                        {}
func (h *Host) OtherHolder(string) (netip.AddrPort, bool) { return netip.AddrPort{}, false }
