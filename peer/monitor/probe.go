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
	probeTimeout    = 600 * time.Millisecond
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
	var round probeRound
	for _, p := range o.node.Peers() {
		if paths[p.ID] == nil {
			paths[p.ID] = &Path{}
			o.node.Watch(p.ID, p.Data)
		}
		path := paths[p.ID]
		path.Addr = p.Data
		path.peer = p // The peer may have moved.
		round.addPath(path, o.largestPacket())
	}

	if err := o.core.Ask(ctx, probeTimeout, round.inquiries); err != nil {
		return err
	}
	for i, q := range round.inquiries {
		if q.Err() == nil {
			round.onAnswer[i]()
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

// probeRound is questions that are asked together. For each it has a function that notes what an answer proves.
type probeRound struct {
	inquiries []*observe.Inquiry
	onAnswer  []func()
}

func (r *probeRound) add(q *observe.Inquiry, onAnswer func()) {
	r.inquiries = append(r.inquiries, q)
	r.onAnswer = append(r.onAnswer, onAnswer)
}

// addPath adds a question that times the round trip, and one for each thing that is not yet known to work.
func (r *probeRound) addPath(path *Path, largestPacket int) {
	echo := inquiry(path.peer, observe.TopicEcho, 0)
	r.add(echo, func() {
		if !path.Unicast || echo.RoundTrip() < path.RoundTrip {
			path.Unicast = true
			path.RoundTrip = echo.RoundTrip()
		}
	})

	if !path.MulticastTo {
		r.add(inquiry(path.peer, observe.TopicListen, 0), func() {})
		multicastEcho := inquiry(path.peer, observe.TopicEcho, 0)
		multicastEcho.ByMulticast = true
		r.add(multicastEcho, func() { path.MulticastTo = true })
	}
	if !path.MulticastFrom {
		r.add(inquiry(path.peer, observe.TopicShout, 0), func() { path.MulticastFrom = true })
	}

	for _, size := range append([]int{largestPacket}, packetSizes...) {
		if size <= path.MTU || size > largestPacket {
			continue
		}
		padded := inquiry(path.peer, observe.TopicEcho, 0)
		padded.Argument = make([]byte, size-ipAndUDPHeaders-observe.Overhead)
		_, _ = rand.Read(padded.Argument) // Random bytes do not compress. The read never fails.
		r.add(padded, func() { path.MTU = max(path.MTU, size) })
	}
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
		err := bystander.Sleep(ctx, probeTimeout/calls)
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
