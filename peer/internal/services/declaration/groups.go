package declaration

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Of an execution's multicast groups, the first are the cells of the DDM grid,
// the last is link.Everyone, and classes share those between.
const (
	allCells    = link.Groups(1)<<ddm.Groups - 1
	classGroups = 63 - ddm.Groups
)

// groups is which multicast groups this federate's subscriptions touch.
type groups struct {
	// users counts, by group, the areas and the topics that touch it.
	users [ddm.Groups + classGroups]int
	// topics holds what each subscription with the default region touches.
	topics byTopic[link.Groups]
	// areasExist says that some federate has subscribed in a region since this one joined. Until then, no sender gains by a cell's
	// group, so none is joined. The kernel goes through a socket's groups for each multicast, which makes needless ones costly.
	areasExist bool
	// changed says that the groups to join may have changed since updateGroups ran.
	changed bool
}

// move counts a user that touched some groups, and now touches others.
func (g *groups) move(from, to link.Groups) {
	if from == to {
		return
	}
	for group, before := range g.users {
		g.users[group] += int(to>>group&1) - int(from>>group&1)
		wasUsed := before > 0
		isUsed := g.users[group] > 0
		if wasUsed != isUsed {
			g.changed = true
		}
	}
}

func (p *Part) setAreaGroups(area *Area, shape ddm.Region) {
	if !p.groups.areasExist {
		p.groups.areasExist = true
		p.groups.changed = true
		p.scheduler.RequestReconcile()
	}
	if area.Federate != p.roster.Self() {
		return
	}
	now := ddm.GroupsOf(shape, func(d ddm.Dimension) uint64 { return p.fom.Model().Dimensions[d-1].UpperBound })
	p.groups.move(link.Groups(area.groups), link.Groups(now))
	area.groups = now
}

// setTopicGroups follows a change of this federate's subscription to a topic.
func (p *Part) setTopicGroups(topic Topic) {
	before := p.groups.topics.get(topic)
	interest := p.own.interests.get(topic)
	if interest == nil || !interest.Plain {
		p.groups.move(before, 0)
		p.groups.topics.delete(topic)
		return
	}
	now := classGroupOf(topic)
	if hasDimensions(p.fom.Model(), topic) {
		now |= allCells
	}
	p.groups.move(before, now)
	p.groups.topics.set(topic, now)
}

// classGroupOf spreads the classes over their groups. The offset keeps apart classes of different kinds that have one handle.
func classGroupOf(topic Topic) link.Groups {
	offset := uint32(topic.Kind) * (classGroups / 2)
	return 1 << (ddm.Groups + (topic.Class+offset)%classGroups)
}

// updateGroups joins the groups that the subscriptions touch, and says so to the senders.
func (p *Part) updateGroups() {
	if !p.groups.changed {
		return
	}
	p.groups.changed = false
	wanted := link.Everyone
	for group, users := range p.groups.users {
		if users > 0 {
			wanted |= 1 << group
		}
	}
	if !p.groups.areasExist {
		wanted &^= allCells
	}
	if wanted != p.outbox.Listening() {
		p.outbox.Listen(wanted)
		congested := p.outbox.Congested(p.roster.Others())
		p.sendGroups(p.roster.Others().Minus(congested))
		p.unsentGroups.Add(congested, struct{}{})
	}
}

func (p *Part) sendGroups(to members.Set) {
	p.outbox.Declare(to, bus.RecordGroups, unfenced, func(w *wire.Buffer) { w.Fixed(uint64(p.outbox.Listening())) })
}

func (p *Part) onGroups(from *bus.Federate, r *wire.Reader) {
	listening := link.Groups(r.Fixed())
	p.outbox.SetGroups(from.Slot, listening)
}

// hasDimensions reports whether messages on a topic can be sent in regions.
func hasDimensions(model *omt.Model, topic Topic) bool {
	switch topic.Kind {
	case Attribute:
		return len(model.Attributes[topic.Member-1].Dimensions)+len(model.ObjectClasses[topic.Class-1].Dimensions) > 0
	case Interaction:
		return len(model.InteractionClasses[topic.Class-1].Dimensions) > 0
	}
	return false
}
