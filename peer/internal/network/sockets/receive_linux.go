//go:build !plainsockets

package sockets

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const (
	// batchLength is how many datagrams or bundles one read takes. Each has its own
	// 64 KiB, of which only the pages that were ever filled take up memory.
	batchLength = wire.MostOverlapped
	// One Receive goes round the sockets at most maxRounds times, and stops once it has read maxReceived bytes. The link takes
	// what is missing after that for lost. So the rounds must cover a datagram or two from each member of the largest execution.
	maxRounds   = 32
	maxReceived = 4 << 20
)

// receiver holds the arguments of recvmmsg, so that none is allocated.
// ipv4.PacketConn.ReadBatch allocates for every datagram and needs Go's poller.
type receiver struct {
	polled   []unix.PollFd
	buffers  *[batchLength][maxDatagram]byte
	payloads [batchLength]unix.Iovec
	segments [batchLength]struct {
		header unix.Cmsghdr
		size   int32
	}
	messages [batchLength]struct {
		header unix.Msghdr
		length uint32
	}
	bundles [batchLength]wire.Bundle
	// handleBulk is nil until HandleBulk.
	handleBulk func([]wire.Bundle)
}

func (r *receiver) init() {
	r.buffers = new([batchLength][maxDatagram]byte)
	for i := range r.messages {
		r.payloads[i] = unix.Iovec{Base: unsafe.SliceData(r.buffers[i][:]), Len: maxDatagram}
		header := &r.messages[i].header
		*header = unix.Msghdr{Iov: &r.payloads[i], Iovlen: 1, Control: (*byte)(unsafe.Pointer(&r.segments[i]))}
		header.SetControllen(unix.CmsgSpace(4))
	}
}

// Receive hands the waiting datagrams, up to a bound, to handle. Sockets take
// turns, so a busy one does not hold the others back.
func (n *Network) Receive(handle func(datagram []byte)) {
	ready := socketSet(n.driver.ready.Swap(0))
	if ready == ringsReady {
		return // The last Park has polled the sockets, if that was due.
	}
	bytesRead := 0
	for range maxRounds {
		fromPark := ready != 0
		if !fromPark {
			ready = n.pollForReceive()
		}

		longest := 0
		for i, s := range *n.driver.polled.Load() {
			if ready&socketAt(i) != 0 {
				count, bytes := n.receiveBatch(s.Fd, handle)
				bytesRead += bytes
				longest = max(longest, count)
			}
		}

		// Another round is needed if a socket may hold more, or if what the last Park found was out of date.
		mayHoldMore := longest == batchLength && bytesRead < maxReceived
		wasStale := fromPark && longest == 0
		if !mayHoldMore && !wasStale {
			return
		}
		ready = 0
	}
}

func (n *Network) pollForReceive() socketSet {
	if !n.acquire() {
		return 0
	}
	defer n.release()
	r := &n.driver.receiver
	r.polled = append(r.polled[:0], *n.driver.polled.Load()...)
	return pollNow(r.polled)
}

// receiveBatch reads a socket once and returns how much of the batch that filled, and with how many bytes.
func (n *Network) receiveBatch(fd int32, handle func(datagram []byte)) (filled, bytes int) {
	rings := n.driver.rings.Load()
	if rings != nil && fd == rings.bell {
		rings.ClearBell()
		return 1, 0
	}
	if !n.acquire() {
		return 0, 0
	}
	r := &n.driver.receiver
	count, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG,
		uintptr(fd), uintptr(unsafe.Pointer(&r.messages)), batchLength, unix.MSG_DONTWAIT, 0, 0)
	n.release()
	if errno != 0 {
		if errno != unix.EAGAIN && errno != unix.EINTR {
			n.warnOnce("cannot receive", errno)
		}
		return 0, 0
	}

	n.driver.received.Add(uint64(count))
	bundles, bytes := r.bundlesRead(int(count))
	if bytes >= wire.SmallestBulk && r.handleBulk != nil && n.HasFreeCore() {
		r.handleBulk(bundles)
		return len(bundles), bytes
	}
	for _, bundle := range bundles {
		for datagram := range bundle.Datagrams() {
			handle(datagram)
		}
	}
	return len(bundles), bytes
}

// bundlesRead returns what a read brought, and readies its messages for the next.
func (r *receiver) bundlesRead(count int) (bundles []wire.Bundle, bytes int) {
	for i := range count {
		message := &r.messages[i]
		size := maxDatagram
		// UDP_GRO is the only control message that the sockets ask for.
		if message.header.Controllen != 0 && r.segments[i].size > 0 {
			size = int(r.segments[i].size)
		}
		message.header.SetControllen(unix.CmsgSpace(4))
		r.bundles[i] = wire.Bundle{Bytes: r.buffers[i][:message.length], Size: size}
		bytes += int(message.length)
	}
	return r.bundles[:count], bytes
}

// HandleBulk has Receive give each read of wire.SmallestBulk bytes or more to handle instead, as long as a core is free.
func (n *Network) HandleBulk(handle func([]wire.Bundle)) { n.driver.receiver.handleBulk = handle }
