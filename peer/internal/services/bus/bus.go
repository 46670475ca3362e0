// Package bus is what the service groups of one execution share: who has joined, the
// object model, and the ways to send a record, propose an entry and queue a callback.
//
// Each group is a Hooks. State that entries drive is kept at every member, joined or not,
// and must change alike everywhere. The rest exists only while Self is set.
package bus

import (
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Federate is a joined federate.
type Federate struct {
	Handle     hla.FederateHandle
	Name, Type string
	Directive  hla.ResignAction
	Member     *ledger.Member
	Slot       members.Slot
	// Since is the ledger's position after it joined.
	Since uint64
	// Left is set once it has resigned or was lost.
	Left    bool
	Changes Changes
}

// Sender returns what orders its messages among those of equal time.
func (f *Federate) Sender() lbts.Sender { return lbts.Sender{Name: f.Name, Number: uint32(f.Handle)} }

// Wait returns a Wait for f.
func (f *Federate) Wait(kind hla.WaitKind, label string) hla.Wait {
	return hla.Wait{Kind: kind, Federate: f.Handle, Name: f.Name, Label: label}
}

// Departure is the end of a federate, by resignation or by loss.
type Departure struct {
	*Federate
	Action hla.ResignAction
	Lost   bool
	// Account is what the part's Report wrote: at the federate itself, or merged from the survivors.
	Account []byte
}

// Hooks is one service group's hooks. Any may be nil.
type Hooks struct {
	// Section tags what Snapshot, Report and Merge write. A part that has none of those hooks leaves it zero.
	Section Section
	// Snapshot writes the state that entries drive, and Restore reads it at a new member.
	Snapshot func(*wire.Buffer)
	Restore  func(*wire.Reader)
	// Started and Stopped bracket this peer's time as a federate.
	Started, Stopped func()
	// Joined runs at every member. Greet runs after it at the other federates, to send the newcomer what it missed.
	Joined, Greet func(*Federate)
	// Report writes, at a federate, what all must agree on about one that is leaving.
	// Merge picks among the survivors' reports, some of which may be empty.
	Report func(*Federate, hla.ResignAction, *wire.Buffer)
	Merge  func(reports [][]byte) []byte
	// Entered runs at every member, before the handler of an entry that only federates propose.
	Entered func(Entry)
	// Departed runs at every member.
	Departed func(Departure)
	// Settle runs at a federate after a call or a run of datagrams that set Dirty.
	Reconcile func()
	// Tick runs at a federate when the Alarm is due. It must set the alarm again if it needs it.
	Tick func(now time.Duration)
	// Status adds to a federate's status.
	Status func(*hla.Status)
}

// Bus connects the parts of one execution.
type Bus struct {
	Roster     *Roster
	FOM        *FOM
	Outbox     *Outbox
	Entries    *Entries
	Callbacks  *Callbacks
	Scheduler  *Scheduler
	Registry   *Registry
	Membership *Membership

	Name  string
	ID    uint64
	Scale lbts.Scale
	// Model is replaced when a joiner brings modules. Handles stay valid.
	Model    *omt.Model
	Link     *link.Link
	Ledger   *ledger.Ledger
	Queue    *delivery.Queue
	Counters *hla.Counters
	Log      *slog.Logger

	// Federates are in order of joining. Self is this peer's, or nil. Others are the rest.
	Federates []*Federate
	Self      *Federate
	Others    members.Set
	// Tools are those of the Others that are tools.
	Tools members.Set
	// Switches are this federate's.
	Switches omt.Switches
	// Message is the one whose records are being handled.
	Message *link.Message
	// Unread is its records after the one being handled. A handler may take more of them.
	Unread []byte

	// Paused follows the ledger. While it is set, no advance goes on.
	Paused bool

	// Dirty asks for the parts' Settle.
	Dirty bool
	// Pressing asks that what was written leave at once, and Patient that it wait for a bound.
	Pressing, Patient bool

	// Gate, if set, may refuse the services that are not allowed at all times.
	Gate func() error
	// Observe, if set, hears of every service call.
	Observe func(service string, err error)
	// Supplied and Returned are the arguments and the result of a call that is to be reported. Observe clears them.
	Supplied []string
	Returned any
	// Offload runs slow work without the lock. It then runs the function that the work returns with the lock,
	// unless the execution has ended, and tells the ledger.
	Offload func(work func() (finish func()))
	// Now is the host's clock, and Alarm when the parts' Tick is next due.
	Now   func() time.Duration
	Alarm time.Duration

	parts   []Hooks
	bySlot  [members.Max]*Federate
	records [256]func(*Federate, *wire.Reader)
	entries [256]func(*ledger.Member, *wire.Reader) error
	fence   fence
	pending pending
}

// Add adds a part. The hooks of the parts run in the order in which they were added.
func (b *Bus) Add(p Hooks) { b.parts = append(b.parts, p) }

// OnRecord sets the handler of a record. It runs only while this peer and the sender are
// federates, and must check the reader before it acts.
func (b *Bus) OnRecord(kind Record, handle func(from *Federate, r *wire.Reader)) {
	b.records[kind] = handle
}

// OnMemberEntry sets the handler of an entry that any member may propose.
func (b *Bus) OnMemberEntry(kind Entry, apply func(origin *ledger.Member, r *wire.Reader) error) {
	b.entries[kind] = apply
}

// OnEntry sets the handler of an entry that federates propose. Its error goes to the entry's Request.
func (b *Bus) OnEntry(kind Entry, apply func(origin *Federate, r *wire.Reader) error) {
	b.entries[kind] = func(origin *ledger.Member, r *wire.Reader) error {
		if f := b.bySlot[origin.Slot]; f != nil {
			for _, p := range b.parts {
				if p.Entered != nil {
					p.Entered(kind)
				}
			}
			return apply(f, r)
		}
		return hla.ErrFederateNotExecutionMember
	}
}

// Handle passes a record to its part.
func (b *Bus) Handle(m *link.Message, kind byte, r *wire.Reader) {
	// What was sent before this federate joined was meant for an earlier one on this peer.
	if from, handle := b.bySlot[m.From], b.records[kind]; from != nil && handle != nil && b.Self != nil && m.Position >= b.Self.Since {
		b.Message = m
		handle(from, r)
	}
}

// Apply passes an entry to its part.
func (b *Bus) Apply(origin *ledger.Member, payload []byte) error {
	r := wire.Read(payload)
	apply := b.entries[r.Byte()]
	b.Dirty = true
	if apply == nil {
		return wire.ErrMalformed
	}
	return apply(origin, &r)
}

// Propose asks for an entry, after all that this federate has sent.
func (b *Bus) Propose(kind Entry, write func(*wire.Buffer)) *ledger.Request {
	return b.ProposeChange(kind, ledger.Plain, write)
}

// ProposeChange is Propose for an entry that may change this member's role.
func (b *Bus) ProposeChange(kind Entry, effect ledger.Effect, write func(*wire.Buffer)) *ledger.Request {
	w := wire.Buffer{B: []byte{byte(kind)}}
	if write != nil {
		write(&w)
	}
	b.SendPending(b.Others)
	// Every federate hears of an entry, and may act on it.
	if b.Self != nil {
		b.splitCongested(b.fence.data.outdated.Common(b.Others), func(to members.Set) { b.passOn(link.Data, to, 0) })
	}
	b.Dirty = true
	b.Pressing = true
	return b.Ledger.Propose(w.B, effect)
}

// Begin starts a record of about size bytes. It follows word of the
// subscriptions that this federate knows of. Finish it with End.
func (b *Bus) Begin(lane link.Lane, to members.Set, kind Record, size int) *wire.Buffer {
	if b.pending.to.Meets(to) && lane != link.BestEffort {
		b.SendPending(to)
	}
	if lane == link.Urgent && b.fence.declared {
		// Otherwise the receiver's sends would wait for all that is queued before the change.
		b.fence.declared = false
		b.Link.KeepUrgentBehind()
	}
	if lane == link.Urgent || b.fence.data.outdated.Meets(to) {
		b.passOn(lane, to, size)
	}
	return b.Link.Begin(lane, to, byte(kind), size)
}

// End finishes the record that Begin started.
func (b *Bus) End() { b.Link.End() }

// usualRecord is the size that is allowed for a small record.
const usualRecord = 100

// Send sends a small record on the data lane.
func (b *Bus) Send(to members.Set, kind Record, write func(*wire.Buffer)) {
	if !to.Empty() {
		write(b.Begin(link.Data, to, kind, usualRecord))
		b.End()
	}
}

// Notify queues a callback, if this peer is a federate.
func (b *Bus) Notify(notice delivery.Notice) {
	if b.Self != nil {
		b.Queue.Notify(notice)
	}
}

// NotifyLater queues a callback that changes state, under the lock, when its turn comes.
func (b *Bus) NotifyLater(turn func() delivery.Notice) {
	if b.Self != nil {
		b.Queue.Notify(&delivery.Deferred{Turn: turn})
	}
}

// At returns the federate at a slot, or nil.
func (b *Bus) At(slot members.Slot) *Federate { return b.bySlot[slot] }

// ByHandle returns a joined federate, or nil.
func (b *Bus) ByHandle(h hla.FederateHandle) *Federate {
	return b.find(func(f *Federate) bool { return f.Handle == h })
}

// ByName returns a joined federate, or nil.
func (b *Bus) ByName(name string) *Federate {
	return b.find(func(f *Federate) bool { return f.Name == name })
}

func (b *Bus) find(match func(*Federate) bool) *Federate {
	if i := slices.IndexFunc(b.Federates, match); i >= 0 {
		return b.Federates[i]
	}
	return nil
}

// Time returns an ordinal as the API's time.
func (b *Bus) Time(t lbts.Time) hla.Time { return hla.TimeOf(b.Scale, t) }

// Settle lets the parts finish what calls and records have started.
func (b *Bus) Settle() {
	for b.Dirty {
		b.Dirty = false
		for i := range b.parts {
			if settle := b.parts[i].Reconcile; settle != nil && b.Self != nil {
				settle()
			}
		}
	}
}

// SetAlarm has the parts' Tick run at the given time, if not before.
func (b *Bus) SetAlarm(at time.Duration) { b.Alarm = min(b.Alarm, at) }

// Ring runs the parts' Tick.
func (b *Bus) Ring(now time.Duration) {
	b.Alarm = host.Forever
	for _, p := range b.parts {
		if p.Tick != nil && b.Self != nil {
			p.Tick(now)
		}
	}
}

// Status has every part add to s.
func (b *Bus) Status(s *hla.Status) {
	for slot := range b.fence.lagging.All() {
		s.Waits = append(s.Waits, b.bySlot[slot].Wait(hla.WaitSubscription, ""))
	}
	for _, p := range b.parts {
		if p.Status != nil {
			p.Status(s)
		}
	}
}

// CheckName refuses a name or label that is too long.
func CheckName(what, name string) error {
	if len(name) > hla.MaxName {
		return fmt.Errorf("%s is %w: %d bytes, and the limit is %d", what, hla.ErrTooLarge, len(name), hla.MaxName)
	}
	return nil
}

// CheckTag refuses a tag that is too long.
func CheckTag(tag []byte) error {
	if len(tag) > hla.MaxTag {
		return fmt.Errorf("the tag is %w: %d bytes, and the limit is %d", hla.ErrTooLarge, len(tag), hla.MaxTag)
	}
	return nil
}
