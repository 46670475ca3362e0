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

func (n *Node) startMemberlist(s *site) (err error) {
	s.carrier = &carrier{site: s, packets: make(chan *memberlist.Packet, 256), streams: make(chan net.Conn)}
	c := memberlist.DefaultLANConfig()
	// The name carries both addresses, so a peer that has moved is a new member and clashes with nothing.
	c.Name = fmt.Sprintf("%x@%v@%d", n.id, s.self.data, s.self.gossip.Port())
	c.Transport = s.carrier
	c.Events = listEvents{n, s}
	c.SecretKey = n.keys.memberlist
	c.Logger = slog.NewLogLogger(n.log.With("part", "memberlist").Handler(), slog.LevelDebug)
	// These two timers are most of what an idle peer costs.
	c.ProbeInterval = time.Second
	c.ProbeTimeout = 150 * time.Millisecond
	c.GossipInterval = 500 * time.Millisecond
	c.TCPTimeout = 2 * time.Second
	// We check each verdict with the peer itself, so memberlist can afford to be hasty.
	c.SuspicionMult = 2
	c.AwarenessMaxMultiplier = 1
	c.RetransmitMult = 2
	c.DisableTcpPings = true
	c.EnableCompression = false
	const ipAndUDPHeaders, checksum = 28, 5
	c.UDPBufferSize = min(c.UDPBufferSize, max(s.cfg.MTU, minMTU)-ipAndUDPHeaders-checksum)
	s.list, err = memberlist.Create(c)
	return err
}

// feedMemberlist now and then joins one peer that memberlist lacks. One exchange brings
// all that peer knows and gossip does the rest, so few are needed. It needs mu.
func (n *Node) feedMemberlist(ticks int) {
	wait := 3 + len(n.live)/3
	alone := !slices.ContainsFunc(n.live, func(p *peer) bool { return p.listed })
	var due []*peer
	for _, p := range n.live {
		// It is the newcomer that joins; the others give its news time to reach them.
		isOverdue := p.unlisted >= 3*wait
		// Each new member costs every other some work, which waits until peers have stopped starting.
		isCalm := n.calm >= wait-1
		if !p.listed && (alone && isCalm || isOverdue) {
			due = append(due, p)
		}
	}
	isOwnTurn := alone || rand.N(wait) < ticks
	if len(due) == 0 || !isOwnTurn || n.joining.Load() {
		return
	}
	n.joining.Store(true)
	// Peers that start together all choose the same one, and so form one cluster at once.
	p := slices.MinFunc(due, func(a, b *peer) int { return cmp.Or(cmp.Compare(a.joins, b.joins), cmp.Compare(a.id, b.id)) })
	p.joins++
	list := n.site().list
	addr := p.gossip.String()
	n.tasks.Go(func() {
		defer n.joining.Store(false)
		_, err := list.Join([]string{addr})
		if err != nil {
			sleep(n.ctx, time.Duration(wait)*tick) // memberlist has logged it
		}
	})
}

// listEvents implements memberlist.EventDelegate.
type listEvents struct {
	node *Node
	site *site
}

func (e listEvents) NotifyJoin(member *memberlist.Node)  { e.report(member, true) }
func (e listEvents) NotifyLeave(member *memberlist.Node) { e.report(member, false) }
func (e listEvents) NotifyUpdate(*memberlist.Node)       {}

func (e listEvents) report(member *memberlist.Node, listed bool) {
	idText, addrs, _ := strings.Cut(member.Name, "@")
	dataText, _, _ := strings.Cut(addrs, "@")
	id, idErr := strconv.ParseUint(idText, 16, 64)
	data, dataErr := netip.ParseAddrPort(dataText)
	ip, _ := netip.AddrFromSlice(member.Addr)
	if idErr == nil && dataErr == nil && id != 0 && id != e.node.id && ip.Unmap().Is4() {
		e.node.setListed(e.site, contact{id, data, netip.AddrPortFrom(ip.Unmap(), member.Port)}, listed)
	}
}

// carrier implements memberlist.NodeAwareTransport on the node's own sockets.
type carrier struct {
	site    *site
	packets chan *memberlist.Packet
	streams chan net.Conn
}

func (c *carrier) deliver(packet []byte, source netip.AddrPort) {
	select {
	case c.packets <- &memberlist.Packet{Buf: packet, From: net.UDPAddrFromAddrPort(source), Timestamp: time.Now()}:
	default: // beacons must not wait for memberlist
	}
}

func (c *carrier) PacketCh() <-chan *memberlist.Packet { return c.packets }
func (c *carrier) StreamCh() <-chan net.Conn           { return c.streams }
func (c *carrier) Shutdown() error                     { return nil }

func (c *carrier) FinalAdvertiseAddr(string, int) (net.IP, int, error) {
	addr := c.site.self.gossip
	return addr.Addr().AsSlice(), int(addr.Port()), nil
}

func (c *carrier) WriteTo(packet []byte, addr string) (time.Time, error) {
	to, err := netip.ParseAddrPort(addr)
	if err == nil {
		_ = c.site.send(packet, to) // memberlist takes a failure for a lost packet.
	}
	return time.Now(), err
}

func (c *carrier) WriteToAddress(packet []byte, addr memberlist.Address) (time.Time, error) {
	return c.WriteTo(packet, addr.Addr)
}

func (c *carrier) DialTimeout(addr string, timeout time.Duration) (net.Conn, error) {
	to, err := netip.ParseAddrPort(addr)
	if err != nil {
		return nil, err
	}
	conn, err := dial(c.site.ctx, c.site.cfg, to, timeout)
	if err != nil {
		return nil, err
	}
	stream := newStream(c.site.ctx, conn)
	if _, err := stream.Write([]byte{forMemberlist}); err != nil {
		discard(stream)
		return nil, err
	}
	return stream, nil
}

func (c *carrier) DialAddressTimeout(addr memberlist.Address, timeout time.Duration) (net.Conn, error) {
	return c.DialTimeout(addr.Addr, timeout)
}

// stream is a connection that ends with the node, which memberlist's own would not.
type stream struct {
	net.Conn
	closeNow func()
}

func newStream(ctx context.Context, conn net.Conn) stream { return stream{conn, closeWith(ctx, conn)} }

func (s stream) Close() error {
	s.closeNow()
	return nil
}
