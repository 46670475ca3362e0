package gossip

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"net/netip"
	"slices"
	"time"
)

// A watch connection starts with a call from the dialler and a reply from the listener:
//
//	call:  'W', then sealed: challenge(16) dialler(8) wanted listener(8) dialler's own address(6)
//	reply: listener(8), then sealed and bound to the call: challenge(16) direct(1)
//
// A listener that cannot open the call, or is not the one wanted, gives only its identity.
const (
	challengeSize = 16
	identitySize  = 8
	callSize      = challengeSize + 2*identitySize + addrSize
	replySize     = challengeSize + 1

	// These are offsets in the opened call and reply.
	diallerAt     = challengeSize
	wantedAt      = diallerAt + identitySize
	diallerAddrAt = wantedAt + identitySize
	directAt      = challengeSize
)

var errOtherPeer = errors.New("another peer has the address")

// dialWatch makes and registers a watch connection. It waits for the reply without a limit,
// since a stopped process replies when it runs again.
func (n *Node) dialWatch(ctx context.Context, id uint64, addr netip.AddrPort, dialTimeout time.Duration) (*watchConn, error) {
	here := n.here()
	// Keep-alive clears the connection away should the host vanish before it replies.
	dialer := net.Dialer{
		LocalAddr: &net.TCPAddr{IP: here.Addr.AsSlice()},
		Control:   confineToOwnPort(here.Adapter),
		Timeout:   dialTimeout,
	}
	began := time.Now()
	rewatches := n.rewatchesOf(id)
	raw, err := dialer.DialContext(ctx, "tcp4", addr.String())
	if err != nil {
		return nil, err
	}

	conn := newWatchConn(n, raw.(*net.TCPConn))
	conn.peer = id
	conn.dialled = true
	conn.roundTrip = leastRoundTrip(conn.tcp, time.Since(began))
	conn.from = here
	conn.to = addr
	conn.rewatches = rewatches

	stop := context.AfterFunc(ctx, func() { discard(raw) })
	err = n.call(conn)
	isStillOpen := stop()
	if !isStillOpen {
		err = ctx.Err()
	}
	if err == nil {
		err = n.register(conn, nil)
	}
	if err != nil {
		discard(raw) // The listener draws no conclusion from that.
		return nil, err
	}
	if addr.Addr() == here.Addr {
		n.lookForMark(id) // Its absence proves an end only once it has been seen.
	}
	return conn, nil
}

// call does the dialler's part of the handshake.
func (n *Node) call(conn *watchConn) error {
	call := newChallenge()
	call = binary.BigEndian.AppendUint64(call, n.id)
	call = binary.BigEndian.AppendUint64(call, conn.peer)
	call = appendAddr(call, tcpAddr(conn.tcp.LocalAddr()))
	sealed := n.keys.watch.Seal([]byte{forWatch}, nil, call, nil)
	size, err := conn.tcp.Write(sealed)
	if err != nil {
		return err
	}
	conn.written = int64(size)

	reached, err := readIdentity(conn.tcp)
	if err != nil {
		return err
	}
	if reached != conn.peer {
		return errOtherPeer
	}
	reply, err := n.readSealed(conn.tcp, replySize, call)
	if err != nil {
		return err
	}
	conn.direct = reply[directAt] == 1 && endsInKernel(conn.tcp, conn.from)
	conn.out, conn.in, err = n.frameCiphers(call, reply)
	return err
}

// acceptWatch does the listener's part of the handshake, and then serves the connection to its end.
func (n *Node) acceptWatch(tcp *net.TCPConn) {
	stop := context.AfterFunc(n.ctx, func() { discard(tcp) })
	call, err := n.readSealed(tcp, callSize, nil)
	stop()
	isForUs := err == nil && binary.BigEndian.Uint64(call[wantedAt:]) == n.id
	if !isForUs {
		n.tellIdentity(tcp)
		return
	}

	conn := newWatchConn(n, tcp)
	conn.peer = binary.BigEndian.Uint64(call[diallerAt:])
	// Most forwarders make a connection of their own, from another address or port.
	isFromDialler := readAddr(call[diallerAddrAt:]) == tcpAddr(tcp.RemoteAddr())
	conn.direct = isFromDialler && endsInKernel(tcp, n.here())

	reply := append(newChallenge(), 0)
	if conn.direct {
		reply[directAt] = 1
	}
	conn.in, conn.out, err = n.frameCiphers(call, reply)
	if err == nil {
		identity := binary.BigEndian.AppendUint64(nil, n.id)
		preface := n.keys.watch.Seal(identity, nil, reply, call)
		err = n.register(conn, preface)
	}
	if err != nil {
		discard(tcp) // The dialler has had no reply.
		return
	}
	conn.run()
}

// register adds the connection to the peer's record, and writes the preface, the notices for the peer and the ready frame.
// It holds the lock that Post takes, so each notice is either among those or written after them.
func (n *Node) register(conn *watchConn, preface []byte) error {
	// A keep-alive probe could provoke a reset without our knowing.
	keepAliveErr := conn.tcp.SetKeepAlive(false)
	deadlineErr := conn.tcp.SetDeadline(time.Time{})
	err := errors.Join(keepAliveErr, deadlineErr)
	if err != nil {
		return err
	}

	neverTimeOut(conn.tcp)
	if !conn.dialled {
		// The call may be a replay, whose sender can never say that it is ready.
		_ = conn.tcp.SetReadDeadline(time.Now().Add(handshakeTimeout)) // This fails only after Close.
	}
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	if err := n.ctx.Err(); err != nil {
		return err
	}

	record := n.recordOf(conn.peer)
	record.conns = append(record.conns, conn)
	notices, isAll := n.detector.notices.postedTo(conn.peer)
	conn.finishHandshake(preface, notices, isAll)
	return nil
}

func (n *Node) unregister(conn *watchConn) {
	n.watchMu.Lock()
	defer n.watchMu.Unlock()
	record := n.recordOf(conn.peer)
	record.conns = slices.DeleteFunc(record.conns, func(other *watchConn) bool { return other == conn })
}

// tellIdentity serves a caller of any domain, who may be looking for the peer that had this port before.
func (n *Node) tellIdentity(conn net.Conn) {
	_, _ = conn.Write(binary.BigEndian.AppendUint64(nil, n.id)) // The caller may have left.
	discard(conn)
}

// askIdentity learns who listens at the other end of conn, and closes it. It waits until ctx ends.
func askIdentity(ctx context.Context, conn net.Conn) (uint64, error) {
	closeNow := closeWith(ctx, conn)
	defer closeNow()
	if _, err := conn.Write([]byte{forIdentity}); err != nil {
		return 0, err
	}
	return readIdentity(conn)
}

func readIdentity(conn net.Conn) (uint64, error) {
	var identity [identitySize]byte
	_, err := io.ReadFull(conn, identity[:])
	return binary.BigEndian.Uint64(identity[:]), err
}

func (n *Node) readSealed(conn net.Conn, size int, boundTo []byte) ([]byte, error) {
	sealed := make([]byte, size+n.keys.watch.Overhead())
	if _, err := io.ReadFull(conn, sealed); err != nil {
		return nil, err
	}
	return n.keys.watch.Open(nil, nil, sealed, boundTo)
}

func newChallenge() []byte {
	challenge := make([]byte, challengeSize)
	_, _ = rand.Read(challenge) // This never fails.
	return challenge
}

func tcpAddr(addr net.Addr) netip.AddrPort {
	addrPort := addr.(*net.TCPAddr).AddrPort()
	return netip.AddrPortFrom(addrPort.Addr().Unmap(), addrPort.Port())
}
