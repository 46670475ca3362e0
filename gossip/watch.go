package gossip

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"time"
)

// The first byte of a connection to the gossip port says what it is for.
const (
	forMemberlist = 'M'
	// forWatch is followed by a sealed challenge. The reply is the identity, in clear as in
	// a beacon so that a peer of any domain can give it, and then a seal over both.
	// Nothing more is sent: a process that dies with unread bytes would reset the connection.
	forWatch = 'W'
)

const (
	challengeSize    = 16
	handshakeTimeout = 5 * time.Second
	maxInbound       = 4096
	firstRedial      = 2 * time.Millisecond
	slowestRedial    = time.Second
)

// Watch asks for a Gone event should the peer end, and holds a connection to it for that.
// A peer that ends before the connection is made is only Suspected.
func (n *Node) Watch(id uint64, data netip.AddrPort) {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	if n.watches[id] != nil || id == n.id || n.ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithCancel(n.ctx)
	n.watches[id] = cancel
	n.tasks.Go(func() {
		if addr, ok := n.locate(ctx, id, data.Addr()); ok && n.awaitEnd(ctx, id, addr) {
			n.reportGone(ctx, id)
		}
	})
}

// Unwatch undoes Watch.
func (n *Node) Unwatch(id uint64) {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	if cancel := n.watches[id]; cancel != nil {
		cancel()
		delete(n.watches, id)
	}
}

// locate waits for a peer's gossip address. If it is slow to come, the peer's host is asked.
func (n *Node) locate(ctx context.Context, id uint64, host netip.Addr) (netip.AddrPort, bool) {
	asked := false
	for pause := firstRedial; ; pause = min(2*pause, slowestRedial) {
		n.mu.Lock()
		p := n.peers[id]
		n.mu.Unlock()
		if p != nil {
			return p.gossip, true
		}
		if pause > loopbackLook && !asked {
			asked = true
			n.greet(ctx, n.helloPacket(hello, 0), n.Config().greetingAddrs([]netip.Addr{host}, 0, true))
		} else if !sleep(ctx, pause) {
			return netip.AddrPort{}, false
		}
	}
}

// awaitEnd returns true on proof that the peer has ended, and false when ctx ends.
// A firewall can refuse and reset connections, but only the peer's own end closes one in order.
func (n *Node) awaitEnd(ctx context.Context, id uint64, addr netip.AddrPort) bool {
	closedByPeer := false
	for pause := firstRedial; ; pause = min(2*pause, slowestRedial) {
		// A SYN that meets a closing listener can be dropped, so the first tries are short.
		conn, reached, err := n.identify(ctx, addr, id, 30*time.Millisecond+4*pause)
		switch {
		case err != nil:
			if closedByPeer && errors.Is(err, errRefused) {
				return true
			}
		case reached != id:
			discard(conn)
			if closedByPeer {
				return true
			}
		default:
			n.setHeld(id, true)
			_, err := conn.Read(make([]byte, 1))
			discard(conn)
			n.setHeld(id, false)
			closedByPeer, pause = errors.Is(err, io.EOF), firstRedial/2
		}
		if !sleep(ctx, pause) {
			return false
		}
	}
}

// identify connects to addr and learns who is there; want has to prove it. It waits for
// the reply without a limit, since a stopped process gives it when it runs again.
func (n *Node) identify(ctx context.Context, addr netip.AddrPort, want uint64, dialTimeout time.Duration) (net.Conn, uint64, error) {
	raw, err := dial(ctx, n.site().cfg, addr, dialTimeout)
	if err != nil {
		return nil, 0, err
	}
	conn := newStream(ctx, raw)
	challenge := make([]byte, challengeSize)
	_, _ = rand.Read(challenge) // never fails
	id := make([]byte, 8)
	if _, err = conn.Write(n.keys.watch.Seal([]byte{forWatch}, nil, challenge, nil)); err == nil {
		_, err = io.ReadFull(conn, id)
	}
	if err == nil && binary.BigEndian.Uint64(id) == want {
		_, err = n.readSealed(conn, 0, append(challenge, id...))
	}
	if err != nil {
		discard(conn)
		return nil, 0, err
	}
	return conn, binary.BigEndian.Uint64(id), nil
}

func (n *Node) readSealed(conn net.Conn, size int, boundTo []byte) ([]byte, error) {
	sealed := make([]byte, size+n.keys.watch.Overhead())
	if _, err := io.ReadFull(conn, sealed); err != nil {
		return nil, err
	}
	return n.keys.watch.Open(nil, nil, sealed, boundTo)
}

func (n *Node) setHeld(id uint64, held bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if p := n.peers[id]; p != nil {
		p.held = held
	}
}

func (n *Node) reportGone(ctx context.Context, id uint64) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if ctx.Err() == nil {
		n.emit(Event{Kind: Gone, ID: id})
	}
	if p := n.peers[id]; p != nil {
		n.setState(p, ended)
	}
}

func (n *Node) accept(s *site) {
	slots := make(chan struct{}, maxInbound)
	for {
		conn, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) || s.ctx.Err() != nil {
			return
		}
		if err != nil {
			n.log.Debug("accepting a gossip connection", "error", err)
			sleep(n.ctx, tick)
			continue
		}
		select {
		case slots <- struct{}{}:
			n.tasks.Go(func() {
				n.serve(newStream(n.ctx, conn))
				<-slots
			})
		default:
			discard(conn)
		}
	}
}

func (n *Node) serve(conn net.Conn) {
	var purpose [1]byte
	if conn.SetDeadline(time.Now().Add(handshakeTimeout)) == nil {
		_, _ = conn.Read(purpose[:]) // a failure leaves no purpose
	}
	switch purpose[0] {
	case forMemberlist:
		select {
		case n.site().carrier.streams <- conn:
			return
		case <-n.ctx.Done():
		}
	case forWatch:
		n.beWatched(conn)
	}
	discard(conn)
}

// beWatched proves our identity and then holds on until the watcher or this node ends.
func (n *Node) beWatched(conn net.Conn) {
	challenge, err := n.readSealed(conn, challengeSize, nil)
	id := binary.BigEndian.AppendUint64(nil, n.id)
	if err != nil {
		_, _ = conn.Write(id) // the caller may be looking for the peer that had this port before
		return
	}
	reply := append(id, n.keys.watch.Seal(nil, nil, nil, append(challenge, id...))...)
	if conn.SetDeadline(time.Time{}) != nil {
		return
	}
	if _, err := conn.Write(reply); err == nil {
		_, _ = conn.Read(reply)
	}
}

func (n *Node) resetWatches() {}
