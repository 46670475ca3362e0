//go:build !linux

package sockets

import "net/netip"

// neighbourGuard has no work here: it guards against the way that Linux charges datagrams which wait for ARP.
type neighbourGuard struct{}

func (*neighbourGuard) admit(_ *Network, _ uintptr, _ netip.Addr, bundle []byte, _ int) []byte {
	return bundle
}
