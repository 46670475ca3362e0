//go:build unix

package gossip

import (
	"net"
	"net/netip"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// rest handles the packets that are waiting, and then lets the next ones queue for restTime.
// Go's poller would wake the process for each of them even with no reader, so the socket leaves it meanwhile.
func (in *inbox) rest() {
	raw, err := in.conn.SyscallConn()
	if err != nil {
		return
	}
	var spare int
	err = control(raw, func(fd int) (err error) {
		in.readWaiting(fd)
		spare, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return
	}

	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed || in.drained != nil {
		_ = unix.Close(spare)
		return
	}
	discard(in.conn)
	time.Sleep(restTime)
	in.conn = reopen(spare)
}

func (in *inbox) readWaiting(fd int) {
	for range maxDrain {
		size, from, err := unix.Recvfrom(fd, in.buffer, 0)
		source, ok := from.(*unix.SockaddrInet4)
		if err != nil || !ok {
			return
		}
		in.handle(in.buffer[:size], netip.AddrPortFrom(netip.AddrFrom4(source.Addr), uint16(source.Port)))
	}
}

// reopen hands a socket back to package net. That fails only while the process is out of files.
func reopen(fd int) *net.UDPConn {
	file := os.NewFile(uintptr(fd), "beacons")
	defer discard(file)
	for {
		conn, err := net.FilePacketConn(file)
		if err == nil {
			return conn.(*net.UDPConn)
		}
		time.Sleep(restTime)
	}
}
