package saves

import (
	"bytes"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// The callbacks that wait behind InitiateFederateSave are part of the save. A message is kept
// as its record, and the Keeper's as that likes. Any other takes its turn early, which fixes
// its arguments, and is kept as those.
const (
	messageItem byte = iota
	fixedItem
	keptItem
)

// fixed is a waiting callback that has had its turn.
type fixed struct {
	delivery.Notice
	calls []byte
	part  *Part
}

func (p *Part) newFixed(notice delivery.Notice, calls []byte) *fixed {
	p.early++
	return &fixed{notice, calls, p}
}

// Prepare implements delivery.Handler.
func (f *fixed) Prepare(*delivery.Item) bool {
	f.part.early--
	return len(f.calls) > 0
}

// Behind reports whether a callback has had its turn but has yet to run.
func (p *Part) Behind() bool { return p.early > 0 }

func (p *Part) fixCallbacks() {
	messages := p.config.Messages
	p.queue.EachSuspended(func(item *delivery.Item) {
		// A premature message is dropped in its turn, which must come before the discovery's.
		if messages.Record(item) == nil || messages.Premature(item) {
			p.fix(item)
		}
	})
	p.queue.EachHeld(func(item *delivery.Item) {
		if messages.Record(item) == nil {
			p.fix(item)
		}
	})
}

func (p *Part) fix(item *delivery.Item) {
	if _, done := item.Handler.(*fixed); done || p.config.Keeper.Keeps(item.Handler) {
		return
	}
	// A turn may add to the queue, and so move the item.
	handler := item.Handler
	copied := *item
	f := p.newFixed(nil, nil)
	item.From = 0 // it is nobody's message now, and so beyond a retraction
	item.Handler = f
	if handler.Prepare(&copied) {
		f.Notice, f.calls = handler.Invoke, record(handler.Invoke)
	}
}

func (p *Part) saveItem(w *wire.Buffer, item *delivery.Item) {
	if f, isFixed := item.Handler.(*fixed); isFixed {
		w.Byte(fixedItem)
		w.Bytes(f.calls)
	} else if record := p.config.Messages.Record(item); record != nil {
		w.Byte(messageItem)
		w.Bytes(record)
		w.Uint(uint64(item.From))
		w.Byte(item.Kind)
		w.Bool(item.InOrder)
	} else {
		w.Byte(keptItem)
		p.config.Keeper.SaveCallback(w, item.Handler)
	}
}

func (p *Part) loadItem(r *wire.Reader) delivery.Item {
	switch r.Byte() {
	case messageItem:
		item := delivery.Item{Record: bytes.Clone(r.Bytes()), From: hla.FederateHandle(r.Uint()), Kind: r.Byte(), InOrder: r.Bool()}
		item.Handler = p.config.Messages.Receiver(bus.Record(item.Kind))
		return item
	case keptItem:
		return delivery.Item{Handler: p.config.Keeper.LoadCallback(r)}
	}
	calls := bytes.Clone(r.Bytes())
	notice, err := replay(calls)
	if err != nil {
		r.Fail()
	}
	return delivery.Item{Handler: p.newFixed(notice, calls)}
}

// saveQueue writes three lists. Each has true before an item, and false at its end.
func (p *Part) saveQueue(w *wire.Buffer) {
	queue := p.queue
	for _, each := range []func(func(*delivery.Item)){queue.EachSuspended, queue.EachHeld} {
		each(func(item *delivery.Item) {
			w.Bool(true)
			p.saveItem(w, item)
		})
		w.Bool(false)
	}
	queue.EachStamped(func(t lbts.Time, sender lbts.Sender, item delivery.Item) {
		w.Bool(true)
		w.Fixed(uint64(t))
		w.Text(sender.Name)
		w.Uint(uint64(sender.Number))
		p.saveItem(w, &item)
	})
	w.Bool(false)
}

func (p *Part) loadQueue(r *wire.Reader) {
	queue := p.queue
	queue.ClearSuspended()
	p.early = 0
	for _, held := range []bool{false, true} {
		for queue.Hold(held); r.Bool(); {
			queue.Add(p.loadItem(r))
		}
	}
	for r.Bool() {
		queue.AddStamped(lbts.Time(r.Fixed()), lbts.Sender{Name: r.Text(), Number: uint32(r.Uint())}, p.loadItem(r))
	}
}
