package gossip

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/memberlist"
)

func (n *Node) startMemberlist(ep *endpoint) (err error) {
	ep.transport = &transport{endpoint: ep, packets: make(chan *memberlist.Packet, 256), streams: make(chan net.Conn)}
	config := memberlist.DefaultLANConfig()
	// The name carries both addresses, so a peer that has moved is a new member and clashes with nothing.
	config.Name = fmt.Sprintf("%x@%v@%d", n.id, ep.self.data, ep.self.gossip.Port())
	config.Transport = ep.transport
	config.Events = listEvents{node: n, endpoint: ep}
	config.SecretKey = n.keys.memberlist
	config.Logger = slog.NewLogLogger(n.log.With("part", "memberlist").Handler(), slog.LevelDebug)
	// These two timers are most of what an idle peer costs.
	config.ProbeInterval = time.Second
	config.ProbeTimeout = 150 * time.Millisecond
	config.GossipInterval = 500 * time.Millisecond
	config.TCPTimeout = 2 * time.Second
	// We check each verdict with the peer itself, so memberlist can afford to be hasty.
	config.SuspicionMult = 2
	config.AwarenessMaxMultiplier = 1
	config.RetransmitMult = 2
	config.DisableTcpPings = true
	config.EnableCompression = false
	const ipAndUDPHeaders, checksum = 28, 5
	config.UDPBufferSize = min(config.UDPBufferSize, max(ep.cfg.MTU, minMTU)-ipAndUDPHeaders-checksum)
	ep.list, err = memberlist.Create(config)
	return err
}

// feedMemberlist now and then joins one peer that memberlist lacks. One exchange brings
// all that peer knows and gossip does the rest, so few are needed. It needs mu.
func (n *Node) feedMemberlist(ticks int) {
	wait := 3 + len(n.live)/3 // This is in ticks, and grows with the domain.
	alone := !slices.ContainsFunc(n.live, func(p *peer) bool { return p.listed })
	var due []*peer
	for _, p := range n.live {
		// It is the newcomer that joins; the others give its news time to reach them.
		isOverdue := p.unlistedTicks >= 3*wait
		// Each new member costs every other some work, which waits until peers have stopped starting.
		isCalm := n.ticksSinceFound >= wait-1
		isDue := isOverdue || alone && isCalm
		if !p.listed && isDue {
			due = append(due, p)
		}
	}

	isOwnTurn := alone || rand.N(wait) < ticks
	if len(due) == 0 || !isOwnTurn || n.joining.Load() {
		return
	}
	n.joining.Store(true)
	// Peers that start together all choose the same one, and so form one cluster at once.
	p := slices.MinFunc(due, func(a, b *peer) int {
		return cmp.Or(cmp.Compare(a.joins, b.joins), cmp.Compare(a.id, b.id))
	})
	p.joins++
	list := n.endpoint().list
	addr := p.gossip.String()
	n.tasks.Go(func() {
		defer n.joining.Store(false)
		_, err := list.Join([]string{addr})
		if err != nil {
			sleep(n.ctx, time.Duration(wait)*tick) // memberlist has logged the error.
		}
	})
}

// listEvents implements memberlist.EventDelegate.
type listEvents struct {
	node     *Node
	endpoint *endpoint
}

func (e listEvents) NotifyJoin(member *memberlist.Node)  { e.report(member, true) }
func (e listEvents) NotifyLeave(member *memberlist.Node) { e.report(member, false) }
func (e listEvents) NotifyUpdate(*memberlist.Node)       {}

// report reads a member's identity and data address from its name, as startMemberlist made that.
func (e listEvents) report(member *memberlist.Node, listed bool) {
	idText, addrs, _ := strings.Cut(member.Name, "@")
	dataText, _, _ := strings.Cut(addrs, "@")
	id, idErr := strconv.ParseUint(idText, 16, 64)
	data, dataErr := netip.ParseAddrPort(dataText)
	ip, _ := netip.AddrFromSlice(member.Addr)
	ip = ip.Unmap()

	isValid := idErr == nil && dataErr == nil && id != 0 && ip.Is4()
	if !isValid || id == e.node.id {
		return
	}
	other := contact{id: id, data: data, gossip: netip.AddrPortFrom(ip, member.Port)}
	e.node.setListed(e.endpoint, other, listed)
}

// transport implements memberlist.NodeAwareTransport on the node's own sockets.
type transport struct {
	endpoint *endpoint
	packets  chan *memberlist.Packet
	streams  chan net.Conn
}

func (t *transport) deliver(packet []byte, source netip.AddrPort) {
	select {
	case t.packets <- &memberlist.Packet{Buf: packet, From: net.UDPAddrFromAddrPort(source), Timestamp: time.Now()}:
	default: // Beacons must not wait for memberlist.
	}
}

func (t *transport) PacketCh() <-chan *memberlist.Packet { return t.packets }
func (t *transport) StreamCh() <-chan net.Conn           { return t.streams }
func (t *transport) Shutdown() error                     { return nil }

func (t *transport) FinalAdvertiseAddr(string, int) (net.IP, int, error) {
	addr := t.endpoint.self.gossip
	return addr.Addr().AsSlice(), int(addr.Port()), nil
}

func (t *transport) WriteTo(packet []byte, addr string) (time.Time, error) {
	to, err := netip.ParseAddrPort(addr)
	if err == nil {
		_ = t.endpoint.send(packet, to) // memberlist takes a failure for a lost packet.
	}
	return time.Now(), err
}

func (t *transport) WriteToAddress(packet []byte, addr memberlist.Address) (time.Time, error) {
	return t.WriteTo(packet, addr.Addr)
}

func (t *transport) DialTimeout(addr string, timeout time.Duration) (net.Conn, error) {
	to, err := netip.ParseAddrPort(addr)
	if err != nil {
		return nil, err
	}
	conn, err := dial(t.endpoint.ctx, t.endpoint.cfg, to, timeout)
	if err != nil {
		return nil, err
	}
	stream := newStream(t.endpoint.ctx, conn)
	if _, err := stream.Write([]byte{forMemberlist}); err != nil {
		discard(stream)
		return nil, err
	}
	return stream, nil
}

func (t *transport) DialAddressTimeout(addr memberlist.Address, timeout time.Duration) (net.Conn, error) {
	return t.DialTimeout(addr.Addr, timeout)
}

// stream is a connection that ends with the node, which memberlist's own would not.
type stream struct {
	net.Conn
	closeNow func()
}

func newStream(ctx context.Context, conn net.Conn) stream {
	closeNow := closeWith(ctx, conn)
	return stream{Conn: conn, closeNow: closeNow}
}

func (s stream) Close() error {
	s.closeNow()
	return nil
}
