//go:build unix

package gossip

import (
	"net"
	"net/netip"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// maxBatchDelay is about half of the shortest look, so that a hello is still answered in time.
	maxBatchDelay = 3 * batchDelay
	// lateBatchDelay is for an overloaded machine, where answering a few hellos at a time would starve the peers that are starting.
	lateBatchDelay = 600 * time.Millisecond
)

// readInBatches lets packets queue for a while and then handles them together, for as long as several come each time.
func (in *inbox) readInBatches() {
	in.readWaiting()
	for pause := batchDelay; ; pause = min(pause+batchDelay, maxBatchDelay) {
		if in.mayAnswerLate() {
			pause = lateBatchDelay
		}
		slept := in.sleep(pause)
		if !slept {
			return
		}
		handled := in.readWaiting()
		if handled < 2 {
			return
		}
	}
}

// sleep takes the socket out of Go's poller meanwhile, which would wake the process for each packet even with no reader.
func (in *inbox) sleep(pause time.Duration) (slept bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.closed || in.drained != nil {
		return false
	}

	var spare int
	err := in.control(func(fd int) (err error) {
		spare, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return false
	}

	discard(in.conn)
	select {
	case <-time.After(pause):
	case <-in.hurried:
	}
	in.conn = reopen(spare)
	return true
}

func (in *inbox) control(use func(fd int) error) error {
	raw, err := in.conn.SyscallConn()
	if err != nil {
		return err
	}
	return control(raw, use)
}

func (in *inbox) readWaiting() (handled int) {
	// This fails only on a closed socket, where nothing waits.
	_ = in.control(func(fd int) error {
		for ; handled < maxDrain; handled++ {
			size, from, err := unix.Recvfrom(fd, in.buffer, 0)
			source, ok := from.(*unix.SockaddrInet4)
			if err != nil || !ok {
				break
			}
			in.handle(in.buffer[:size], netip.AddrPortFrom(netip.AddrFrom4(source.Addr), uint16(source.Port)))
		}
		return nil
	})
	return handled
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
		time.Sleep(batchDelay)
	}
}
