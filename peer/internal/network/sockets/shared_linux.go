//go:build !plainsockets

package sockets

import (
	"context"
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/meshrti/meshrti/peer/host"
)

// A goroutine that polls, or sleeps in ppoll, keeps one of Go's processors until the runtime
// takes it away, which is slow. So several peers that would take them all wait in Go's poller.

var process struct {
	sync.Mutex
	networks int
	shared   atomic.Bool
}

func countNetworks(change int) {
	process.Lock()
	defer process.Unlock()
	process.networks += change
	process.shared.Store(process.networks >= max(runtime.GOMAXPROCS(0), 2))
}

// doorway is an epoll descriptor that Go's poller watches in place of the sockets.
type doorway struct {
	file    *os.File
	raw     syscall.RawConn
	fd      int
	watched int // how many of the sockets it has
	// look is made once, and leaves what it found in ready.
	look  func(uintptr) bool
	ready socketSet
}

func (p *parker) openDoorway() (*doorway, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	err = unix.SetNonblock(fd, true)
	d := &doorway{file: os.NewFile(uintptr(fd), "epoll"), fd: fd}
	if err == nil {
		d.raw, err = d.file.SyscallConn()
	}
	if err != nil {
		return nil, errors.Join(err, d.file.Close())
	}
	d.look = func(uintptr) bool {
		d.ready = pollNow(p.listener.polled)
		return d.ready != 0 || p.takeWake()
	}
	return d, nil
}

// sleepShared is sleep that leaves the processor to other goroutines.
func (p *parker) sleepShared(ctx context.Context, deadline time.Duration) (_ socketSet, err error) {
	l := &p.listener
	d := l.doorway.Load()
	if d == nil {
		d, err = p.openDoorway()
		if err != nil {
			return 0, err
		}
		l.doorway.Store(d)
	}
	for ; d.watched < len(l.polled); d.watched++ {
		err := unix.EpollCtl(d.fd, unix.EPOLL_CTL_ADD, int(l.polled[d.watched].Fd), &unix.EpollEvent{Events: unix.EPOLLIN})
		if err != nil && !errors.Is(err, unix.EEXIST) {
			return 0, err
		}
	}
	l.contexts.watch(ctx, p)
	var until time.Time
	if deadline != host.Forever {
		until = p.network.start.Add(deadline)
	}
	if err := d.file.SetReadDeadline(until); err != nil {
		return 0, err
	}
	d.ready = 0
	l.inDoorway.Store(true)
	err = d.raw.Read(d.look)
	l.inDoorway.Store(false)
	p.takeWake()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = nil
	}
	return d.ready, err
}

// sleepIdle spares the runtime's watch over a long system call, which is half of what an idle peer would cost.
func (p *parker) sleepIdle(ctx context.Context, deadline time.Duration) (socketSet, error) {
	const timerError = 2 * time.Millisecond // of Go's poller
	early := deadline
	if deadline != host.Forever {
		early -= timerError
	}
	ready, err := p.sleepShared(ctx, early)
	// Sockets left in the doorway would wake the poller for every datagram.
	l := &p.listener
	for d := l.doorway.Load(); d != nil && d.watched > 0; d.watched-- {
		err = errors.Join(err, unix.EpollCtl(d.fd, unix.EPOLL_CTL_DEL, int(l.polled[d.watched-1].Fd), nil))
	}
	return ready, err
}

// rewatchSockets has each doorway add the sockets again. It needs inUse locked for writing.
func (n *Network) rewatchSockets() {
	n.parkersMu.Lock()
	defer n.parkersMu.Unlock()
	for _, p := range n.parkers {
		d := p.listener.doorway.Load()
		if d != nil {
			d.watched = 0
		}
	}
}

func (l *listener) interruptShared() {
	if l.inDoorway.CompareAndSwap(true, false) {
		// This fails only once the network is closed, and then nobody sleeps.
		_ = l.doorway.Load().file.SetReadDeadline(time.Unix(1, 0))
	}
}
