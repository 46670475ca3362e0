//go:build !plainsockets

package sockets_test

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// descriptor finds the unicast socket among this process's own.
func (e *endpoint) descriptor() int {
	e.t.Helper()
	for fd := range 1024 {
		name, _ := unix.Getsockname(fd)
		if addr, ok := name.(*unix.SockaddrInet4); ok && addr.Port == int(e.Addr().Port()) {
			return fd
		}
	}
	e.t.Fatal("no socket has the port")
	return -1
}

func TestBundlesGoSinglyWhenTheKernelRefusesToSegment(t *testing.T) {
	a, b := pair(t)
	// Linux does not segment without checksums.
	if err := unix.SetsockoptInt(a.descriptor(), unix.SOL_SOCKET, unix.SO_NO_CHECK, 1); err != nil {
		t.Fatal(err)
	}
	checkBundles(t, a, b)
	if strings.Count(a.log.String(), "offload is off") != 1 {
		t.Errorf("want one notice, got %q", &a.log)
	}
}

func TestABadDestinationLeavesSegmentationOn(t *testing.T) {
	a, b := pair(t)
	a.Send(netip.AddrPortFrom(b.Addr().Addr(), 0), make([]byte, 100), 10)
	checkBundles(t, a, b)
	log := a.log.String()
	if strings.Contains(log, "offload") || !strings.Contains(log, "cannot send") {
		t.Errorf("got %q", log)
	}
}

func TestTheKernelDropsWhatAPeerDidNotAskFor(t *testing.T) {
	config := loopback(t)
	a := open(t, config)
	b := open(t, config)
	a.join(1)
	b.join(2)
	a.announce(1)
	b.announce(2)
	a.Send(netip.AddrPortFrom(config.Addr, config.GroupPort), a.numbered(3), 12)
	// A listening Park returns at once while the kernel holds a datagram for it.
	for _, e := range []*endpoint{a, b} {
		parks := e.parkFor(20*time.Millisecond, listening)
		if parks > 10 {
			t.Errorf("Park returned %d times", parks)
		}
		e.Receive(func(datagram []byte) { t.Errorf("received %x", datagram) })
	}
}

func TestASocketQueuesAsMuchAsItSays(t *testing.T) {
	for _, size := range []int{548, 1472, 8192} {
		a, b := pair(t)
		count := b.ReceiveBuffer() / size
		for range count {
			a.Send(b.Addr(), make([]byte, size), size)
		}
		b.receive(count)
	}
}
