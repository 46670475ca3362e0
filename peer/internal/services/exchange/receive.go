package exchange

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/timing"
)

// A record that is less than this fraction of its block may be copied, so that it does not keep the block.
const sparseBlock = 8

// onMessage queues a record as it is. What the federate wants of it is decided when its turn comes.
func (p *Part) onMessage(kind bus.Record, from *bus.Federate, r *wire.Reader, at *bus.Cursor) {
	item := delivery.Item{Handler: &p.receiver, Block: at.Message().Block, Record: r.Rest(), From: from.Handle, Kind: byte(kind)}
	var h header
	h.decode(r)
	if !r.OK() || h.flags&flagDirected != 0 && kind != bus.RecordInteraction {
		return
	}
	if kind == bus.RecordDeletion {
		o := p.objects.NoteDeletion(from.Handle, hla.ObjectInstanceHandle(h.subject))
		if o == nil {
			return
		}
		if o.Known == 0 {
			p.objects.Drop(o)
			if h.flags&flagInOrder != 0 {
				p.timing.Overlook(from, h.serial, h.time)
			}
			return
		}
		item.Size = int32(o.Size()) // it is kept only for its callbacks
	}
	if p.policies != nil {
		merging := len(p.policies.newest) > 0
		item.Handler = p.arrived(item)
		if item.Handler == nil {
			return
		}
		// The rest of its block may hold only values that are overwritten.
		if merging && len(item.Record) < cap(item.Block.B)/sparseBlock {
			item.Block, item.Record = nil, bytes.Clone(item.Record)
		}
	}
	if item.Block != nil {
		item.Block.Hold()
	}
	if h.flags&flagInOrder == 0 {
		p.queue.Add(item)
		p.queueRun(item, at)
	} else {
		p.timing.Receive(from, h.time, timing.Arrival{BestEffort: h.flags&flagBestEffort != 0, Overtaken: at.Message().Overtaken}, item)
	}
}

// queueRun queues as one item the receive-order updates and interactions that follow a message,
// since nothing needs to be done for them before their turn.
func (p *Part) queueRun(item delivery.Item, at *bus.Cursor) {
	all := at.Rest()
	rest := all
	for p.policies == nil {
		kind, record, after := wire.CutRecord(rest)
		if bus.Record(kind) != bus.RecordUpdate && bus.Record(kind) != bus.RecordInteraction || len(record) == 0 || record[0]&(flagInOrder|flagDirected) != 0 {
			break
		}
		item.Run++
		rest = after
	}
	if item.Run > 0 {
		item.Record = all[:len(all)-len(rest)]
		item.Size = 0
		at.Skip(len(item.Record))
		item.Block.Hold()
		p.queue.Add(item)
	}
}

// findLastStamps brings every object's LastStamp up to date, once for the entry that is being applied.
// Doing so as messages come would cost each a cache miss.
func (p *Part) findLastStamps() {
	if p.stampsAt == p.entries.Position() {
		return
	}
	p.stampsAt = p.entries.Position()
	p.queue.EachStamped(func(t lbts.Time, _ lbts.Sender, item delivery.Item) {
		var h header
		r := wire.Read(item.Record)
		h.decode(&r)
		if bus.Record(item.Kind) != bus.RecordUpdate && h.target == 0 {
			return
		}
		if o := p.objects.Find(cmp.Or(h.target, hla.ObjectInstanceHandle(h.subject))); o != nil {
			o.LastStamp = max(o.LastStamp, lbts.After(t))
		}
	})
}

// lastSender sorts after every federate, since no name is so long.
var lastSender = lbts.Sender{Name: strings.Repeat("\xff", hla.MaxName+1)}

// RemoveSilently removes an object that went with its owner. Updates that wait for their time come first.
func (p *Part) RemoveSilently(o *objects.Object, producer hla.FederateHandle) {
	if o.Known == 0 {
		p.objects.Drop(o)
		return
	}
	var w wire.Buffer
	(&header{subject: uint64(o.Handle)}).encode(&w)
	item := delivery.Item{Handler: &p.receiver, Record: w.B, From: producer, Kind: byte(bus.RecordDeletion), Size: int32(o.Size())}
	p.findLastStamps()
	// With delayed evaluation, a message that is unwanted now may yet be subscribed to.
	kept := func(item *delivery.Item) bool {
		return p.fom.Model().Switches.DelaySubscriptionEvaluation || p.wanted(item)
	}
	if next := p.queue.Next(kept); next < o.LastStamp {
		p.queue.AddStamped(o.LastStamp.Time(), lastSender, item)
	} else {
		p.queue.Add(item)
	}
}
