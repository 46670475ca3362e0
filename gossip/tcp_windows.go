package gossip

import (
	"errors"
	"net"
	"unsafe"

	"golang.org/x/sys/windows"
)

// An overlapped read can report a reset by the name that file shares have for it.
func isReset(err error) bool {
	return errors.Is(err, windows.WSAECONNRESET) || errors.Is(err, windows.ERROR_NETNAME_DELETED)
}

func isBrokenPipe(err error) bool { return errors.Is(err, windows.WSAESHUTDOWN) }

// writeNow does not wait, because maxBacklog leaves room in the send buffer.
func writeNow(conn *net.TCPConn, data []byte) error {
	size, err := conn.Write(data)
	if err == nil && size < len(data) {
		return errShortWrite
	}
	return err
}

// These are from mstcpip.h, as of Windows 10 version 1703.
const (
	sioTCPInfo          = windows.IOC_INOUT | windows.IOC_VENDOR | 39
	tcpStateEstablished = 4
)

// tcpInfo is TCP_INFO_v0.
type tcpInfo struct {
	State, Mss                                uint32
	ConnectionTimeMs                          uint64
	TimestampsEnabled                         uint8
	RttUs, MinRttUs, BytesInFlight, Cwnd      uint32
	SndWnd, RcvWnd, RcvBuf                    uint32
	BytesOut, BytesIn                         uint64
	BytesReordered, BytesRetrans, FastRetrans uint32
	DupAcksIn, TimeoutEpisodes                uint32
	SynRetrans                                uint8
}

// acknowledgedBytes returns how many of the bytes written the other host is known to have: all or none.
// Windows does not count unsent bytes, but there are none while nothing is in flight and the window is open.
func acknowledgedBytes(conn *net.TCPConn, written int64) (int64, error) {
	var info tcpInfo
	err := withSocket(conn, func(fd uintptr) error {
		var version, size uint32
		return windows.WSAIoctl(windows.Handle(fd), sioTCPInfo,
			(*byte)(unsafe.Pointer(&version)), uint32(unsafe.Sizeof(version)),
			(*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)), &size, nil, 0)
	})
	isAllSent := info.BytesOut >= uint64(written) && info.SndWnd >= maxBacklog
	if err == nil && info.State == tcpStateEstablished && isAllSent && info.BytesInFlight == 0 {
		return written, nil
	}
	return 0, err
}

// neverTimeOut keeps Windows from aborting a connection early in an outage, which would cost this peer its vote.
func neverTimeOut(conn *net.TCPConn) {
	const forever = -1
	// Without this the connection still works.
	_ = withSocket(conn, func(fd uintptr) error {
		return windows.SetsockoptInt(windows.Handle(fd), windows.IPPROTO_TCP, windows.TCP_MAXRT, forever)
	})
}
