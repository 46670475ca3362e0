//go:build !plainsockets

package sockets

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/meshrti/meshrti/peer/host"
)

const (
	// longestSleep keeps a timeout within 32 bits of seconds.
	longestSleep = 24 * time.Hour
	// blindWait is how long Park waits without its sockets when it cannot poll them.
	blindWait = time.Millisecond
	// A listener whose sleeps last idleSleep on average is idle.
	idleSleep = 30 * time.Millisecond
)

// listener is the part of a Parker that waits in ppoll.
type listener struct {
	polled    []unix.PollFd
	spinning  spinAccount
	contexts  contextWatch
	meanSleep time.Duration
	// receivedAtNap is how many datagrams had been received at the last nap.
	receivedAtNap uint64

	asleep  atomic.Bool
	bellMu  sync.Mutex
	hasBell bool
	bell    int // an eventfd that ends the sleep, made for the first one

	inDoorway atomic.Bool
	doorway   atomic.Pointer[doorway]
}

func (p *parker) listen(ctx context.Context, deadline time.Duration) {
	n := p.network
	if !n.acquire() {
		return
	}
	if n.moving.Load() {
		n.release()
		return
	}
	ready, err := p.poll(ctx, deadline)
	n.release()
	if ready != 0 {
		n.driver.ready.Or(uint64(ready))
	}
	if err != nil {
		n.warnOnce("cannot wait for datagrams", err)
		p.wait(ctx, min(deadline, n.Now()+blindWait))
	}
}

// poll spins if that has paid lately, and then sleeps.
func (p *parker) poll(ctx context.Context, deadline time.Duration) (socketSet, error) {
	n := p.network
	l := &p.listener
	l.polled = append(l.polled[:0], *n.driver.polled.Load()...)
	start := n.Now()
	if deadline <= start {
		return 0, nil
	}
	if process.shared.Load() {
		return p.sleepShared(ctx, deadline)
	}
	nap := n.napTime(start)
	if nap > 0 {
		return p.sleepPacked(ctx, start+nap, deadline)
	}
	l.spinning.crowd = time.Duration(max(n.partners.Load()-1, 0))
	if received := n.driver.received.Load(); l.spinning.allows(received) {
		if ready := pollNow(l.polled); ready != 0 {
			return ready, nil // it was there already, which says nothing about spinning
		}
		ready, woken := p.spin(start+spinTime, deadline)
		l.spinning.charge(n.Now()-start, ready != 0, received)
		if ready != 0 || woken {
			return ready, nil
		}
	}
	sleep := p.sleep
	if l.meanSleep >= idleSleep && deadline-start >= idleSleep {
		sleep = p.sleepIdle
	}
	ready, err := sleep(ctx, deadline)
	l.meanSleep += (min(n.Now()-start, 8*idleSleep) - l.meanSleep) / 8
	return ready, err
}

// sleepPacked is for a crowd on a machine with few processors, where waking costs more than the
// work that follows. While datagrams keep coming, it lets them queue for a nap and reads them together.
func (p *parker) sleepPacked(ctx context.Context, napEnd, deadline time.Duration) (socketSet, error) {
	l := &p.listener
	received := p.network.driver.received.Load()
	if ready := pollNow(l.polled); ready != 0 {
		return ready, nil
	}
	if received == l.receivedAtNap {
		return p.sleepIdle(ctx, deadline)
	}
	l.receivedAtNap = received
	p.wait(ctx, min(deadline, napEnd))
	return 0, nil
}

// spin polls until a datagram, a Wake or the deadline. It gives up once it has tried often, and enough has passed.
func (p *parker) spin(enough, deadline time.Duration) (ready socketSet, woken bool) {
	for tries := 0; ready == 0 && !woken; tries++ {
		if now := p.network.Now(); now >= deadline || now >= enough && tries >= leastTries {
			break
		}
		// On a crowded machine the peer that is awaited may need this very core.
		_, _ = unix.RawSyscallNoError(unix.SYS_SCHED_YIELD, 0, 0, 0)
		ready, woken = pollNow(p.listener.polled), p.takeWake()
	}
	return ready, woken
}

func (p *parker) sleep(ctx context.Context, deadline time.Duration) (socketSet, error) {
	l := &p.listener
	if err := l.makeBell(); err != nil {
		return 0, err
	}
	l.contexts.watch(ctx, p)
	var timeout *unix.Timespec
	if deadline != host.Forever {
		left := unix.NsecToTimespec(int64(min(max(deadline-p.network.Now(), 0), longestSleep)))
		timeout = &left
	}
	bell := len(l.polled)
	l.polled = append(l.polled, unix.PollFd{Fd: int32(l.bell), Events: unix.POLLIN})

	// Set before the last look for a Wake, so that one which comes later rings the bell.
	l.asleep.Store(true)
	if p.takeWake() {
		l.asleep.Store(false)
		return 0, nil
	}
	_, err := unix.Ppoll(l.polled, timeout, nil)
	l.asleep.Store(false)
	p.takeWake()
	if err == unix.EINTR {
		return 0, nil
	}
	if l.polled[bell].Revents != 0 {
		var rings [8]byte
		_, err = unix.Read(l.bell, rings[:])
	}
	return readable(l.polled[:bell]), err
}

func (l *listener) makeBell() (err error) {
	if l.hasBell {
		return nil
	}
	l.bellMu.Lock()
	defer l.bellMu.Unlock()
	l.bell, err = unix.Eventfd(0, unix.EFD_CLOEXEC|unix.EFD_NONBLOCK)
	l.hasBell = err == nil
	return err
}

// interrupt ends the sleep, if there is one.
func (l *listener) interrupt() {
	l.interruptShared()
	if !l.asleep.CompareAndSwap(true, false) {
		return
	}
	l.bellMu.Lock()
	defer l.bellMu.Unlock()
	if l.hasBell {
		ring := uint64(1)
		// This fails only when the count would overflow, and then the bell rings already.
		_, _ = unix.Write(l.bell, (*[8]byte)(unsafe.Pointer(&ring))[:])
	}
}

func (l *listener) close() (err error) {
	l.contexts.stop()
	if d := l.doorway.Load(); d != nil {
		err = d.file.Close()
	}
	l.bellMu.Lock()
	defer l.bellMu.Unlock()
	if !l.hasBell {
		return err
	}
	l.hasBell = false
	return errors.Join(err, unix.Close(l.bell))
}

// contextWatch has the last few contexts wake a Parker when they end. Keeping them
// saves an allocation per Park, for the price of an early return when an old one ends.
type contextWatch struct {
	watched [4]struct {
		done <-chan struct{}
		stop func() bool
	}
	oldest int
}

func (c *contextWatch) watch(ctx context.Context, p *parker) {
	done := ctx.Done()
	if done == nil {
		return
	}
	for _, w := range c.watched {
		if w.done == done {
			return
		}
	}
	w := &c.watched[c.oldest]
	c.oldest = (c.oldest + 1) % len(c.watched)
	if w.stop != nil {
		w.stop()
	}
	w.done, w.stop = done, context.AfterFunc(ctx, p.Wake)
}

func (c *contextWatch) stop() {
	for _, w := range c.watched {
		if w.stop != nil {
			w.stop()
		}
	}
}
