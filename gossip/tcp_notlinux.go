//go:build !linux

package gossip

import (
	"net"
	"syscall"
	"time"
)

// extraSegments is not known here.
func extraSegments(*net.TCPConn) uint32 { return 0 }

// endsInKernel cannot see a connection's options here. A host that advertises another
// address than its own may be a virtual machine whose network is in user space.
func endsInKernel(_ *net.TCPConn, here location) bool { return here.Advertise.Addr() == here.Addr }

// leastRoundTrip has only the time that the dial took to go by here.
func leastRoundTrip(_ *net.TCPConn, dialTime time.Duration) time.Duration { return dialTime }

// acknowledgeNow leaves the acknowledgement to the system's own timer here.
func acknowledgeNow(*net.TCPConn) {}

// confineToOwnPort is confine, since a bound socket has its port to itself here.
func confineToOwnPort(adapter net.Interface) func(network, address string, raw syscall.RawConn) error {
	return confine(adapter)
}
