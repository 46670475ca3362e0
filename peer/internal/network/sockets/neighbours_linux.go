package sockets

import (
	"net/netip"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Linux charges a datagram to its socket while it waits for ARP, which for a dead host takes seconds.
// A few dead hosts would thus fill the send buffer, and nothing could be sent to anybody.
const (
	// The buffer is looked at whenever 1/checkShare of it may have been added.
	checkShare = 16
	// Once 1/backlogShare of it is in use, no more is queued for a neighbour that does not answer ARP.
	backlogShare = 8
	// Only a datagram makes the kernel ask for a neighbour again, so one is sent this often,
	// unless half of the buffer is in use.
	retryInterval = time.Second
	// datagramCharge is about what the kernel charges for a datagram, beyond twice its size.
	datagramCharge = 768
)

// neighbourGuard keeps datagrams for dead hosts from filling the send buffer.
type neighbourGuard struct {
	// allowance is what may be sent before the buffer is looked at again.
	allowance int
	// lastSent is when each unresolved neighbour was last sent a datagram, during this backlog.
	lastSent map[netip.Addr]time.Duration
}

// admit returns as much of a bundle as may be sent on the socket fd.
func (g *neighbourGuard) admit(n *Network, fd uintptr, to netip.Addr, bundle []byte, size int) []byte {
	g.allowance -= 2*len(bundle) + (len(bundle)/size+1)*datagramCharge
	if g.allowance > 0 || to.IsMulticast() {
		return bundle
	}

	used, capacity, err := sendBufferUse(fd)
	if err != nil {
		return bundle // The send will report what is wrong with the socket.
	}
	if used < capacity/backlogShare {
		g.allowance = capacity / checkShare
		clear(g.lastSent)
		return bundle
	}

	g.allowance = 0
	if !unresolved(fd, n.config.Interface.Name, to) {
		return bundle
	}

	now := n.Now()
	last, wasSent := g.lastSent[to]
	sentLately := wasSent && now-last < retryInterval
	if sentLately || used >= capacity/2 {
		return nil
	}
	if g.lastSent == nil {
		g.lastSent = map[netip.Addr]time.Duration{}
	}
	g.lastSent[to] = now
	return bundle[:min(size, len(bundle))]
}

func sendBufferUse(fd uintptr) (used, capacity int, err error) {
	used, err = unix.IoctlGetInt(int(fd), unix.SIOCOUTQ)
	if err != nil {
		return 0, 0, err
	}
	capacity, err = unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_SNDBUF)
	return used, capacity, err
}

// arpRequest is the kernel's struct arpreq.
type arpRequest struct {
	protocol unix.RawSockaddrInet4
	hardware unix.RawSockaddr
	flags    int32
	netmask  unix.RawSockaddr
	adapter  [unix.IFNAMSIZ]byte
}

// unresolved reports whether the kernel has asked for a neighbour's hardware address and has no answer.
// A host behind a router has no entry, and neither has one that was never sent anything.
func unresolved(fd uintptr, adapter string, neighbour netip.Addr) bool {
	const complete = 0x02 // ATF_COM
	request := arpRequest{protocol: unix.RawSockaddrInet4{Family: unix.AF_INET, Addr: neighbour.As4()}}
	copy(request.adapter[:unix.IFNAMSIZ-1], adapter)
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, fd, unix.SIOCGARP, uintptr(unsafe.Pointer(&request)))
	return errno == 0 && request.flags&complete == 0
}
