package gossip

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"golang.org/x/net/ipv4"
)

const (
	maxPacket = 2048
	// maxDrain bounds the packets that are read in one go.
	maxDrain = 2048
	// Waking a process costs far more than a beacon does. So an inbox that gets batchThreshold packets
	// within twice batchDelay lets the next ones queue for batchDelay, and reads them as a batch.
	batchThreshold = 6
	batchDelay     = 40 * time.Millisecond
)

// inbox reads one UDP socket, and hands each packet to a function that must not keep it.
type inbox struct {
	// mayBatch is set only where nobody else uses conn, because batching replaces it.
	mayBatch bool
	handle   func(packet []byte, source netip.AddrPort)
	buffer   []byte
	done     chan struct{} // closed when run has returned
	// mayAnswerLate reports whether a batch may queue for longer than a look lasts. It is set together with mayBatch.
	mayAnswerLate func() bool
	// hurried cuts the present or the next pause of a batch short.
	hurried chan struct{}

	mu sync.Mutex
	// conn is changed only by run, and only with mayBatch.
	conn   *net.UDPConn
	closed bool
	// drained is closed after the next drain. It is nil while nobody waits for one.
	drained chan struct{}
}

func newInbox(conn *net.UDPConn, handle func(packet []byte, source netip.AddrPort)) *inbox {
	return &inbox{conn: conn, handle: handle, buffer: make([]byte, maxPacket), done: make(chan struct{}), hurried: make(chan struct{}, 1)}
}

// hurry has the packets that are queued for a batch read now.
func (in *inbox) hurry() {
	select {
	case in.hurried <- struct{}{}:
	default:
	}
}

// run reads until the socket is closed.
func (in *inbox) run() {
	defer close(in.done)
	since := time.Now()
	packets := 0
	for {
		err := in.readOne()
		if time.Since(since) > 2*batchDelay {
			since = time.Now()
			packets = 0
		}
		packets++
		switch {
		case err == nil && in.mayBatch && packets >= batchThreshold:
			since = time.Now()
			packets = 0
			in.readInBatches()
		case errors.Is(err, os.ErrDeadlineExceeded):
			in.drain()
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(time.Millisecond)
		}
	}
}

func (in *inbox) readOne() error {
	size, source, err := in.conn.ReadFromUDPAddrPort(in.buffer)
	if err == nil {
		in.handle(in.buffer[:size], source)
	}
	return err
}

// catchUp returns once the packets that are waiting now have been handled.
func (in *inbox) catchUp(ctx context.Context) {
	in.hurry()
	in.mu.Lock()
	if in.drained == nil {
		in.drained = make(chan struct{})
		in.setDeadline(time.Now()) // This makes run drain the socket.
	}
	drained := in.drained
	in.mu.Unlock()
	select {
	case <-drained:
	case <-in.done:
	case <-ctx.Done():
	}
}

func (in *inbox) drain() {
	in.mu.Lock()
	drained := in.drained
	in.drained = nil
	in.mu.Unlock()

	// One timeout may only mean that this thread was descheduled before the read.
	timeouts := 0
	for reads := 0; reads < maxDrain && timeouts < 2; reads++ {
		in.setDeadline(time.Now().Add(500 * time.Microsecond))
		err := in.readOne()
		if err != nil {
			timeouts++
		}
	}
	if drained != nil {
		close(drained)
	}

	in.mu.Lock()
	defer in.mu.Unlock()
	if in.drained == nil {
		in.setDeadline(time.Time{})
	} else {
		in.setDeadline(time.Now()) // Somebody has asked for another drain meanwhile.
	}
}

func (in *inbox) setDeadline(deadline time.Time) {
	_ = in.conn.SetReadDeadline(deadline) // It fails only once the socket is closed.
}

// configure lets set change the options of the socket.
func (in *inbox) configure(set func(*ipv4.PacketConn)) {
	in.mu.Lock()
	defer in.mu.Unlock()
	set(ipv4.NewPacketConn(in.conn))
}

func (in *inbox) close() error {
	in.hurry()
	in.mu.Lock()
	defer in.mu.Unlock()
	in.closed = true
	return in.conn.Close()
}
