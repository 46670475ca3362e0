package declaration

import (
	"maps"
	"slices"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Part is the declarations of one execution, as one federate sees them.
type Part struct {
	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler

	regions *regions.Part
	// followed is the model that SubscribeToEverything last subscribed to. It outlasts a tool's joining anew.
	followed *omt.Model
	// These merge the moves of an area, and the changes of groups, that a congested federate is yet to hear of.
	unsentMoves  *bus.Latest[*Area]
	unsentGroups *bus.Latest[struct{}]
	listeners    listeners
	state
}

// state is what lasts for one join.
type state struct {
	tables       [members.Max]*table
	own          *table
	ownAreas     ddm.Index[*Area]
	otherAreas   ddm.Index[*Area]
	found        []*Area
	audiences    [kinds]audiences
	publications publications
	groups       groups
}

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	FOM       *bus.FOM
	Outbox    *bus.Outbox
	Entries   *bus.Entries
	Scheduler *bus.Scheduler
}

// New adds the part to an execution.
func New(deps Deps, r *regions.Part) *Part {
	p := &Part{
		roster:    deps.Roster,
		fom:       deps.FOM,
		outbox:    deps.Outbox,
		entries:   deps.Entries,
		scheduler: deps.Scheduler,
		regions:   r,
	}
	deps.Registry.Add(bus.Hooks{Started: p.started, Stopped: p.stopped, Joined: p.followModel, Greet: p.greet, Departed: p.departed, Reconcile: p.settleGroups})
	deps.Registry.OnRecord(bus.RecordSubscription, p.onSubscription)
	deps.Registry.OnRecord(bus.RecordArea, p.onArea)
	deps.Registry.OnRecord(bus.RecordGroups, func(from *bus.Federate, r *wire.Reader) { p.outbox.SetGroups(from.Slot, link.Groups(r.Fixed())) })
	r.OnMoved(p.moved)
	p.unsentMoves = bus.NewLatest(p.outbox, func(to members.Set, area *Area) { p.sendArea(to, false, area) })
	p.unsentGroups = bus.NewLatest(p.outbox, func(to members.Set, _ struct{}) { p.sendGroups(to) })
	return p
}

func (p *Part) started() {
	p.state = state{groups: groups{changed: true, topics: map[Topic]link.Groups{}}}
	p.publications.directed = map[omt.InteractionClassHandle]int{}
	for _, f := range p.roster.Federates() {
		p.tables[f.Slot] = newTable(f)
	}
	p.own = p.tables[p.roster.Self().Slot]
}

func (p *Part) stopped() {
	p.state = state{}
	p.outbox.Listen(0)
	for slot := range p.roster.Others().All() {
		p.outbox.SetGroups(slot, 0)
	}
}

func (p *Part) departed(d bus.Departure) {
	if d.Member == p.entries.OwnMember() {
		p.followed = nil
	}
	p.outbox.SetGroups(d.Slot, 0)
	if t := p.tables[d.Slot]; t != nil {
		for _, area := range t.sortedAreas() {
			p.otherAreas.Delete(area)
		}
		p.tables[d.Slot] = nil
		p.audiences = [kinds]audiences{}
	}
}

// Subscribe adds or changes subscriptions to members of one class, in a region or, if it is nil, the default one.
func (p *Part) Subscribe(kind Kind, class uint32, memberList []uint32, region *regions.Region, terms Terms) {
	p.declare(kind, class, memberList, region, &terms)
}

// Unsubscribe undoes Subscribe.
func (p *Part) Unsubscribe(kind Kind, class uint32, memberList []uint32, region *regions.Region) {
	p.declare(kind, class, memberList, region, nil)
}

func (p *Part) declare(kind Kind, class uint32, memberList []uint32, region *regions.Region, terms *Terms) {
	if len(memberList) == 0 {
		return
	}
	var area *Area
	if region != nil {
		area = p.own.areas[region.Handle]
		if area == nil && terms == nil {
			return
		} else if area == nil {
			area = p.place(p.own, region.Handle, region.Shape)
			p.sendArea(p.roster.Others(), true, area)
			region.Uses++
		}
	}
	p.sendSubscription(p.roster.Others(), true, kind, class, memberList, area, terms)
	p.apply(p.own, kind, class, memberList, area, terms)
	if area != nil && len(area.Topics) == 0 {
		region.Uses--
	}
}

func (p *Part) apply(t *table, kind Kind, class uint32, memberList []uint32, area *Area, terms *Terms) {
	changed := false
	for _, member := range memberList {
		topic := Topic{kind, class, member}
		changed = t.set(topic, area, terms) || changed
		if t == p.own {
			p.setTopicGroups(topic)
		}
	}
	if area != nil {
		p.areaChanged(area, nil)
		if len(area.Topics) == 0 {
			p.index(t).Delete(area)
			p.setAreaGroups(area, nil)
			delete(t.areas, area.Handle)
		}
	}
	p.scheduler.RequestReconcile()
	if changed {
		p.audiences[kind].outdate()
		for _, hear := range p.listeners.interestChanged {
			hear(t.federate, kind, class)
		}
		for _, hear := range p.listeners.topicsChanged {
			hear(t.federate, kind, class, memberList)
		}
	}
}

func (p *Part) index(t *table) *ddm.Index[*Area] {
	if t == p.own {
		return &p.ownAreas
	}
	return &p.otherAreas
}

// place makes or moves an area. It keeps shape.
func (p *Part) place(t *table, h hla.RegionHandle, shape ddm.Region) *Area {
	area := t.areas[h]
	if area == nil {
		area = &Area{Federate: t.federate, Handle: h, Topics: map[Topic]Terms{}}
		t.areas[h] = area
	} else {
		p.areaChanged(area, shape)
	}
	area.Shape = shape
	p.scheduler.RequestReconcile()
	p.index(t).Set(area, shape)
	p.setAreaGroups(area, shape)
	return area
}

func (p *Part) areaChanged(area *Area, other ddm.Region) {
	if area.Federate != p.roster.Self() {
		for _, hear := range p.listeners.areaChanged {
			hear(area.Shape, other)
		}
	}
}

func (p *Part) moved(r *regions.Region) {
	if p.own.areas[r.Handle] == nil {
		return
	}
	area := p.place(p.own, r.Handle, r.Shape)
	congested := p.outbox.Congested(p.roster.Others())
	p.sendArea(p.roster.Others().Minus(congested), true, area)
	p.unsentMoves.Add(congested, area)
}

func (p *Part) sendArea(to members.Set, fence bool, area *Area) {
	p.outbox.Declare(to, bus.RecordArea, fence, func(w *wire.Buffer) {
		w.Uint(uint64(area.Handle))
		regions.Encode(w, area.Shape)
	})
}

func (p *Part) onArea(from *bus.Federate, r *wire.Reader) {
	if h, shape := hla.RegionHandle(r.Uint()), regions.Decode(r, nil); r.OK() {
		p.place(p.tables[from.Slot], h, shape)
	}
}

func (p *Part) sendSubscription(to members.Set, fence bool, kind Kind, class uint32, memberList []uint32, area *Area, terms *Terms) {
	p.outbox.Declare(to, bus.RecordSubscription, fence, func(w *wire.Buffer) {
		w.Byte(byte(kind))
		w.Uint(uint64(class))
		wire.PutList(w, memberList)
		if area == nil {
			w.Uint(0)
		} else {
			w.Uint(uint64(area.Handle))
		}
		if terms != nil {
			terms.Encode(w)
		}
	})
}

func (p *Part) onSubscription(from *bus.Federate, r *wire.Reader) {
	t := p.tables[from.Slot]
	kind := Kind(r.Byte())
	class := uint32(r.Uint())
	memberList := wire.List[uint32](r)
	h := hla.RegionHandle(r.Uint())
	var terms *Terms
	if r.More() {
		terms = new(DecodeTerms(r))
	}
	classes := len(p.fom.Model().ObjectClasses)
	if kind == Interaction {
		classes = len(p.fom.Model().InteractionClasses)
	}
	if kind >= kinds || class == 0 || int(class) > classes || h != 0 && t.areas[h] == nil {
		r.Fail()
	}
	if r.OK() {
		p.apply(t, kind, class, memberList, t.areas[h], terms)
	}
}

// OverlapsDiffer reports whether another federate's area may overlap one of two shapes but not the other.
func (p *Part) OverlapsDiffer(a, b ddm.Region) bool {
	p.found = p.otherAreas.Differing(a, b, p.found[:0], 0)
	return len(p.found) > 0
}

// EachSubscription shows this federate's subscriptions in a fixed order. The area is nil for the default region.
func (p *Part) EachSubscription(visit func(Topic, *Area, Terms)) {
	for _, topic := range slices.SortedFunc(maps.Keys(p.own.interests), compareTopics) {
		if i := p.own.interests[topic]; i.Plain {
			visit(topic, nil, i.Terms)
		}
	}
	for _, area := range p.own.sortedAreas() {
		for _, topic := range slices.SortedFunc(maps.Keys(area.Topics), compareTopics) {
			visit(topic, area, area.Topics[topic])
		}
	}
}

// greet needs no fence, since the newcomer sends nothing until every greeting has come. With
// one, each greeting would wait for the acknowledgement of the last.
func (p *Part) greet(f *bus.Federate) {
	p.tables[f.Slot] = newTable(f)
	to := members.Of(f.Slot)
	p.sendGroups(to)
	for _, area := range p.own.sortedAreas() {
		p.sendArea(to, false, area)
	}
	p.EachSubscription(func(topic Topic, area *Area, terms Terms) {
		p.sendSubscription(to, false, topic.Kind, topic.Class, []uint32{topic.Member}, area, &terms)
	})
}

// Attributes undoes Members.
func Attributes(memberList []uint32) []omt.AttributeHandle {
	attributes := make([]omt.AttributeHandle, len(memberList))
	for i, member := range memberList {
		attributes[i] = omt.AttributeHandle(member)
	}
	return attributes
}

// Members converts attribute or interaction class handles for Subscribe.
func Members[H omt.AttributeHandle | omt.InteractionClassHandle](handles []H) []uint32 {
	list := make([]uint32, len(handles))
	for i, h := range handles {
		list[i] = uint32(h)
	}
	return list
}
