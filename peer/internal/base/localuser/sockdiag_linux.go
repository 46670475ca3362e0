//go:build !processlist

package localuser

import (
	"encoding/binary"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// socketID is struct inet_diag_sockid of sock_diag(7). Its ports are big-endian.
type socketID struct {
	LocalPort, RemotePort [2]byte
	Local, Remote         [16]byte
	Interface             uint32
	Cookie                [2]uint32
}

// question is a netlink message with struct inet_diag_req_v2.
type question struct {
	Header           unix.NlMsghdr
	Family, Protocol uint8
	_                [2]byte
	States           uint32
	ID               socketID
}

// answer is a netlink message with struct inet_diag_msg.
type answer struct {
	Header     unix.NlMsghdr
	_          [4]byte
	ID         socketID
	_          [3]uint32
	UID, Inode uint32
}

// isOwnSocket asks the kernel for the one socket with these ends. Unlike a list of processes,
// that is quick on a full machine and covers the processes that hide their files, such as sshd.
func isOwnSocket(local, remote netip.AddrPort) (bool, error) {
	asked := newQuestion(local, remote)
	reply, err := askKernel(asked)
	if err != nil {
		return false, err
	}
	var header unix.NlMsghdr
	_, err = binary.Decode(reply, binary.NativeEndian, &header)
	if err != nil {
		return false, err
	}
	if header.Type == unix.NLMSG_ERROR {
		return false, netlinkError(reply[unix.NLMSG_HDRLEN:])
	}
	var found answer
	_, err = binary.Decode(reply, binary.NativeEndian, &found)
	if err != nil {
		return false, err
	}
	// For want of the socket itself, the kernel names one that listens on its port.
	isConnected := found.ID.RemotePort == asked.ID.RemotePort
	// A socket that was closed has no inode, and is then said to be root's.
	isOpen := found.Inode != 0
	return isConnected && isOpen && found.UID == uint32(os.Geteuid()), nil
}

func newQuestion(local, remote netip.AddrPort) question {
	const all = ^uint32(0)
	q := question{Family: unix.AF_INET, Protocol: unix.IPPROTO_TCP, States: all}
	if local.Addr().Is6() {
		q.Family = unix.AF_INET6
	}
	q.Header = unix.NlMsghdr{Len: uint32(binary.Size(q)), Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST}
	q.ID.Cookie = [2]uint32{all, all}
	binary.BigEndian.PutUint16(q.ID.LocalPort[:], local.Port())
	binary.BigEndian.PutUint16(q.ID.RemotePort[:], remote.Port())
	copy(q.ID.Local[:], local.Addr().AsSlice())
	copy(q.ID.Remote[:], remote.Addr().AsSlice())
	return q
}

func askKernel(q question) (reply []byte, err error) {
	request, err := binary.Append(nil, binary.NativeEndian, q)
	if err != nil {
		return nil, err
	}
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	defer func() { _ = unix.Close(fd) }()
	err = unix.Sendto(fd, request, 0, &unix.SockaddrNetlink{Family: unix.AF_NETLINK})
	if err != nil {
		return nil, os.NewSyscallError("sendto", err)
	}
	// The kernel has queued its answer by the time that the send returns.
	reply = make([]byte, os.Getpagesize())
	size, _, err := unix.Recvfrom(fd, reply, unix.MSG_DONTWAIT)
	if err != nil {
		return nil, os.NewSyscallError("recvfrom", err)
	}
	return reply[:size], nil
}

// netlinkError returns nil for a socket that does not exist, which is nobody's.
func netlinkError(payload []byte) error {
	var code int32
	_, err := binary.Decode(payload, binary.NativeEndian, &code)
	if err != nil {
		return err
	}
	errno := unix.Errno(-code)
	if errno == unix.ENOENT {
		return nil
	}
	return os.NewSyscallError("sock_diag", errno)
}
