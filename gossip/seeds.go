package gossip

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"
)

const (
	// Peers take one of the first likelyPorts gossip ports if it is free, so a host's first peers are there.
	likelyPorts = 4
	// seedRetry is short enough to find a peer that starts on a seed before it has settled.
	seedRetry = 200 * time.Millisecond
	// Every sweepEvery retries, the seed's name is looked up again and all its ports are tried.
	sweepEvery = 25
	// Every natEvery retries of a look, the seed is also greeted in a way that works through NAT.
	natEvery = 5
	// seedTimeout is how long another host's seed is greeted before it counts as having no peer.
	seedTimeout = 2 * time.Second
	// seedNameTimeout is how long a look waits for the seeds' names before it reports Blind meanwhile.
	seedNameTimeout = 5 * time.Second
)

// seedState is what one look has learned of one seed.
type seedState struct {
	Seed
	// ownHost says that the seed is this peer's host, and unresolved that its name gave no address.
	ownHost, unresolved bool
	// tried says that a peer on the seed has had time to answer.
	tried bool
	// answered says that a peer there has named all that it knows.
	answered bool
	// peer is who last answered there.
	peer uint64
}

// seedsOf returns the configured seeds. Without multicast, the peers of this host are greeted like a seed too.
func seedsOf(ep *endpoint) []seedState {
	var seeds []seedState
	for _, seed := range ep.cfg.Seeds {
		seeds = append(seeds, seedState{Seed: seed})
	}
	if ep.noMulticast != nil {
		seeds = append(seeds, seedState{Seed: Seed{Host: ep.cfg.Addr.String()}})
	}
	return seeds
}

// judgeSeeds says whether the seeds let the look end. If they do not, and that is no longer
// a matter of moments, it gives the reason for Blind. It needs the node's mu.
func (l *look) judgeSeeds(waited time.Duration) (done bool, blindReason string) {
	configured := l.seeds[:len(l.endpoint.cfg.Seeds)]
	answered := slices.ContainsFunc(configured, func(s seedState) bool { return s.answered && !s.ownHost })
	onSeedHost := len(configured) == 0 || slices.ContainsFunc(configured, func(s seedState) bool { return s.ownHost })
	allTried := !slices.ContainsFunc(l.seeds, func(s seedState) bool { return !s.tried })
	mayBeFirst := onSeedHost && allTried // Only a peer on a seed's host may start without an answer.
	if answered || mayBeFirst {
		return !l.awaitsIntroduced(), ""
	}

	isAnswering := slices.ContainsFunc(configured, func(s seedState) bool { return s.peer != 0 && !s.ownHost })
	if waited < seedNameTimeout && (isAnswering || !allTried) {
		return false, ""
	}
	if l.seenAs.IsValid() && !isAnswering {
		return false, fmt.Sprintf("a seed sees this peer as %v and cannot reach it at %v, as happens behind NAT; "+
			"forward the ports of MESHRTI_PORTS to it, and set advertise (MESHRTI_ADVERTISE) to the outside address",
			l.seenAs, l.endpoint.cfg.Advertise.Addr())
	}

	var names []string
	for _, seed := range configured {
		if seed.unresolved {
			names = append(names, seed.Host+", whose name does not resolve")
		} else if !seed.ownHost {
			names = append(names, seed.Host)
		}
	}
	return false, fmt.Sprintf("no peer has answered on a seed (%s); start one there, or check MESHRTI_SEEDS and the firewalls",
		strings.Join(names, ", "))
}

// followSeed greets one seed until a peer there has had time to answer.
// From then on it greets the seed whenever the peer that answered there is out of sight.
func (n *Node) followSeed(ctx context.Context, l *look, index int) {
	g := greeter{node: n, look: l, index: index}
	g.resolve(ctx)
	if len(g.hosts) == 0 && ctx.Err() == nil {
		n.log.Warn("a seed's name does not resolve yet", "seed", g.state().Host)
	}
	began := time.Now()
	for round := 0; round < int(seedRetry/helloGap) && len(g.hosts) > 0; round++ {
		sweep := round%2 == 1
		g.greet(ctx, sweep)
	}

	// A long list of idle seeds must not keep the peer busy.
	pause := seedRetry*time.Duration((len(l.seeds)+3)/4) - helloGap
	for retry := 1; ctx.Err() == nil; retry++ {
		if g.state().ownHost || len(g.hosts) == 0 || time.Since(began) >= seedTimeout {
			g.update(func(s *seedState) { s.tried = true })
		}
		sleep(ctx, pause)
		_, inSight := g.seedPeer()
		if inSight && g.lookIsOver() {
			retry = -1 // When that peer is lost, the search for another starts with a sweep.
			sleep(ctx, time.Second)
			continue
		}
		sweep := retry%sweepEvery == 0
		if sweep || len(g.hosts) == 0 {
			g.resolve(ctx)
		}
		g.greet(ctx, sweep)
		if !inSight && !g.lookIsOver() && retry%natEvery == 1 {
			g.greetThroughNAT()
		}
	}
}

// greeter greets one seed for one look.
type greeter struct {
	node  *Node
	look  *look
	index int
	hosts []netip.Addr
}

func (g *greeter) state() seedState {
	g.node.mu.Lock()
	defer g.node.mu.Unlock()
	return g.look.seeds[g.index]
}

func (g *greeter) update(change func(*seedState)) {
	g.node.mu.Lock()
	defer g.node.mu.Unlock()
	change(&g.look.seeds[g.index])
}

func (g *greeter) lookIsOver() bool {
	g.node.mu.Lock()
	defer g.node.mu.Unlock()
	return g.look.over
}

func (g *greeter) resolve(ctx context.Context) {
	ep := g.look.endpoint
	g.hosts = slices.Clone(resolve(ctx, g.state().Host))
	for i, host := range g.hosts {
		// Many systems resolve a host's own name to loopback, where this host's peers are not.
		if host.IsLoopback() && !ep.cfg.Addr.IsLoopback() {
			g.hosts[i] = ep.cfg.Addr
		}
	}
	g.update(func(seed *seedState) {
		seed.unresolved = len(g.hosts) == 0
		seed.ownHost = slices.ContainsFunc(g.hosts, ep.isOwnHost)
	})
}

// seedPeer returns the gossip address of the peer that answered on the seed, if it is in sight.
func (g *greeter) seedPeer() (netip.AddrPort, bool) {
	g.node.mu.Lock()
	defer g.node.mu.Unlock()
	p := g.node.peers[g.look.seeds[g.index].peer]
	if p == nil || p.state != inSight {
		return netip.AddrPort{}, false
	}
	return p.gossip, true
}

// greet sends one seedHello, to all the seed's ports if sweep is set. It takes about helloGap.
func (g *greeter) greet(ctx context.Context, sweep bool) {
	n := g.node
	packet := n.helloPacket(seedHello, uint16(g.index))
	addr, inSight := g.seedPeer()
	if inSight {
		n.send(packet, addr)
		sleep(ctx, helloGap)
		return
	}
	addrs := g.look.endpoint.cfg.greetingAddrs(g.hosts, g.state().Port, sweep)
	n.greet(ctx, packet, addrs)
}

// greetThroughNAT greets from the node's own socket, which stays open for a reflection however far the seed is.
func (g *greeter) greetThroughNAT() {
	packet := g.node.packet(seedHello, uint16(g.index), nil)
	const sweep = false
	for _, addr := range g.look.endpoint.cfg.greetingAddrs(g.hosts, g.state().Port, sweep) {
		g.node.send(packet, addr)
	}
}

// greetingAddrs returns port on each host. If port is zero, it returns their likely gossip ports or, with sweep, all.
func (c Config) greetingAddrs(hosts []netip.Addr, port uint16, sweep bool) []netip.AddrPort {
	first, count := c.gossipPorts()
	if port != 0 {
		first = port
		count = 1
	} else if !sweep {
		count = min(count, likelyPorts)
	}
	var addrs []netip.AddrPort
	for _, host := range hosts {
		for i := range count {
			addrs = append(addrs, netip.AddrPortFrom(host, first+uint16(i)))
		}
	}
	return addrs
}

// greet sends packet to addrs, and takes about helloGap. It has a socket of its own, because
// datagrams to a host that is down fill a socket's buffer while they wait for ARP.
func (n *Node) greet(ctx context.Context, packet []byte, addrs []netip.AddrPort) {
	ep := n.endpoint()
	conn, err := listenUDP(ep.cfg, 0)
	if err != nil {
		n.log.Debug("greeting a seed", "error", err)
		sleep(ctx, helloGap)
		return
	}
	closeNow := closeWith(ctx, conn)
	defer closeNow()

	var host netip.Addr
	for _, addr := range addrs {
		if addr.Addr() != host {
			host = addr.Addr()
			_ = conn.SetWriteDeadline(time.Now().Add(4 * helloGap)) // It fails only once the socket is closed.
		}
		// A firewall may refuse one port and pass the next.
		_, _ = conn.WriteToUDPAddrPort(packet, addr)
	}
	// Only reflections come here, and answers from peers that cannot open the packet.
	in := newInbox(conn, func(packet []byte, source netip.AddrPort) { n.handleUnicast(ep, packet, source) })
	in.setDeadline(time.Now().Add(helloGap))
	for err == nil {
		err = in.readOne()
	}
}
