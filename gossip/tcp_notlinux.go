//go:build !linux

package gossip

import (
	"net"
	"syscall"
)

// acknowledgeNow leaves the acknowledgement to the system's own timer here.
func acknowledgeNow(*net.TCPConn) {}

// confineToOwnPort is confine, since a bound socket has its port to itself here.
func confineToOwnPort(adapter net.Interface) func(network, address string, raw syscall.RawConn) error {
	return confine(adapter)
}
