package peer_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
)

// policyGame adds real-time policies to a random game. The players send Alerts, and register, update, hand
// over and delete Beacons, all in receive order and under policies that each picks at random.
//
// The reference checks these messages like any other, but a copy that a policy may drop is not sure to come.
// This model adds that the values of an attribute never go back, and that a last value is the latest and does come.
type policyGame struct {
	*randomGame
	players map[*player]*policyPlayer
	beacons map[peer.ObjectInstanceHandle]*beacon
	values  map[int]*beaconValue
	// points holds, by label, who registered a point and how many messages had been sent by then.
	points map[string]registeredPoint
}

type registeredPoint struct {
	by    string
	after int
}

// policyPlayer is what policyGame knows of a player, for one join.
type policyPlayer struct {
	// policies has those of Alert under attribute 0.
	policies map[peer.AttributeHandle]peer.Policy
	known    []*beacon
	seen     map[*beaconAttribute]int
	joinedAt time.Duration
	// wasConstrained says that its messages may have been held back while other callbacks ran.
	wasConstrained bool
}

type beacon struct {
	handle     peer.ObjectInstanceHandle
	registrant *player
	attributes map[peer.AttributeHandle]*beaconAttribute
	deleted    bool
}

type beaconAttribute struct {
	handle peer.AttributeHandle
	of     *beacon
	owner  *player
	span   *refSpan
	latest *beaconValue
}

// beaconValue is one update of an attribute.
type beaconValue struct {
	*refMessage
	attribute *beaconAttribute
	// repeats says that it was sent as a last value, and kept that it still is one.
	repeats, kept bool
	replacedAt    time.Duration
	// knownSpans is, for each federate, the oldest of its subscriptions that the sender may have known.
	knownSpans refKnowledge
}

var (
	signalsWorld = worldPlus("signals.xml")
	signalsModel = must(omt.Standard().Merge(signalsWorld.Modules...))

	beaconClass      = must(signalsModel.ObjectClass("Beacon"))
	beaconAttributes = attributeSet(must(beaconClass.Attribute("Alarm")).Handle, must(beaconClass.Attribute("Level")).Handle)
	alertClass       = must(signalsModel.InteractionClass("Alert"))
	alertPadding     = incompressible(0, 200<<10)
)

// shortLife is a lifespan that many messages outlast.
const shortLife = 300 * time.Microsecond

func TestRandomFederationsWithPoliciesAgreeWithTheReference(t *testing.T) {
	checked := map[string]int{}
	complete := eachSeed(t, 36, func(r *rig, random *rand.Rand) { playWithPolicies(r, random, checked) })
	if complete {
		expectTried(t, checked,
			"priority",
			"priority overtaking",
			"keep latest",
			"last value",
			"beacon transfer",
			"beacon removal",
			"announcement",
			"restore")
	}
}

// In this run an owner's alarm rings between the arrival of a subscription and the scopes that it calls for.
func TestALastValueFollowsTheDiscoveryThoughAnAlarmRings(t *testing.T) {
	playSeed(t, 2766, func(r *rig, random *rand.Rand) { playWithPolicies(r, random, map[string]int{}) })
}

func playWithPolicies(r *rig, random *rand.Rand, checked map[string]int) {
	g := newRandomGame(r, random, checked)
	if random.IntN(4) == 0 {
		g.addTransfers()
	}
	g.addPolicies()
	g.run()
}

func (g *randomGame) addPolicies() {
	s := &policyGame{
		randomGame: g, players: map[*player]*policyPlayer{}, beacons: map[peer.ObjectInstanceHandle]*beacon{},
		values: map[int]*beaconValue{}, points: map[string]registeredPoint{},
	}
	g.federation.Modules = signalsWorld.Modules
	g.moves = append(slices.Clone(g.moves),
		randomMove{30, s.alert}, randomMove{60, s.signal}, randomMove{8, s.register}, randomMove{3, s.delete},
		randomMove{6, s.pickSendingPolicies}, randomMove{10, (*player).moveRegion}, randomMove{2, s.registerPoint})
	g.tweaks = append(g.tweaks, s.listen)
	g.observers = append(g.observers, s.follow)
}

func (s *policyGame) follow(p *player, stage playerStage) {
	switch stage {
	case stageSubscribed:
		s.enter(p)
	case stageResigning:
		s.leave(p)
	case stageFinished:
		s.checkLastValues(p)
	default:
	}
}

// enter picks the policies of a player that has just joined, and declares.
func (s *policyGame) enter(p *player) {
	u := &policyPlayer{policies: map[peer.AttributeHandle]peer.Policy{}, seen: map[*beaconAttribute]int{}, joinedAt: s.Sim.Now()}
	s.players[p] = u
	lifespans := []time.Duration{0, 0, 0, time.Hour, shortLife}
	u.policies[0] = peer.Policy{Class: "Alert", Lifespan: pickOne(s.Rand, lifespans...)}
	for _, a := range beaconAttributes {
		u.policies[a] = peer.Policy{
			Class: "Beacon", Attribute: signalsModel.Attributes[a-1].Name, KeepLatest: s.IntN(3) == 0,
			Lifespan: pickOne(s.Rand, lifespans...), Deadline: pickOne(s.Rand, 0, time.Millisecond),
		}
	}

	s.pickSendingPolicies(p)
	listening := []peer.RegionHandle{p.listening}
	p.check(p.PublishInteractionClass(alertClass.Handle))
	p.check(p.SubscribeInteractionClassWithRegions(alertClass.Handle, listening))
	p.check(p.PublishObjectClassAttributes(beaconClass.Handle, beaconAttributes))
	p.check(p.SubscribeObjectClassAttributesWithRegions(
		beaconClass.Handle,
		[]peer.AttributeRegions{{Attributes: beaconAttributes, Regions: listening}},
	))
}

func (s *policyGame) pickSendingPolicies(p *player) {
	u := s.players[p]
	budgets := []time.Duration{0, 0, 100 * time.Microsecond, 20 * time.Millisecond}
	all := []peer.Policy{{Class: "Event", LatencyBudget: pickOne(s.Rand, budgets...)}}
	for _, a := range append(attributeSet(0), beaconAttributes...) {
		policy := u.policies[a]
		policy.Priority = s.IntN(2) == 0
		policy.LatencyBudget = pickOne(s.Rand, budgets...)
		policy.LastValues = a != 0 && s.IntN(3) > 0
		u.policies[a] = policy
		all = append(all, policy)
	}

	for _, v := range s.values {
		if v.attribute.owner == p && !u.policies[v.attribute.handle].LastValues {
			v.kept = false
		}
	}
	p.record("has the policies", all)
	p.check(p.SetPolicies(all...))
}

// leave notes what a resignation does to the beacons.
func (s *policyGame) leave(p *player) {
	for _, b := range s.players[p].known {
		if b.registrant == p {
			s.noteDeletion(p, b)
		}
		for _, a := range b.attributes {
			if a.owner == p {
				a.disown()
			}
		}
	}
}

func (a *beaconAttribute) disown() {
	a.owner = nil
	a.span = nil
	if a.latest != nil {
		a.latest.kept = false
	}
}

// eachCopy visits a message at each of its receivers, with the receiver's policy for an attribute.
func (s *policyGame) eachCopy(m *refMessage, a peer.AttributeHandle, visit func(*refCopy, peer.Policy)) {
	for p, u := range s.players {
		c := p.find(m.id)
		if c != nil {
			visit(c, u.policies[a])
		}
	}
}

// alert sends an Alert.
func (s *policyGame) alert(p *player) {
	m := &refMessage{receiveOrder: true, priority: s.players[p].policies[0].Priority, span: new(p.randomSpan(400))}
	p.check(p.MoveRegion(p.from, peer.Extent{m.span.inX()}))
	// A large one keeps its lane busy, and may fill a window.
	size := pickOne(s.Rand, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 5<<10, 5<<10, 5<<10, len(alertPadding))
	values := []peer.ParameterValue{{Handle: alertClass.Parameters[0].Handle, Data: alertPadding[:size]}}
	p.emit(m, func(options ...peer.SendOption) (peer.RetractionHandle, error) {
		s.eachCopy(m, 0, func(c *refCopy, policy peer.Policy) { c.sure = c.sure && policy.Lifespan != shortLife })
		return p.SendInteraction(s.ctx, alertClass.Handle, values, options...)
	}, peer.InRegions(p.from))
}

func (s *policyGame) register(p *player) {
	span := new(p.randomSpan(400))
	pairs := []peer.AttributeRegions{{Attributes: beaconAttributes, Regions: []peer.RegionHandle{must(p.NewRegion(span.inX()))}}}
	b := &beacon{registrant: p, attributes: map[peer.AttributeHandle]*beaconAttribute{}}
	b.handle = must(p.RegisterObjectInstanceWithRegions(s.ctx, beaconClass.Handle, "", pairs))
	for _, a := range beaconAttributes {
		b.attributes[a] = &beaconAttribute{handle: a, of: b, owner: p, span: span}
	}
	p.record("registers", b.handle, "in", span)
	s.beacons[b.handle] = b
	s.players[p].known = append(s.players[p].known, b)
	s.update(p, b.attributes[beaconAttributes[0]])
}

// pick returns one of the beacons that a player knows and that stand, or nil.
func (s *policyGame) pick(p *player) *beacon {
	standing := slices.DeleteFunc(slices.Clone(s.players[p].known), func(b *beacon) bool { return b.deleted })
	if len(standing) == 0 {
		return nil
	}
	return pickOne(s.Rand, standing...)
}

// signal updates an attribute of a beacon if the player owns it, and else asks for it.
func (s *policyGame) signal(p *player) {
	b := s.pick(p)
	if b == nil {
		s.register(p)
		return
	}
	a := b.attributes[pickOne(s.Rand, beaconAttributes...)]
	if a.owner == p {
		s.update(p, a)
		return
	}
	p.record("asks for", b.handle, a.handle)
	err := p.AttributeOwnershipAcquisition(b.handle, attributeSet(a.handle), nil)

	// A notification that waits in a save takes effect there.
	if !errors.Is(err, peer.ErrFederateOwnsAttributes) {
		p.check(err)
	}
}

func (s *policyGame) update(p *player, a *beaconAttribute) {
	policy := s.players[p].policies[a.handle]
	m := &refMessage{receiveOrder: true, priority: policy.Priority, span: a.span}
	v := &beaconValue{refMessage: m, attribute: a, repeats: policy.LastValues, kept: policy.LastValues, knownSpans: refKnowledge{}}
	for _, f := range s.federates {
		v.knownSpans[f] = max(f.fenced, p.known[f])
	}
	earlier := a.latest
	a.latest = v
	p.emit(m, func(options ...peer.SendOption) (peer.RetractionHandle, error) {
		p.record("updates", a.of.handle, a.handle)
		s.values[m.id] = v
		s.eachCopy(m, a.handle, func(c *refCopy, policy peer.Policy) {
			c.sure = c.sure && policy.Lifespan != shortLife
			c.merges = policy.KeepLatest
		})
		s.noteReplacement(earlier, v)
		h, err := p.UpdateAttributeValues(
			s.ctx,
			a.of.handle,
			[]peer.AttributeValue{{Handle: a.handle, Data: []byte(strconv.Itoa(m.id))}},
			options...,
		)

		if a.of.deleted { // while the update waited
			return h, nil
		}
		return h, err
	})
	if earlier != nil {
		earlier.replacedAt = s.Sim.Now()
	}
}

// noteReplacement excuses the earlier values of an attribute at those who keep only the latest, and may get the later one.
func (s *policyGame) noteReplacement(earlier, later *beaconValue) {
	if earlier == nil {
		return
	}
	for p := range s.players {
		for _, c := range p.inbox {
			v := s.values[c.id]
			if c.merges && v != later && v.attribute == later.attribute {
				c.sure = false
			}
		}
	}
}

func (s *policyGame) delete(p *player) {
	b := s.pick(p)
	if b == nil || b.registrant != p {
		return
	}
	p.record("deletes", b.handle)
	s.noteDeletion(p, b)
	p.check(errOf(p.DeleteObjectInstance(s.ctx, b.handle)))
}

// noteDeletion excuses the updates that race with a deletion, which are those of other owners.
func (s *policyGame) noteDeletion(by *player, b *beacon) {
	b.deleted = true
	for _, v := range s.values {
		if v.attribute.of == b && v.sender != by.name {
			s.eachCopy(v.refMessage, 0, func(c *refCopy, _ peer.Policy) { c.sure = false })
		}
	}
	for _, c := range by.inbox {
		v := s.values[c.id]
		if v != nil && v.attribute.of == b {
			c.sure = false
		}
	}
}

func (s *policyGame) registerPoint(p *player) {
	label := fmt.Sprint("point", len(s.points))
	s.points[label] = registeredPoint{by: p.name, after: s.messages}
	p.record("registers", label)
	p.check(p.RegisterFederationSynchronizationPoint(label, nil))
}
