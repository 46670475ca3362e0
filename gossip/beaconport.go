package gossip

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/net/ipv4"
)

var (
	// beaconGroup is the same for every domain, so that one firewall rule covers it.
	beaconGroup = netip.AddrFrom4([4]byte{239, 255, 15, 16})
	// allHosts gets hellos too, because a switch floods it whatever memberships it has forgotten.
	allHosts = netip.AddrFrom4([4]byte{224, 0, 0, 1})
)

// beaconPort receives and opens multicast beacons for all the nodes of the process that share
// an adapter, a port, a domain and a key. A nil one stands for an adapter without multicast.
type beaconPort struct {
	name    beaconPortName
	adapter net.Interface
	keys    keys
	// inboxes has the beacon group's socket first.
	inboxes []*inbox

	mu      sync.RWMutex
	nodes   []*Node
	renewed time.Time
}

type beaconPortName struct {
	adapterIndex int
	port         uint16
	domain       string
	key          [32]byte
}

var beaconPorts = struct {
	sync.Mutex
	open map[beaconPortName]*beaconPort
}{open: map[beaconPortName]*beaconPort{}}

// joinBeaconPort has n receive the beacons of cfg's adapter until it leaves.
func joinBeaconPort(cfg Config, n *Node) (*beaconPort, error) {
	beaconPorts.Lock()
	defer beaconPorts.Unlock()
	name := beaconPortName{adapterIndex: cfg.Adapter.Index, port: cfg.BeaconPort, domain: cfg.Domain, key: cfg.Key}
	b := beaconPorts.open[name]
	if b == nil {
		b = &beaconPort{name: name, adapter: cfg.Adapter, keys: n.keys}
		err := b.listen(cfg, beaconGroup)
		if err != nil {
			return nil, err
		}
		if !cfg.Addr.IsLoopback() {
			_ = b.listen(cfg, allHosts) // The beacon group is enough on most networks.
		}
		beaconPorts.open[name] = b
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	b.nodes = append(b.nodes, n)
	return b, nil
}

func (b *beaconPort) listen(cfg Config, group netip.Addr) error {
	conn, err := listenShared(cfg, netip.AddrPortFrom(group, cfg.BeaconPort))
	if err != nil {
		return err
	}
	err = JoinGroup(ipv4.NewPacketConn(conn), cfg.Adapter, group)
	if err != nil {
		discard(conn)
		return err
	}

	enlargeBuffers(conn)
	in := newInbox(conn, b.handle)
	in.mayBatch = true
	in.mayAnswerLate = b.mayAnswerLate
	b.inboxes = append(b.inboxes, in)
	go in.run()
	return nil
}

func (b *beaconPort) handle(packet []byte, source netip.AddrPort) {
	opened := arrival{source: source, size: len(packet)}
	opened.beacon, opened.err = b.keys.open(packet)
	b.mu.RLock()
	defer b.mu.RUnlock()
	for _, n := range b.nodes {
		n.handle(opened)
	}
}

// mayAnswerLate reports whether every node of the port allows that.
func (b *beaconPort) mayAnswerLate() bool {
	b.mu.RLock()
	defer b.mu.RUnlock()
	mustBePrompt := func(n *Node) bool { return !n.mayAnswerLate() }
	return len(b.nodes) > 0 && !slices.ContainsFunc(b.nodes, mustBePrompt)
}

// leave undoes one joinBeaconPort. The last node to leave closes the sockets.
func (b *beaconPort) leave(n *Node) {
	if b == nil {
		return
	}
	beaconPorts.Lock()
	defer beaconPorts.Unlock()
	b.mu.Lock()
	index := slices.Index(b.nodes, n)
	b.nodes = slices.Delete(b.nodes, index, index+1)
	unused := len(b.nodes) == 0
	b.mu.Unlock()
	if !unused {
		return
	}

	delete(beaconPorts.open, b.name)
	for _, in := range b.inboxes {
		_ = in.close() // Nothing depends on how it ends.
		<-in.done
	}
}

func (b *beaconPort) catchUp(ctx context.Context) {
	if b == nil {
		return
	}
	for _, in := range b.inboxes {
		in.catchUp(ctx)
	}
}

// renew renews the beacon group, unless another node of the process has just done so.
func (b *beaconPort) renew() {
	if b == nil {
		return
	}
	b.mu.Lock()
	isDue := time.Since(b.renewed) > tick
	if isDue {
		b.renewed = time.Now()
	}
	b.mu.Unlock()
	if isDue {
		b.inboxes[0].configure(func(conn *ipv4.PacketConn) { RenewGroup(conn, b.adapter, beaconGroup) })
	}
}

// rejoin joins the beacon group again, since some systems drop the memberships of an adapter that goes down.
func (b *beaconPort) rejoin() {
	if b != nil {
		// This fails if the membership has survived.
		b.inboxes[0].configure(func(conn *ipv4.PacketConn) { _ = JoinGroup(conn, b.adapter, beaconGroup) })
	}
}
