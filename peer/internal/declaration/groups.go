package declaration

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/peer/internal/bus"
	"github.com/meshrti/meshrti/peer/internal/link"
	"github.com/meshrti/meshrti/peer/internal/members"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// Of an execution's multicast groups, the first are the cells of the DDM grid,
// the last is link.Everyone, and classes share those between.
const (
	allCells    = link.Groups(1)<<ddm.Groups - 1
	classGroups = 63 - ddm.Groups
)

// groups is which multicast groups this federate's subscriptions touch.
type groups struct {
	// areas counts, by cell, the areas that touch it.
	areas   [ddm.Groups]int
	changed bool
}

func (p *Part) setAreaGroups(area *Area, shape ddm.Region) {
	if area.Federate != p.bus.Self {
		return
	}
	now := ddm.GroupsOf(shape, func(d ddm.Dimension) uint64 { return p.bus.Model.Dimensions[d-1].UpperBound })
	if now == area.groups {
		return
	}
	for cell := range p.groups.areas {
		before := p.groups.areas[cell]
		p.groups.areas[cell] += int(now>>cell&1) - int(area.groups>>cell&1)
		p.groups.changed = p.groups.changed || (before == 0) != (p.groups.areas[cell] == 0)
	}
	area.groups = now
}

// settleGroups joins the groups that the subscriptions touch, and says so to the senders.
func (p *Part) settleGroups() {
	if !p.groups.changed {
		return
	}
	p.groups.changed = false
	wanted := link.Everyone
	for cell, areas := range p.groups.areas {
		if areas > 0 {
			wanted |= 1 << cell
		}
	}
	for topic, interest := range p.own.interests {
		if !interest.Plain {
			continue
		}
		if wanted |= 1 << (ddm.Groups + (topic.Class+7*uint32(topic.Kind))%classGroups); hasDimensions(p.bus, topic) {
			wanted |= allCells
		}
	}
	if wanted != p.bus.Link.Listening() {
		p.bus.Link.Listen(wanted)
		p.sendGroups(p.bus.Others)
	}
}

func (p *Part) sendGroups(to members.Set) {
	p.bus.Declare(to, bus.RecordGroups, false, func(w *wire.Buffer) { w.Fixed(uint64(p.bus.Link.Listening())) })
}

// hasDimensions reports whether messages on a topic can be sent in regions.
func hasDimensions(b *bus.Bus, topic Topic) bool {
	switch topic.Kind {
	case Attribute:
		return len(b.Model.Attributes[topic.Member-1].Dimensions)+len(b.Model.ObjectClasses[topic.Class-1].Dimensions) > 0
	case Interaction:
		return len(b.Model.InteractionClasses[topic.Class-1].Dimensions) > 0
	}
	return false
}
