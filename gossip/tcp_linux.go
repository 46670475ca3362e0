package gossip

import (
	"errors"
	"net"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// acknowledgedBytes returns how many of the bytes written the other host is known to have.
// SIOCOUTQ counts those that are unsent or unacknowledged, and a reset does not change it.
func acknowledgedBytes(conn *net.TCPConn, written int64) (int64, error) {
	var queued uint32
	err := withSocket(conn, func(fd uintptr) (err error) {
		queued, err = unix.IoctlGetUint32(int(fd), unix.SIOCOUTQ)
		return err
	})
	return written - int64(queued), err
}

func tcpInfo(conn *net.TCPConn) (info *unix.TCPInfo, err error) {
	err = withSocket(conn, func(fd uintptr) (err error) {
		info, err = unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO)
		return err
	})
	return info, err
}

// extraSegments counts the bare acknowledgements and the retransmissions that this host has sent. A reset does not change it.
func extraSegments(conn *net.TCPConn) uint32 {
	info, err := tcpInfo(conn)
	if err != nil {
		return 0 // The socket is closed, so no reset can be read from it.
	}
	return info.Segs_out - info.Data_segs_out + info.Total_retrans
}

// endsInKernel is false where the other end of a connection is a network in user space, such as pasta or
// QEMU's. Those keep a caller's address and port, but lack the selective acknowledgements of every operating system.
func endsInKernel(conn *net.TCPConn, _ location) bool {
	const optionSACK = 2 // TCPI_OPT_SACK of linux/tcp.h
	info, err := tcpInfo(conn)
	return err == nil && info.Options&optionSACK != 0
}

// leastRoundTrip corrects the time that a dial took, which on a busy machine is mostly the wait for a processor.
func leastRoundTrip(conn *net.TCPConn, dialTime time.Duration) time.Duration {
	info, err := tcpInfo(conn)
	if err != nil || info.Rtt == 0 {
		return dialTime
	}
	return min(dialTime, time.Duration(info.Rtt)*time.Microsecond)
}

// acknowledgeNow sends a delayed acknowledgement at once. Until then a reset from this host would seem provoked.
func acknowledgeNow(conn *net.TCPConn) {
	// Without this the acknowledgement is only later.
	_ = withSocket(conn, func(fd uintptr) error {
		return unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_QUICKACK, 1)
	})
}

// confineToOwnPort is confine for a socket that shares its port with no other.
// A forwarder on this host could otherwise dial from that port too, and seem not to be there.
func confineToOwnPort(adapter net.Interface) func(network, address string, raw syscall.RawConn) error {
	return func(_, _ string, raw syscall.RawConn) (err error) {
		closedErr := raw.Control(func(fd uintptr) { err = bindToAdapter(int(fd), adapter) })
		return errors.Join(closedErr, err)
	}
}
