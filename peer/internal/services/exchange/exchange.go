// Package exchange sends and receives updates, interactions and deletions.
package exchange

import (
	"time"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/declaration"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/flow"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/observe"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
	"github.com/meshrti/meshrti/peer/internal/services/timing"
)

// Part is the message traffic of one federate.
type Part struct {
	// Traffic counts this federate's messages since it joined.
	Traffic Traffic
	// Managed hears of each management interaction that this federate sends.
	Managed func(*omt.InteractionClass, []hla.Value[omt.ParameterHandle])
	// AnswersBlocked returns the federates that have no room for what a management interaction may bring them.
	AnswersBlocked func(*omt.InteractionClass) members.Set
	// Requested hears of each request for the values of an object or, if that is 0, of a class.
	Requested func(hla.ObjectInstanceHandle, omt.ObjectClassHandle, []omt.AttributeHandle)
	// Tap copies this federate's messages for observers, while it is on.
	Tap *observe.Tap

	registry  *bus.Registry
	roster    *bus.Roster
	fom       *bus.FOM
	outbox    *bus.Outbox
	entries   *bus.Entries
	scheduler *bus.Scheduler
	callbacks *bus.Callbacks
	queue     *delivery.Queue
	switches  *omt.Switches
	counters  *hla.Counters

	declarations *declaration.Part
	regions      *regions.Part
	objects      *objects.Part
	timing       *timing.Part
	flow         *flow.Part
	gate         Gate

	// head and parcels are the send that is being made.
	head    header
	parcels []parcel
	// parcelOf says, for each value of an update, which parcel has it, or -1.
	parcelOf []int
	using    []*regions.Region
	shape    ddm.Region
	// marks finds a handle that is given twice: it holds, by handle, the last send to give it.
	marks     []uint64
	sends     uint64
	deletions map[uint64]deletion // by serial, while they can be retracted
	pacing    pacing
	stampsAt  uint64 // the ledger's position at the last findLastStamps
	policies  *policies
	tools     forTools
	receiver  receiver
	trial     reading // for asking whether a message is wanted, while a callback may be reading the other
}

// Gate is the part that may refuse this federate's services, as during a save.
type Gate interface {
	// Guarding reports whether it may refuse them now.
	Guarding() bool
}

// Connect names the gate, which is made after this part.
func (p *Part) Connect(gate Gate) { p.gate = gate }

// Deps are what the part uses.
type Deps struct {
	Registry  *bus.Registry
	Roster    *bus.Roster
	FOM       *bus.FOM
	Outbox    *bus.Outbox
	Entries   *bus.Entries
	Scheduler *bus.Scheduler
	Callbacks *bus.Callbacks
	Queue     *delivery.Queue
	Switches  *omt.Switches
	Counters  *hla.Counters
}

// New adds the part to an execution.
func New(deps Deps, d *declaration.Part, r *regions.Part, o *objects.Part, t *timing.Part, f *flow.Part) *Part {
	p := &Part{
		registry:     deps.Registry,
		roster:       deps.Roster,
		fom:          deps.FOM,
		outbox:       deps.Outbox,
		entries:      deps.Entries,
		scheduler:    deps.Scheduler,
		callbacks:    deps.Callbacks,
		queue:        deps.Queue,
		switches:     deps.Switches,
		counters:     deps.Counters,
		declarations: d, regions: r, objects: o, timing: t, flow: f,
	}
	p.receiver.part = p
	deps.Registry.Add(bus.Hooks{Stopped: func() { p.tools = forTools{} }})
	p.pacing.due = map[hla.ObjectInstanceHandle]map[pace]time.Duration{}
	for _, kind := range []bus.Record{bus.RecordUpdate, bus.RecordInteraction, bus.RecordDeletion} {
		deps.Registry.OnRecordAt(kind, func(from *bus.Federate, r *wire.Reader, at *bus.Cursor) { p.onMessage(kind, from, r, at) })
	}
	deps.Registry.OnRecord(bus.RecordUpdateRequest, p.onUpdateRequest)
	t.Wanted = p.wanted
	t.SerialOf = func(item *delivery.Item) uint64 {
		var h header
		r := wire.Read(item.Record)
		h.decode(&r)
		return h.serial
	}
	return p
}

// A message's record is its header, its tag and regions if it has them, and then
// each value's handle and bytes.
type header struct {
	flags byte
	time  lbts.Time
	// serial is set for a message sent in timestamp order.
	serial uint64
	// subject is an object, or an interaction class.
	subject uint64
	// target is the object of a directed interaction.
	target hla.ObjectInstanceHandle
}

const (
	flagTime byte = 1 << iota
	flagInOrder
	flagBestEffort
	flagTag
	flagRegions
	flagDirected
)

// headerSize bounds a header with the length of a tag.
const headerSize = 1 + 8 + 10 + 10 + 5 + 3

func (h *header) encode(w *wire.Buffer) {
	w.Byte(h.flags)
	if h.flags&flagTime != 0 {
		w.Fixed(uint64(h.time))
	}
	if h.flags&flagInOrder != 0 {
		w.Uint(h.serial)
	}
	// An object's handle is two numbers, and both are usually small.
	w.Uint(h.subject >> 32)
	w.Uint(uint64(uint32(h.subject)))
	if h.flags&flagDirected != 0 {
		w.Uint(uint64(h.target))
	}
}

func (h *header) decode(r *wire.Reader) {
	h.flags = r.Byte()
	if h.flags&flagTime != 0 {
		h.time = lbts.Time(r.Fixed())
	}
	if h.flags&flagInOrder != 0 {
		h.serial = r.Uint()
	}
	h.subject = r.Uint()<<32 | r.Uint()
	if h.flags&flagDirected != 0 {
		h.target = hla.ObjectInstanceHandle(r.Uint())
	}
}

func orderOf(inOrder bool) omt.Order {
	if inOrder {
		return omt.TimeStamp
	}
	return omt.Receive
}

// Options is what may go with a message.
type Options struct {
	Time hla.Time
	Tag  []byte
	// Regions is for interactions.
	Regions []hla.RegionHandle
}
