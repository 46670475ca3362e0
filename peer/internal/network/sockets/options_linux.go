package sockets

import (
	"errors"
	"net"

	"golang.org/x/net/bpf"
	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"

	"github.com/meshrti/meshrti/peer/host"
)

// confine keeps a socket to the adapter, whatever the routing table prefers.
func confine(fd uintptr, adapter net.Interface) error {
	err := unix.BindToDevice(int(fd), adapter.Name)
	// Before Linux 5.7 only root may do this.
	if errors.Is(err, unix.EPERM) {
		return nil
	}
	return err
}

// hearJoinedGroupsOnly stops Linux from delivering the groups that other sockets on the port joined.
func hearJoinedGroupsOnly(fd uintptr) error {
	return unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_MULTICAST_ALL, 0)
}

// filterGroupSocket has the kernel drop this peer's own datagrams, and all that is not
// multicast: the socket has the wildcard address, so any adapter could reach it by unicast.
func filterGroupSocket(conn *net.UDPConn, own host.ID) error {
	const (
		ipHeader    = 0xfff00000 // SKF_NET_OFF
		destination = ipHeader + 16
		payload     = 8

		// A filter returns how many bytes to keep.
		drop   = 0
		accept = 2 * maxDatagram
	)
	program, err := bpf.Assemble([]bpf.Instruction{
		// Drop the datagram unless its destination is in 224.0.0.0/4.
		bpf.LoadAbsolute{Off: destination, Size: 1},
		bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: 0xf0},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: 0xe0, SkipFalse: 4},
		// Accept it if either half of the identity that it starts with is not this peer's.
		bpf.LoadAbsolute{Off: payload, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(own >> 32), SkipFalse: 3},
		bpf.LoadAbsolute{Off: payload + 4, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: uint32(own), SkipFalse: 1},
		bpf.RetConstant{Val: drop},
		bpf.RetConstant{Val: accept},
	})
	if err != nil {
		return err
	}
	return ipv4.NewPacketConn(conn).SetBPF(program)
}

// receiveBufferSize discounts what Linux reports, since it charges a datagram up to 2.5 times its size.
func receiveBufferSize(fd uintptr) (int, error) {
	size, err := unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_RCVBUF)
	return size / 5 * 2, err
}
