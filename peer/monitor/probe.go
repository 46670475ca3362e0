package monitor

import (
	"context"
	"crypto/rand"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
)

const (
	ipAndUDPHeaders = 28
	probePatience   = 600 * time.Millisecond
)

// packetSizes are tried below the largest that this peer sends.
var packetSizes = []int{1500, 1400, 1280, 1000, 576}

// Path is the way between the observer and one peer.
type Path struct {
	Addr netip.AddrPort `json:"addr"`
	// Federate is empty unless the peer has joined.
	Federate string `json:"federate,omitempty"`
	// Unicast says that a question and its answer passed.
	Unicast       bool `json:"unicast"`
	MulticastTo   bool `json:"multicast_to"`
	MulticastFrom bool `json:"multicast_from"`
	// TCP says that gossip could hold a connection to it.
	TCP bool `json:"tcp"`
	// RoundTrip is the least that was seen.
	RoundTrip time.Duration `json:"round_trip_ns"`
	// MTU is the largest IP packet that passed both ways.
	MTU int `json:"mtu"`

	peer gossip.Peer
	// tried says that the peer stayed for a whole round.
	tried bool
	// direct says that the TCP connection ended in the peer's own system.
	direct bool
	// outOfGroup says that the beacon group does not reach the peer.
	outOfGroup bool
	// dropsClosedPorts says that its host ignores connections to ports that nobody has.
	dropsClosedPorts bool
}

func (o *Observer) largestPacket() int { return o.host.Info().DatagramSize + ipAndUDPHeaders }

// probe tries every peer in sight once more, and adds what worked to paths.
func (o *Observer) probe(ctx context.Context, paths map[uint64]*Path) error {
	var inquiries []*observe.Inquiry
	passed := map[*observe.Inquiry]func(){}
	try := func(p gossip.Peer, topic observe.Topic, size int, note func()) *observe.Inquiry {
		q := inquiry(p, topic, 0)
		q.Argument = make([]byte, size)
		_, _ = rand.Read(q.Argument) // never fails; the answer must not shrink by compression
		inquiries = append(inquiries, q)
		passed[q] = note
		return q
	}
	peers := o.node.Peers()
	for _, p := range peers {
		if paths[p.ID] == nil {
			paths[p.ID] = &Path{Addr: p.Data, peer: p}
			o.node.Watch(p.ID, p.Data)
		}
		path := paths[p.ID]
		path.Addr = p.Data
		path.peer = p // The peer may have moved.
		var echo *observe.Inquiry
		echo = try(p, observe.TopicEcho, 0, func() {
			if !path.Unicast || echo.RoundTrip < path.RoundTrip {
				path.Unicast = true
				path.RoundTrip = echo.RoundTrip
			}
		})
		if !path.MulticastTo {
			try(p, observe.TopicListen, 0, func() {})
			try(p, observe.TopicEcho, 0, func() { path.MulticastTo = true }).ByMulticast = true
		}
		if !path.MulticastFrom {
			try(p, observe.TopicShout, 0, func() { path.MulticastFrom = true })
		}
		for _, size := range append([]int{o.largestPacket()}, packetSizes...) {
			if size > path.MTU && size <= o.largestPacket() {
				try(p, observe.TopicEcho, size-ipAndUDPHeaders-observe.Overhead, func() { path.MTU = max(path.MTU, size) })
			}
		}
	}
	if err := o.core.Ask(ctx, probePatience, inquiries); err != nil {
		return err
	}
	for _, q := range inquiries {
		if q.Err == nil {
			passed[q]()
		}
	}
	for _, p := range o.node.Peers() {
		if path := paths[p.ID]; path != nil {
			path.tried = true
			path.TCP = path.TCP || p.Held
			path.direct = path.direct || p.Direct
		}
	}
	return nil
}

// probeBeaconGroup marks the paths on which the beacon group is lost. The group of the other
// probes was joined a moment ago, so it passes a switch that has forgotten older memberships.
func (o *Observer) probeBeaconGroup(ctx context.Context, paths map[uint64]*Path) error {
	const calls = 6
	var absent []gossip.Peer
	for range calls {
		absent = slices.DeleteFunc(o.node.Peers(), func(p gossip.Peer) bool {
			return p.InGroup || paths[p.ID] == nil || !paths[p.ID].MulticastTo
		})
		if len(absent) == 0 {
			break
		}
		o.node.CallRoll()
		err := bystander.Sleep(ctx, probePatience/calls)
		if err != nil {
			return err
		}
	}
	for _, p := range absent {
		paths[p.ID].outOfGroup = true
	}
	return nil
}

// probeClosedPorts tries one closed port of each other host that takes connections.
func (o *Observer) probeClosedPorts(ctx context.Context, paths map[uint64]*Path) {
	var dials sync.WaitGroup
	tried := map[netip.Addr]bool{o.node.Addr().Addr(): true}
	for _, path := range paths {
		host := path.Addr.Addr()
		if path.direct && !tried[host] {
			tried[host] = true
			dials.Go(func() { path.dropsClosedPorts = o.node.DropsClosedPorts(ctx, path.peer) })
		}
	}
	dials.Wait()
}
