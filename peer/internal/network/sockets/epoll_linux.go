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

// process counts the open Networks. A goroutine that spins, or sleeps in ppoll, keeps one of Go's processors until
// the runtime takes it away, which is slow. Peers that would keep all the processors wait in Go's poller instead.
var process struct {
	sync.Mutex
	networks           int
	needsAllProcessors atomic.Bool
}

func countNetworks(change int) {
	process.Lock()
	defer process.Unlock()
	process.networks += change
	process.needsAllProcessors.Store(process.networks >= max(runtime.GOMAXPROCS(0), 2))
}

// epollSet is an epoll descriptor that holds the sockets. Go's poller watches it in their place.
type epollSet struct {
	file *os.File
	raw  syscall.RawConn
	fd   int
	// watched is how many of the sockets have been added.
	watched int

	// check is the function for raw.Read, which is made once to save an allocation. It reports whether
	// the sleep is over. Its signature has no room for the readable sockets, so it leaves those in ready.
	check func(uintptr) bool
	ready socketSet
}

// epollSet returns the Parker's epollSet, and makes it if there is none yet.
func (p *parker) epollSet() (*epollSet, error) {
	existing := p.listener.epoll.Load()
	if existing != nil {
		return existing, nil
	}

	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	// Go's poller takes only a descriptor that is non-blocking when the file is made.
	err = unix.SetNonblock(fd, true)
	e := &epollSet{file: os.NewFile(uintptr(fd), "epoll"), fd: fd}
	if err == nil {
		e.raw, err = e.file.SyscallConn()
	}
	if err != nil {
		return nil, errors.Join(err, e.file.Close())
	}

	e.check = func(uintptr) bool {
		e.ready = pollNow(p.listener.polled)
		if e.ready != 0 {
			return true
		}
		return p.takeWake()
	}
	p.listener.epoll.Store(e)
	return e, nil
}

// watch adds those of the sockets that are new.
func (e *epollSet) watch(sockets []unix.PollFd) error {
	for e.watched < len(sockets) {
		err := unix.EpollCtl(e.fd, unix.EPOLL_CTL_ADD, int(sockets[e.watched].Fd), &unix.EpollEvent{Events: unix.EPOLLIN})
		if err != nil && !errors.Is(err, unix.EEXIST) {
			return err
		}
		e.watched++
	}
	return nil
}

func (e *epollSet) unwatch(sockets []unix.PollFd) (failure error) {
	for _, socket := range sockets[:e.watched] {
		err := unix.EpollCtl(e.fd, unix.EPOLL_CTL_DEL, int(socket.Fd), nil)
		failure = errors.Join(failure, err)
	}
	e.watched = 0
	return failure
}

// interrupt ends a sleep by setting a deadline that has passed.
func (e *epollSet) interrupt() {
	// This fails only once the network is closed, and then nobody sleeps.
	_ = e.file.SetReadDeadline(time.Unix(1, 0))
}

// sleepInGoPoller waits for a datagram, a Wake or the deadline, and leaves the processor to other goroutines.
func (p *parker) sleepInGoPoller(ctx context.Context, deadline time.Duration) (socketSet, error) {
	l := &p.listener
	epoll, err := p.epollSet()
	if err != nil {
		return 0, err
	}
	err = epoll.watch(l.polled)
	if err != nil {
		return 0, err
	}
	l.contexts.watch(ctx, p)

	var until time.Time
	if deadline != host.Forever {
		until = p.network.start.Add(deadline)
	}
	err = epoll.file.SetReadDeadline(until)
	if err != nil {
		return 0, err
	}

	epoll.ready = 0
	l.inGoPoller.Store(true)
	err = epoll.raw.Read(epoll.check)
	l.inGoPoller.Store(false)
	p.takeWake()

	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = nil
	}
	return epoll.ready, err
}

// sleepIdle is a single sleep in Go's poller. During a long ppoll, the runtime would keep
// watch over the system call, and that would be half of what an idle peer costs.
func (p *parker) sleepIdle(ctx context.Context, deadline time.Duration) (socketSet, error) {
	// Go's poller may wake this much too late.
	const timerError = 2 * time.Millisecond
	if deadline != host.Forever {
		deadline -= timerError
	}
	ready, err := p.sleepInGoPoller(ctx, deadline)

	epoll := p.listener.epoll.Load()
	if epoll == nil {
		return ready, err
	}
	// Sockets left in the set would wake the poller for every datagram.
	unwatchErr := epoll.unwatch(p.listener.polled)
	return ready, errors.Join(err, unwatchErr)
}

// rewatchSockets has each epollSet add the sockets again. It needs inUse locked for writing.
func (n *Network) rewatchSockets() {
	n.parkersMu.Lock()
	defer n.parkersMu.Unlock()
	for _, p := range n.parkers {
		epoll := p.listener.epoll.Load()
		if epoll != nil {
			epoll.watched = 0
		}
	}
}
