//go:build !plainsockets

package sockets

import (
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"sync/atomic"
	"unsafe"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

// driver moves datagrams with system calls made by the caller's own goroutine.
type driver struct {
	// polled lists every socket, and the bell of the rings. It only grows, and is replaced rather than changed.
	polled atomic.Pointer[[]unix.PollFd]
	// ready is what the last Park found, which saves Receive a poll.
	ready atomic.Uint64
	// received counts datagrams, and counts a bundle as one.
	received atomic.Uint64
	// rings is nil until Attach.
	rings    atomic.Pointer[attachedRings]
	sender   sender
	receiver receiver
	freeCore freeCore
}

func (d *driver) init() {
	d.polled.Store(new([]unix.PollFd))
	d.sender.init()
	d.receiver.init()
	countNetworks(1)
}

func (d *driver) stop() { countNetworks(-1) }

// socket is a descriptor that Go's poller does not know, since its thread would wake for every datagram.
type socket struct{ fd int }

// adopt takes conn over and has it polled.
func (n *Network) adopt(conn *net.UDPConn) (*socket, error) {
	defer func() { _ = conn.Close() }() // The duplicate keeps the socket open.
	s := &socket{}
	err := withDescriptor(conn, func(fd uintptr) (err error) {
		s.fd, err = duplicate(int(fd))
		return err
	})
	if err != nil {
		return nil, err
	}
	n.enableOffload(s)
	n.addPolled(s.fd)
	return s, nil
}

func (n *Network) addPolled(fd int) {
	polled := append(slices.Clone(*n.driver.polled.Load()), unix.PollFd{Fd: int32(fd), Events: unix.POLLIN})
	n.driver.polled.Store(&polled)
	n.WakeListeners()
}

// replace puts conn in the place of the socket that s has. The descriptor keeps its number,
// so no list of descriptors goes stale. It needs inUse locked for writing.
func (n *Network) replace(s *socket, conn *net.UDPConn) error {
	defer func() { _ = conn.Close() }() // The duplicate keeps the socket open.
	err := withDescriptor(conn, func(fd uintptr) error { return unix.Dup3(int(fd), s.fd, unix.O_CLOEXEC) })
	if err != nil {
		return fmt.Errorf("replace a socket: %w", err)
	}
	n.driver.sender.reach = everyHost // That is how a new socket is set up.
	n.enableOffload(s)
	n.rewatchSockets()
	return nil
}

func (n *Network) enableOffload(s *socket) {
	// UDP_GRO is the newer of the two offloads. A kernel that lacks it splits
	// bundles on arrival, and might ignore a segment size on sending.
	err := unix.SetsockoptInt(s.fd, unix.IPPROTO_UDP, unix.UDP_GRO, 1)
	if err != nil {
		n.driver.sender.singly = true
	}
}

// configure shows the socket to package net only for as long as set runs.
func (s *socket) configure(set func(*ipv4.PacketConn) error) error {
	fd, err := duplicate(s.fd)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), "udp")
	conn, err := net.FilePacketConn(file)
	if err != nil {
		return errors.Join(err, file.Close())
	}
	err = set(ipv4.NewPacketConn(conn))
	return errors.Join(err, conn.Close(), file.Close())
}

func (s *socket) close() error { return unix.Close(s.fd) }

func duplicate(fd int) (int, error) {
	duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return 0, fmt.Errorf("duplicate a socket: %w", err)
	}
	return duplicate, nil
}

// socketSet has a bit for each place in driver.polled. Past 63 sockets,
// several share a bit, which costs a read that finds nothing.
type socketSet uint64

// ringsReady is the bit that stands for the rings.
const ringsReady socketSet = 1 << 63

func socketAt(index int) socketSet { return 1 << (index % 63) }

// pollNow returns the sockets that can be read. It cannot block, so Go's scheduler is not told of it.
func pollNow(sockets []unix.PollFd) socketSet {
	var noWait unix.Timespec
	count, _, errno := unix.RawSyscall6(unix.SYS_PPOLL,
		uintptr(unsafe.Pointer(&sockets[0])), uintptr(len(sockets)), uintptr(unsafe.Pointer(&noWait)), 0, 0, 0)
	if errno != 0 || count == 0 {
		return 0
	}
	return readable(sockets)
}

func readable(sockets []unix.PollFd) (ready socketSet) {
	for i, s := range sockets {
		if s.Revents != 0 {
			ready |= socketAt(i)
		}
	}
	return ready
}
