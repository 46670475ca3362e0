package bus

import (
	"time"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// The pieces of a Bus. Each part is given only those that it uses. They forward to the Bus until no caller uses that directly.
type (
	Roster     struct{ b *Bus }
	FOM        struct{ b *Bus }
	Outbox     struct{ b *Bus }
	Entries    struct{ b *Bus }
	Callbacks  struct{ b *Bus }
	Scheduler  struct{ b *Bus }
	Registry   struct{ b *Bus }
	Membership struct{ b *Bus }
	Cursor     struct{ b *Bus }
)

// Split makes the pieces.
func (b *Bus) Split() {
	b.Roster, b.FOM, b.Outbox, b.Entries = &Roster{b}, &FOM{b}, &Outbox{b}, &Entries{b}
	b.Callbacks, b.Scheduler, b.Registry, b.Membership = &Callbacks{b}, &Scheduler{b}, &Registry{b}, &Membership{b}
}

func (v *Roster) At(slot members.Slot) *Federate           { return v.b.At(slot) }
func (v *Roster) ByHandle(h hla.FederateHandle) *Federate  { return v.b.ByHandle(h) }
func (v *Roster) ByName(name string) *Federate             { return v.b.ByName(name) }
func (v *Roster) SaveSet(w *wire.Buffer, set members.Set)  { v.b.SaveSet(w, set) }
func (v *Roster) LoadSet(r *wire.Reader) (set members.Set) { return v.b.LoadSet(r) }
func (v *FOM) Time(t lbts.Time) hla.Time                   { return v.b.Time(t) }
func (v *FOM) ObjectClass(h omt.ObjectClassHandle) (*omt.ObjectClass, error) {
	return v.b.ObjectClass(h)
}
func (v *FOM) InteractionClass(h omt.InteractionClassHandle) (*omt.InteractionClass, error) {
	return v.b.InteractionClass(h)
}
func (v *FOM) Attribute(class *omt.ObjectClass, h omt.AttributeHandle) (*omt.Attribute, error) {
	return v.b.Attribute(class, h)
}
func (v *FOM) Attributes(h omt.ObjectClassHandle, attributes []omt.AttributeHandle) (*omt.ObjectClass, []omt.AttributeHandle, error) {
	return v.b.Attributes(h, attributes)
}
func (v *FOM) HasParameter(class *omt.InteractionClass, h omt.ParameterHandle) bool {
	return v.b.HasParameter(class, h)
}
func (v *Outbox) Begin(lane link.Lane, to members.Set, kind Record, size int) *wire.Buffer {
	return v.b.Begin(lane, to, kind, size)
}
func (v *Outbox) End() { v.b.End() }
func (v *Outbox) Send(to members.Set, kind Record, write func(*wire.Buffer)) {
	v.b.Send(to, kind, write)
}
func (v *Outbox) Declare(to members.Set, kind Record, fence bool, write func(*wire.Buffer)) {
	v.b.Declare(to, kind, fence, write)
}
func (v *Outbox) Defer(work func())                    { v.b.Defer(work) }
func (v *Outbox) SendPending(to members.Set)           { v.b.SendPending(to) }
func (v *Outbox) SendUncongested()                     { v.b.SendUncongested() }
func (v *Outbox) Mark() link.Mark                      { return v.b.Mark() }
func (v *Outbox) Lagging() members.Set                 { return v.b.Lagging() }
func (v *Outbox) CatchUp() (done func() bool)          { return v.b.CatchUp() }
func (v *Outbox) Congested(to members.Set) members.Set { return v.b.Link.Congested(to) }
func (v *Outbox) Backlogged(lane link.Lane, to members.Set) members.Set {
	return v.b.Link.Backlogged(lane, to)
}
func (v *Outbox) Lacking(mark link.Mark, among members.Set) members.Set {
	return v.b.Link.Lacking(mark, among)
}
func (v *Outbox) Owed() (owed members.Set)                        { return v.b.Link.Owed() }
func (v *Outbox) Barrier(held, awaited members.Set)               { v.b.Link.Barrier(held, awaited) }
func (v *Outbox) FlushBestEffort()                                { v.b.Link.FlushBestEffort() }
func (v *Outbox) Listen(groups link.Groups)                       { v.b.Link.Listen(groups) }
func (v *Outbox) Listening() link.Groups                          { return v.b.Link.Listening() }
func (v *Outbox) SetGroups(slot members.Slot, groups link.Groups) { v.b.Link.SetGroups(slot, groups) }
func (v *Outbox) Acknowledged(mark link.Mark) bool                { return v.b.Link.Acknowledged(mark) }
func (v *Outbox) Overloaded() bool                                { return v.b.Link.Overloaded() }
func (v *Outbox) Present() members.Set                            { return v.b.Link.Present() }
func (v *Outbox) Health(slot members.Slot) link.Health            { return v.b.Link.Health(slot) }
func (v *Entries) Propose(kind Entry, write func(*wire.Buffer)) *ledger.Request {
	return v.b.Propose(kind, write)
}
func (v *Entries) ProposeChange(kind Entry, effect ledger.Effect, write func(*wire.Buffer)) *ledger.Request {
	return v.b.ProposeChange(kind, effect, write)
}
func (v *Callbacks) Notify(notice delivery.Notice)           { v.b.Notify(notice) }
func (v *Callbacks) NotifyLater(turn func() delivery.Notice) { v.b.NotifyLater(turn) }
func (v *Scheduler) SetAlarm(at time.Duration)               { v.b.SetAlarm(at) }
func (v *Registry) Add(p Hooks)                               { v.b.Add(p) }
func (v *Registry) OnRecord(kind Record, handle func(from *Federate, r *wire.Reader)) {
	v.b.OnRecord(kind, handle)
}
func (v *Registry) OnEntry(kind Entry, apply func(origin *Federate, r *wire.Reader) error) {
	v.b.OnEntry(kind, apply)
}
func (v *Registry) OnMemberEntry(kind Entry, apply func(origin *ledger.Member, r *wire.Reader) error) {
	v.b.OnMemberEntry(kind, apply)
}
func (v *Membership) Seat(f *Federate)                   { v.b.Seat(f) }
func (v *Membership) Join(f *Federate, role ledger.Role) { v.b.Join(f, role) }
func (v *Membership) Stop()                              { v.b.Stop() }
func (v *Membership) Depart(f *Federate, action hla.ResignAction, lost bool, account []byte) {
	v.b.Depart(f, action, lost, account)
}
func (v *Membership) Renumber(handleOf func(*Federate) hla.FederateHandle) { v.b.Renumber(handleOf) }
func (v *Membership) UnseatTools() (tools []*Federate)                     { return v.b.UnseatTools() }
func (v *Membership) SeatAbsent(name string, handle hla.FederateHandle) *Federate {
	return v.b.SeatAbsent(name, handle)
}
func (v *Membership) Report(f *Federate, action hla.ResignAction) []byte {
	return v.b.Report(f, action)
}

func (v *Roster) Self() *Federate        { return v.b.Self }
func (v *Roster) Others() members.Set    { return v.b.Others }
func (v *Roster) Tools() members.Set     { return v.b.Tools }
func (v *Roster) Federates() []*Federate { return v.b.Federates }
func (v *FOM) Model() *omt.Model         { return v.b.Model }
func (v *FOM) SetModel(model *omt.Model) { v.b.Model = model }
func (v *FOM) Scale() lbts.Scale         { return v.b.Scale }
func (v *FOM) ExecutionName() string     { return v.b.Name }
func (v *FOM) ExecutionID() uint64       { return v.b.ID }
func (v *Outbox) RequestFlush()          { v.b.Pressing = true }
func (v *Outbox) DelayFlush(delay bool)  { v.b.Patient = delay }
func (v *Outbox) FlushRequested() bool   { return v.b.Pressing }
func (v *Outbox) TakeFlushRequest() bool { was := v.b.Pressing; v.b.Pressing = false; return was }
func (v *Outbox) TakeFlushDelay() bool   { was := v.b.Patient; v.b.Patient = false; return was }
func (v *Outbox) MarkWritten() link.Mark { return v.b.Link.Mark() }
func (v *Outbox) BeginControl(to members.Set, kind Record, size int) *wire.Buffer {
	return v.b.Link.Begin(link.Control, to, byte(kind), size)
}
func (v *Entries) Position() uint64                          { return v.b.Ledger.Position() }
func (v *Entries) Open() int                                 { return v.b.Ledger.Open() }
func (v *Entries) Proposed() uint64                          { return v.b.Ledger.Proposed() }
func (v *Entries) End(cause error)                           { v.b.Ledger.End(cause) }
func (v *Entries) WaitFor(e ledger.Errands)                  { v.b.Ledger.Errands = e }
func (v *Entries) OwnMember() *ledger.Member                 { return v.b.Ledger.Self }
func (v *Entries) MemberAt(slot members.Slot) *ledger.Member { return v.b.Ledger.At(slot) }
func (v *Entries) Steward() *ledger.Member                   { return v.b.Ledger.Steward() }
func (v *Scheduler) Now() time.Duration                      { return v.b.Now() }
func (v *Scheduler) Offload(work func() (finish func()))     { v.b.Offload(work) }
func (v *Scheduler) RequestReconcile()                       { v.b.Dirty = true }
func (v *Scheduler) ReconcileDue() bool                      { return v.b.Dirty }
func (v *Scheduler) Reconcile()                              { v.b.Settle() }
func (v *Scheduler) Deadline() time.Duration                 { return v.b.Alarm }
func (v *Scheduler) Tick(now time.Duration) {
	if now >= v.b.Alarm {
		v.b.Ring(now)
	}
}
func (v *Registry) OnRecordAt(kind Record, handle func(from *Federate, r *wire.Reader, at *Cursor)) {
	at := &Cursor{v.b}
	v.b.OnRecord(kind, func(from *Federate, r *wire.Reader) { handle(from, r, at) })
}
func (v *Cursor) Message() *link.Message { return v.b.Message }
func (v *Cursor) Rest() []byte           { return v.b.Unread }
func (v *Cursor) Skip(size int)          { v.b.Unread = v.b.Unread[size:] }
