package gossip

import (
	"context"
	"maps"
	"net"
	"net/netip"
	"slices"
	"time"
)

const (
	// Peers take the lowest free port, so a host's peers are most often among its first few.
	likelyPorts = 4
	// seedRetry is short enough to find a peer that starts on a seed before it has settled.
	seedRetry = 200 * time.Millisecond
	// Every sweepEvery retries, the seed's name is looked up again and all its ports are tried.
	sweepEvery = 25

	firstLookupTimeout = time.Second
	lookupTimeout      = 10 * time.Second
)

// followSeed greets one seed repeatedly at the start, calls tried, and from then
// on greets it whenever the peer that answered there is out of sight.
func (n *Node) followSeed(index int, tried func()) {
	seed := n.cfg.Seeds[index]
	hosts := n.lookup(seed.Host, firstLookupTimeout)
	if len(hosts) == 0 && n.ctx.Err() == nil {
		n.log.Warn("a seed's name does not resolve yet", "seed", seed.Host)
	}
	for round := 0; round < int(seedRetry/helloGap) && len(hosts) > 0; round++ {
		packet := n.helloPacket(seedHello, uint16(index))
		if addr, ok := n.seedPeer(index); ok {
			n.send(packet, addr)
			sleep(n.ctx, helloGap)
		} else {
			n.greet(packet, hosts, seed.Port, round%2 == 1)
		}
	}
	tried()

	// A long list of idle seeds must not keep the peer busy.
	pause := seedRetry*time.Duration((len(n.cfg.Seeds)+3)/4) - helloGap
	for retry := 1; sleep(n.ctx, pause); retry++ {
		if _, ok := n.seedPeer(index); ok {
			retry = -1 // when that peer is lost, start with a sweep
			sleep(n.ctx, time.Second)
			continue
		}
		sweep := retry%sweepEvery == 0
		if sweep {
			hosts = n.lookup(seed.Host, lookupTimeout)
		}
		n.greet(n.helloPacket(seedHello, uint16(index)), hosts, seed.Port, sweep)
	}
}

func (n *Node) lookup(host string, timeout time.Duration) []netip.Addr {
	ctx, cancel := context.WithTimeout(n.ctx, timeout)
	defer cancel()
	hosts, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", host)
	if err != nil {
		n.log.Debug("looking up a seed", "error", err)
	}
	return hosts
}

func (n *Node) seedPeer(index int) (netip.AddrPort, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if p := n.peers[n.seedPeers[index]]; p != nil && p.state == inSight {
		return p.gossip, true
	}
	return netip.AddrPort{}, false
}

// greet sends packet to port on hosts; if port is zero, to their likely gossip ports or,
// with sweep, to all. It takes about helloGap. It has a socket of its own, because
// datagrams to a host that is down fill a socket's buffer while they wait for ARP.
func (n *Node) greet(packet []byte, hosts []netip.Addr, port uint16, sweep bool) {
	first, count := n.cfg.gossipPorts()
	if port != 0 {
		first, count = port, 1
	} else if !sweep {
		count = min(count, likelyPorts)
	}
	conn, err := listenUDP(n.cfg, 0)
	if err != nil {
		n.log.Debug("greeting a seed", "error", err)
		return
	}
	defer closeWith(n.ctx, conn)()
	for _, host := range hosts {
		_ = conn.SetWriteDeadline(time.Now().Add(4 * helloGap)) // fails only after Close
		for i := range count {
			// A firewall may refuse one port and pass the next.
			_, _ = conn.WriteToUDPAddrPort(packet, netip.AddrPortFrom(host.Unmap(), first+uint16(i)))
		}
	}
	// Only a peer that cannot open the packet answers here.
	buffer := make([]byte, maxPacket)
	for err = conn.SetReadDeadline(time.Now().Add(helloGap)); err == nil; {
		err = n.readOne(conn, buffer)
	}
}

// introduce tells the sender of a seedHello about the peers it does not know.
func (n *Node) introduce(b beacon) {
	var addrs []byte
	n.mu.Lock()
	for _, p := range n.live() {
		if p.id != b.from.id && !b.filter().has(p.id) {
			addrs = appendAddr(addrs, p.gossip)
		}
	}
	n.mu.Unlock()
	if len(addrs) == 0 {
		n.send(n.packet(introduction, b.seed, nil), b.from.gossip)
	}
	for part := range slices.Chunk(addrs, maxIntroductions*addrSize) {
		n.send(n.packet(introduction, b.seed, part), b.from.gossip)
	}
}

// meet greets the peers of an introduction, once only if several seeds name them together.
func (n *Node) meet(b beacon) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if int(b.seed) < len(n.seedPeers) {
		n.seedPeers[b.seed] = b.from.id
	}
	now := time.Now()
	maps.DeleteFunc(n.greeted, func(_ netip.AddrPort, at time.Time) bool { return now.Sub(at) > helloGap/2 })
	for rest := b.rest; len(rest) >= addrSize; rest = rest[addrSize:] {
		if addr := readAddr(rest); n.greeted[addr].IsZero() {
			n.greeted[addr] = now
			n.ask(addr)
		}
	}
}
