package link

import (
	"math/bits"
	"net/netip"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Groups is a set of an execution's 64 multicast groups. A group is only a route:
// listening to the wrong ones costs repairs, never messages.
type Groups uint64

// Everyone is the group that every federate listens to.
const Everyone Groups = 1 << everyone

const everyone = 63

const (
	// A path is given up after so many pings without an answer, at least pathRetry apart.
	mostPings   = 5
	pathRetry   = 20 * time.Millisecond
	pathRecheck = 500 * time.Millisecond
	// From this ping on, an echo tests whether the member answers unicast.
	pingsBeforeEcho = 3
	// A path that stays blocked is tried ever more seldom, down to this.
	slowestRecheck = 4 * time.Second
	// Heavy loss makes a path come and go. The silence after each warning doubles, between these.
	firstHush, longestHush = 5 * time.Second, 10 * time.Minute
	// Every member reads every ping, so a ping from each for each newcomer would be cubic work.
	// A peer's tests of paths therefore start together, this long apart for each pair of members.
	firstPingGap = 50 * time.Microsecond
)

type routes struct {
	joined    Groups
	listeners [64]members.Set
	// reached are the members known to get this peer's multicast.
	reached members.Set
	// firstPingAt is the earliest time at which the test of a path may start.
	firstPingAt time.Duration
}

// path is the state of multicast towards one member.
type path struct {
	groups       Groups
	pings        int // since the last answer
	pinged       time.Duration
	doubted      time.Duration // when the first of those pings went
	pingAt       time.Duration // 0 while the path is not in doubt
	reported     bool
	warned, hush time.Duration
}

// groupAddr spreads executions over 239.192.0.0/14, the range for use within one site.
func (l *Link) groupAddr(group int) netip.Addr {
	e := l.Execution
	return netip.AddrFrom4([4]byte{239, 193 + byte(e>>16)%3, byte(e >> 8), byte(e)&0xc0 | byte(group)})
}

// Listen joins exactly the given groups.
func (l *Link) Listen(groups Groups) {
	for changed := groups ^ l.routes.joined; changed != 0; changed &= changed - 1 {
		group := bits.TrailingZeros64(uint64(changed))
		if groups>>group&1 == 0 {
			l.Network.Leave(l.groupAddr(group))
		} else if err := l.Network.Join(l.groupAddr(group)); err != nil {
			l.Log.Warn("cannot join a multicast group; its traffic will come by unicast", "cause", err)
			groups &^= 1 << group
		}
	}
	l.routes.joined = groups
}

// Listening returns the groups that were joined.
func (l *Link) Listening() Groups { return l.routes.joined }

// SetGroups records which groups a member listens to.
func (l *Link) SetGroups(slot members.Slot, groups Groups) {
	p := l.peers[slot]
	if p == nil {
		return
	}
	for changed := groups ^ p.path.groups; changed != 0; changed &= changed - 1 {
		group := bits.TrailingZeros64(uint64(changed))
		if listeners := &l.routes.listeners[group]; groups>>group&1 == 0 {
			*listeners = listeners.Without(slot)
		} else {
			*listeners = listeners.With(slot)
		}
	}
	switch {
	case groups&Everyone == 0:
		p.path, l.routes.reached = path{}, l.routes.reached.Without(slot)
	case p.path.groups&Everyone == 0 && p.Addr.Addr().IsLoopback():
		// No switch lies in between, so this path is tested only once something is lost on it.
		l.routes.reached = l.routes.reached.With(slot)
	case p.path.groups&Everyone == 0:
		l.doubtPaths(members.Of(slot), l.Network.Now(), 0)
	}
	p.path.groups = groups
}

// doubtPaths has the paths tested that were last tested longer ago than age.
func (l *Link) doubtPaths(to members.Set, now, age time.Duration) {
	for slot := range to.All() {
		path := &l.peers[slot].path
		isDue := age == 0 || path.groups != 0 && now-path.pinged >= age
		if path.pingAt == 0 && isDue {
			path.pingAt = max(now, l.routes.firstPingAt, 1)
			l.deadline = min(l.deadline, path.pingAt)
		}
	}
}

func (l *Link) tickPaths(now time.Duration) {
	var due members.Set
	for slot := range l.present.All() {
		p := l.peers[slot]
		path := &p.path
		if path.pingAt == 0 {
			continue
		}
		if now >= path.pingAt {
			if path.pings == 0 {
				crowd := time.Duration(l.present.Len())
				l.routes.firstPingAt = now + crowd*crowd*firstPingGap
			}
			due = due.With(slot)
			l.countPing(p, now)
		}
		l.deadline = min(l.deadline, path.pingAt)
	}
	if !due.Empty() {
		w := l.startHeader(kindPing, Control, l.epoch, due)
		writeStamp(w, now)
		l.out.unicast = members.Set{}
		l.out.group = everyone
		l.emitWhole(w.B, nil)
		l.flushBundle()
	}
}

// countPing notes a ping to p, and gives up on multicast once too many were in vain while unicast works.
// A member that answers neither keeps its route: a copy of each datagram for it would only burden the others.
func (l *Link) countPing(p *remote, now time.Duration) {
	path := &p.path
	if path.pings == 0 {
		path.doubted = now
	}
	path.pinged = now
	path.pingAt = now + max(pathRetry, l.patience(p, path.pings, now))
	path.pings++
	answersUnicast := p.echoes.answered > path.doubted
	if path.pings >= pingsBeforeEcho && !answersUnicast {
		l.requestEcho(p, now)
	}
	if path.pings <= mostPings {
		return
	}
	recheck := min(pathRecheck*time.Duration(path.pings-mostPings), slowestRecheck)
	path.pingAt = max(path.pingAt, now+recheck)
	if answersUnicast {
		l.giveUpPath(p, now)
	}
}

func (l *Link) giveUpPath(p *remote, now time.Duration) {
	path := &p.path
	l.routes.reached = l.routes.reached.Without(p.Slot)
	if !path.reported && now-path.warned >= path.hush {
		path.reported = true
		path.warned = now
		path.hush = min(max(2*path.hush, firstHush), longestHush)
		l.Log.Warn("multicast does not reach a peer; using unicast", "peer", p.Addr)
	}
}

func (l *Link) onPong(p *remote, pinged, now time.Duration) {
	p.rtt.sample(pinged, now)
	if p.path.groups == 0 {
		return
	}
	if p.path.reported {
		l.Log.Info("multicast reaches a peer again", "peer", p.Addr)
	}
	p.path.pings = 0
	p.path.pingAt = 0
	p.path.reported = false
	l.routes.reached = l.routes.reached.With(p.Slot)
}

// sendTo sends one datagram by unicast.
func (l *Link) sendTo(p *remote, content []byte) {
	l.route(Control, members.Of(p.Slot))
	l.emit(content, nil)
	l.flushBundle()
}

// bundle is sealed datagrams of one size on their way to the same places.
type bundle struct {
	to          members.Set
	limit       int // the largest datagram that reaches all of to
	group       int // or -1
	unicast     members.Set
	bytes       []byte
	size, count int
}

// route picks how the next datagrams reach to: by the group with the fewest other
// listeners, unless those outnumber the receivers, and by unicast for the rest.
func (l *Link) route(lane Lane, to members.Set) {
	l.out.to, l.out.limit = to, l.sizeFor(to)
	l.out.group = -1
	l.out.unicast = to
	reached := to.Common(l.routes.reached)
	fewest := reached.Len()
	if lane == Control || fewest < 2 {
		return
	}
	shared := Everyone
	if reached != l.routes.listeners[everyone] {
		shared = ^Groups(0)
		for slot := range reached.All() {
			shared &= l.peers[slot].path.groups
		}
	}
	for ; shared != 0 && fewest > 0; shared &= shared - 1 {
		group := bits.TrailingZeros64(uint64(shared))
		if others := l.routes.listeners[group].Minus(to).Len(); others < fewest {
			fewest, l.out.group, l.out.unicast = others, group, to.Minus(reached)
		}
	}
}

// emit adds one datagram to the bundle, in pieces if it is too large for the route.
func (l *Link) emit(head, payload []byte) {
	if wire.Overhead+len(head)+len(payload) > l.out.limit {
		l.emitPieces(head, payload)
	} else {
		l.emitWhole(head, payload)
	}
}

// emitWhole seals one datagram and adds it to the bundle.
func (l *Link) emitWhole(head, payload []byte) {
	o := &l.out
	size := wire.Overhead + len(head) + len(payload)
	if size > o.size || len(o.bytes) != o.size*o.count || o.count == host.MaxBundleDatagrams || len(o.bytes)+size > host.MaxBundle {
		l.flushBundle()
	}
	o.count++
	if o.count == 1 {
		o.size = size
	}
	o.bytes = l.Seal.Append(o.bytes, head, payload)
}

func (l *Link) flushBundle() {
	o := &l.out
	if o.count == 0 {
		return
	}
	copies := uint64(o.unicast.Len())
	if o.group >= 0 {
		l.Network.Multicast(l.groupAddr(o.group), o.bytes, o.size)
		l.Stats.Multicasts += uint64(o.count)
		copies++
	}
	for slot := range o.unicast.All() {
		l.Network.Send(l.peers[slot].Addr, o.bytes, o.size)
	}
	l.Stats.DatagramsSent += copies * uint64(o.count)
	l.Stats.BytesSent += copies * uint64(len(o.bytes))
	o.bytes = o.bytes[:0]
	o.count = 0
}
