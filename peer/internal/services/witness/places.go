package witness

import (
	"slices"
	"time"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/paged"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// A record for the followers alone ends the batch of updates before it. So a move of a region is told at once only if it
// has changed some subscriber's scope. Any other move shows in the object's next update, and is told within moveDelay.
// A change of which attributes are in which regions is always told at once.
const moveDelay = 20 * time.Millisecond

// Place is attributes of an object that their owner sends in the same regions.
type Place struct {
	Object     hla.ObjectInstanceHandle
	Owner      hla.FederateHandle
	Attributes []omt.AttributeHandle
	// Regions is empty for the default region.
	Regions ddm.Region
	// Moved says that only the bounds may have changed, which an update may have shown already.
	Moved bool
}

// change is what the followers have yet to hear of an object.
type change byte

const (
	unchanged change = iota
	moved
	regrouped
)

// moves lists the objects that have moved, and says when the followers are to hear of them.
type moves struct {
	objects []hla.ObjectInstanceHandle
	due     time.Duration
}

// briefing tells a new follower where the objects are. If they are many, it takes several slices of the backlog of package objects.
// That package rescopes an object that has regions before an update of it leaves meanwhile, and the follower is then told of that one out of turn.
type briefing struct {
	follower *bus.Federate
	told     paged.Table[hla.ObjectInstanceHandle, struct{}]
}

// Follow has every federate, present or future, tell this tool of its update regions and its requests for values.
// The tool must subscribe first, so that it knows the objects.
func (p *Part) Follow() {
	p.follows = true
	p.sendFollow(p.Roster.Others())
}

func (p *Part) sendFollow(to members.Set) { p.Outbox.Send(to, bus.RecordFollow, func(*wire.Buffer) {}) }

// Followers implements messages.Witness.
func (p *Part) Followers() members.Set { return p.followers.Common(p.Roster.Tools()) }

// HasOverfullFollower reports whether services must wait, since the changes that are told at once have overfilled a follower's queue.
// A follower itself never waits, or two of them could wait for each other.
func (p *Part) HasOverfullFollower() bool {
	return !p.followers.Empty() && !p.follows && p.Flow.Overfull().Meets(p.Followers())
}

func (p *Part) onFollow(from *bus.Federate, _ *wire.Reader) {
	if !from.IsTool() {
		return
	}
	p.followers = p.followers.With(from.Slot)
	b := &briefing{follower: from}
	p.briefings = append(p.briefings, b)
	p.Objects.EachInSlices(func(o *objects.Object) { p.brief(b, o) }, func() { p.endBriefing(b) })
}

// brief tells a new follower the places of an object, unless it has been told them.
func (p *Part) brief(b *briefing, o *objects.Object) {
	mayHavePlaces := o.Shared || len(o.Terms) > 0
	if !mayHavePlaces || b.follower.Left || b.told.Has(o.Handle) {
		return
	}
	b.told.Set(o.Handle, struct{}{})
	p.sendPlaces(members.Of(b.follower.Slot), o, regrouped)
}

func (p *Part) endBriefing(ended *briefing) {
	p.briefings = slices.DeleteFunc(p.briefings, func(b *briefing) bool { return b == ended })
}

// ObjectRegistered implements objects.RegistrationListener.
func (p *Part) ObjectRegistered(o *objects.Object) {
	if len(o.Terms) > 0 && !p.followers.Empty() {
		// Sent to all, the record shares the batch of the registration.
		p.sendPlaces(p.Roster.Others(), o, regrouped)
	}
}

// RegionsMoved implements objects.PlaceListener.
func (p *Part) RegionsMoved(list []*objects.Object) {
	if p.followers.Empty() {
		return
	}
	if len(p.moves.objects) == 0 {
		p.moves.due = p.Scheduler.Now() + moveDelay
		p.Scheduler.SetAlarm(p.moves.due)
	}
	for _, o := range list {
		if p.unsent.Get(o.Handle) == unchanged {
			p.unsent.Set(o.Handle, moved)
			p.moves.objects = append(p.moves.objects, o.Handle)
		}
	}
}

// RegionsChanged implements objects.PlaceListener.
func (p *Part) RegionsChanged(o *objects.Object) {
	if !p.followers.Empty() {
		p.unsent.Set(o.Handle, regrouped)
	}
}

// Rescoped implements objects.PlaceListener.
func (p *Part) Rescoped(o *objects.Object, scopesChanged bool) {
	for _, b := range p.briefings {
		p.brief(b, o)
	}
	if p.unsent.Len() == 0 {
		return
	}
	if scopesChanged || p.unsent.Get(o.Handle) == regrouped {
		p.sendUnsent(o.Handle)
	}
}

func (p *Part) tick(now time.Duration) {
	if len(p.moves.objects) == 0 {
		return
	}
	if now >= p.moves.due && !p.followersHaveRoom() {
		p.moves.due = now + moveDelay
	}
	if now < p.moves.due {
		p.Scheduler.SetAlarm(p.moves.due)
		return
	}

	for _, handle := range p.moves.objects {
		p.sendUnsent(handle)
	}
	p.moves.objects = p.moves.objects[:0]
	p.Outbox.RequestFlush()
}

// followersHaveRoom reports whether neither the links to the followers nor their queues are full.
func (p *Part) followersHaveRoom() bool {
	followers := p.Followers()
	return p.Outbox.Congested(followers).Empty() && p.Flow.Blocking(link.Data, followers).Empty()
}

func (p *Part) sendUnsent(handle hla.ObjectInstanceHandle) {
	unsent := p.unsent.Get(handle)
	if unsent == unchanged {
		return
	}
	p.unsent.Delete(handle)
	o := p.Objects.Find(handle)
	if o != nil {
		p.sendPlaces(p.Followers(), o, unsent)
	}
}

// sendPlaces sends the regions of this federate's attributes of an object. A move leaves out those in the default region.
func (p *Part) sendPlaces(to members.Set, o *objects.Object, why change) {
	if o.Deleted {
		return
	}
	places := p.Objects.RegionalPlaces(o)
	if why == regrouped {
		plain := p.Objects.InDefaultRegion(o)
		if len(plain) > 0 {
			places = append(places, objects.Association{Attributes: plain})
		}
	}
	if len(places) == 0 {
		return
	}

	p.Outbox.Send(to, bus.RecordPlaces, func(w *wire.Buffer) {
		w.Uint(uint64(o.Handle))
		w.Bool(why == moved)
		w.Len(len(places))
		for _, place := range places {
			wire.PutList(w, place.Attributes)
			regions.Encode(w, regions.Union(place.Regions, &p.shape))
		}
	})
}

func (p *Part) onPlaces(from *bus.Federate, r *wire.Reader) {
	placed := p.listener.Placed
	if placed == nil || !p.follows {
		return
	}
	// A number takes up to eight times as much room in memory as in the record.
	size := 8 * len(r.Rest())
	handle := hla.ObjectInstanceHandle(r.Uint())
	onlyMoved := r.Bool()
	places := make([]Place, r.Count())
	for i := range places {
		places[i] = Place{Object: handle, Owner: from.Handle, Moved: onlyMoved}
		places[i].Attributes = wire.List[omt.AttributeHandle](r)
		places[i].Regions = regions.Decode(r, nil)
	}

	o := p.Objects.Find(handle)
	if !r.OK() || o == nil || o.Known == 0 {
		return
	}
	p.Callbacks.NotifyWithSize(size, func(*hla.Callbacks) {
		for _, place := range places {
			placed(place)
		}
	})
}
