package federation

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Points is the synchronization points of one execution.
type Points struct {
	roster    *bus.Roster
	entries   *bus.Entries
	callbacks *bus.Callbacks
	queue     *delivery.Queue

	points map[string]*point
	// registered counts the points that there have been.
	registered uint64
	// achieved holds the labels that this federate has achieved and that are not yet complete.
	achieved map[string]*Meeting
}

// Meeting is this federate's wait at a point.
type Meeting struct {
	// Done is set when its FederationSynchronized callback's turn has come.
	Done bool
}

type point struct {
	// number orders the points by age.
	number uint64
	label  string
	tag    []byte
	// open says that it takes in whoever joins.
	open bool
	// awaited is those of set that have not achieved it.
	set, awaited, failed []hla.FederateHandle
}

// How a federate comes to a point.
const (
	achieveFailed byte = iota
	achieveSucceeded
	achieveAnyway // registering it, if nobody has
)

// PointsDeps are what the part uses.
type PointsDeps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	Entries   *bus.Entries
	Callbacks *bus.Callbacks
	Queue     *delivery.Queue
}

// NewPoints adds the part to an execution.
func NewPoints(deps PointsDeps) *Points {
	p := &Points{
		roster:    deps.Roster,
		entries:   deps.Entries,
		callbacks: deps.Callbacks,
		queue:     deps.Queue,
		points:    map[string]*point{},
	}
	deps.Registry.Add(bus.Hooks{
		Section:  bus.SectionPoints,
		Snapshot: p.SaveShared, Restore: p.restore, Joined: p.joined, Departed: p.departed, Status: p.status,
		Started: func() { p.achieved = map[string]*Meeting{} },
	})
	deps.Registry.OnEntry(bus.EntryRegisterPoint, p.onRegister)
	deps.Registry.OnEntry(bus.EntryAchievePoint, p.onAchieve)
	return p
}

func (p *Points) file(o *point) {
	p.registered++
	o.number = p.registered
	p.points[o.label] = o
}

func byAge(a, b *point) int { return cmp.Compare(a.number, b.number) }

// all returns the open points, the oldest first.
func (p *Points) all() []*point { return slices.SortedFunc(maps.Values(p.points), byAge) }

func (p *Points) isIn(set []hla.FederateHandle) bool {
	return p.roster.Self() != nil && slices.Contains(set, p.roster.Self().Handle)
}

// Register proposes a point for a set of federates, or for all if it is empty.
func (p *Points) Register(label string, tag []byte, set []hla.FederateHandle) error {
	if err := cmp.Or(checkLabel(label), bus.CheckTag(tag)); err != nil {
		return err
	}
	if slices.Contains(set, 0) {
		return fmt.Errorf("%w: 0", hla.ErrInvalidFederateHandle)
	}
	p.entries.Propose(bus.EntryRegisterPoint, func(w *wire.Buffer) {
		w.Text(label)
		w.Bytes(tag)
		wire.PutList(w, slices.Compact(slices.Sorted(slices.Values(set))))
	})
	return nil
}

func checkLabel(label string) error {
	if strings.TrimSpace(label) == "" {
		return errors.New("the label is blank")
	}
	return bus.CheckName("the label", label)
}

func (p *Points) onRegister(origin *bus.Federate, r *wire.Reader) error {
	label := r.Text()
	tag := bytes.Clone(r.Bytes())
	set := wire.List[hla.FederateHandle](r)
	var failure hla.SynchronizationFailure
	if p.points[label] != nil {
		failure = hla.SynchronizationPointLabelNotUnique
	} else if slices.ContainsFunc(set, func(h hla.FederateHandle) bool { return p.roster.ByHandle(h) == nil }) {
		failure = hla.SynchronizationSetMemberNotJoined
	}
	if origin == p.roster.Self() {
		p.callbacks.Notify(func(c *hla.Callbacks) {
			if failure == 0 && c.SynchronizationPointRegistrationSucceeded != nil {
				c.SynchronizationPointRegistrationSucceeded(label)
			} else if failure != 0 && c.SynchronizationPointRegistrationFailed != nil {
				c.SynchronizationPointRegistrationFailed(label, failure)
			}
		})
	}
	if failure == 0 {
		p.add(label, tag, set)
	}
	return nil
}

func (p *Points) add(label string, tag []byte, set []hla.FederateHandle) *point {
	o := &point{label: label, tag: tag, open: len(set) == 0}
	if o.open {
		for _, f := range p.roster.Federates() {
			set = append(set, f.Handle)
		}
	}
	o.set, o.awaited = set, slices.Clone(set)
	p.file(o)
	if p.isIn(set) {
		p.announce(o)
	}
	return o
}

func (p *Points) announce(o *point) {
	notice := func(c *hla.Callbacks) {
		if c.AnnounceSynchronizationPoint != nil {
			c.AnnounceSynchronizationPoint(o.label, bytes.Clone(o.tag))
		}
	}
	// The point stays open until this federate has heard of it, so its memory counts as the callback's.
	const pointSize = 256
	p.queue.Post(delivery.Item{Handler: delivery.Notice(notice), Size: int32(pointSize + len(o.label) + cap(o.tag))})
}

// Achieve says that this federate has come to an announced point.
func (p *Points) Achieve(label string, succeeded bool) error {
	if o := p.points[label]; o == nil || !p.isIn(o.awaited) || p.achieved[label] != nil {
		return fmt.Errorf("%w: %q", hla.ErrSynchronizationPointLabelNotAnnounced, label)
	}
	how := achieveFailed
	if succeeded {
		how = achieveSucceeded
	}
	p.propose(label, how)
	return nil
}

// Meet achieves a point, which is registered for all if nobody has done so.
// A second call before it is complete returns the same Meeting.
func (p *Points) Meet(label string) (*Meeting, error) {
	if err := checkLabel(label); err != nil {
		return nil, err
	}
	if o := p.points[label]; o != nil && !p.isIn(o.set) {
		return nil, fmt.Errorf("%w: %q is for other federates", hla.ErrSynchronizationPointLabelNotAnnounced, label)
	}
	if p.achieved[label] == nil {
		p.propose(label, achieveAnyway)
	}
	return p.achieved[label], nil
}

func (p *Points) propose(label string, how byte) {
	p.achieved[label] = &Meeting{}
	p.entries.Propose(bus.EntryAchievePoint, func(w *wire.Buffer) {
		w.Text(label)
		w.Byte(how)
	})
}

func (p *Points) onAchieve(origin *bus.Federate, r *wire.Reader) error {
	label := r.Text()
	how := r.Byte()
	o := p.points[label]
	if o == nil && how == achieveAnyway {
		o = p.add(label, nil, nil)
	}
	if o == nil || !slices.Contains(o.awaited, origin.Handle) {
		return nil
	}
	if how == achieveFailed {
		o.failed = append(o.failed, origin.Handle)
	}
	p.excuse(o, origin.Handle)
	return nil
}

func without(set []hla.FederateHandle, h hla.FederateHandle) []hla.FederateHandle {
	return slices.DeleteFunc(set, func(o hla.FederateHandle) bool { return o == h })
}

// excuse stops waiting for one federate, which may complete the point.
func (p *Points) excuse(o *point, h hla.FederateHandle) {
	o.awaited = without(o.awaited, h)
	if len(o.awaited) > 0 {
		return
	}
	delete(p.points, o.label)
	meeting := p.achieved[o.label]
	delete(p.achieved, o.label)
	if meeting == nil && !p.isIn(o.set) {
		return
	}
	p.callbacks.NotifyLater(func() delivery.Notice {
		if meeting != nil {
			meeting.Done = true
		}
		return func(c *hla.Callbacks) {
			if c.FederationSynchronized != nil {
				c.FederationSynchronized(o.label, o.failed)
			}
		}
	})
}

func (p *Points) joined(f *bus.Federate) {
	for _, o := range p.all() {
		if !o.open {
			continue
		}
		o.set = append(o.set, f.Handle)
		o.awaited = append(o.awaited, f.Handle)
		if f == p.roster.Self() {
			p.announce(o)
		}
	}
}

func (p *Points) departed(d bus.Departure) {
	for _, o := range p.all() {
		o.set = without(o.set, d.Handle)
		p.excuse(o, d.Handle)
	}
}

// Each shows every open point, with its federates and those of them that have yet to achieve it.
func (p *Points) Each(visit func(label string, set, awaited []hla.FederateHandle)) {
	for _, o := range p.all() {
		visit(o.label, o.set, o.awaited)
	}
}

// Federates returns the federates of an open point, and those of them that have yet to achieve it.
func (p *Points) Federates(label string) (set, awaited []hla.FederateHandle) {
	o := p.points[label]
	if o == nil {
		return nil, nil
	}
	return o.set, o.awaited
}

func (p *Points) status(s *hla.Status) {
	var achieved []*point
	for label := range p.achieved {
		if p.points[label] != nil {
			achieved = append(achieved, p.points[label])
		}
	}
	slices.SortFunc(achieved, byAge)
	for _, o := range achieved {
		for _, h := range o.awaited {
			if h != p.roster.Self().Handle {
				s.Waits = append(s.Waits, p.roster.ByHandle(h).Wait(hla.WaitSynchronization, o.label))
			}
		}
	}
}
