package gossip

import (
	"context"
	"errors"
	"net"
	"time"
)

// The first byte of a connection to the gossip port says what it is for.
const (
	forMemberlist = 'M'
	// forWatch is followed by the handshake of a watch connection.
	forWatch = 'W'
	// forIdentity is answered with the listener's identity, in clear as in a beacon.
	forIdentity = 'I'
)

const (
	handshakeTimeout = 5 * time.Second
	maxInbound       = 4096
)

// accept serves the connections to an endpoint's listener until the endpoint is closed.
func (n *Node) accept(ep *endpoint) {
	slots := make(chan struct{}, maxInbound)
	for {
		conn, err := ep.listener.Accept()
		if errors.Is(err, net.ErrClosed) || ep.ctx.Err() != nil {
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
				n.serve(ep, conn.(*net.TCPConn))
				<-slots
			})
		default:
			discard(conn)
		}
	}
}

func (n *Node) serve(ep *endpoint, conn *net.TCPConn) {
	purpose := n.readPurpose(conn)
	switch purpose {
	case forMemberlist:
		stream := newStream(ep.ctx, conn)
		select {
		case ep.transport.streams <- stream:
		case <-ep.ctx.Done():
			discard(stream)
		}
	case forWatch:
		n.acceptWatch(conn)
	case forIdentity:
		n.tellIdentity(conn)
	default:
		discard(conn)
	}
}

// readPurpose returns zero if the caller says nothing. It leaves a deadline for the rest of the handshake.
func (n *Node) readPurpose(conn net.Conn) byte {
	stop := context.AfterFunc(n.ctx, func() { discard(conn) })
	defer stop()
	var purpose [1]byte
	err := conn.SetDeadline(time.Now().Add(handshakeTimeout))
	if err == nil {
		_, _ = conn.Read(purpose[:]) // A failure leaves no purpose.
	}
	return purpose[0]
}
