package saves

import (
	"bytes"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// The callbacks that wait behind InitiateFederateSave are part of the save. Each is stored in one of three ways.
const (
	// A message is stored as its record.
	messageItem byte = iota
	// Most other callbacks take their turn early, which decides their arguments, and are stored as those.
	preparedItem
	// The CallbackSaver stores its own.
	keptItem
)

// preparedCallback is a waiting callback that has had its turn.
type preparedCallback struct {
	delivery.Notice
	// calls is what encodeCalls made of it.
	calls []byte
	part  *Part
}

func (p *Part) newPrepared(notice delivery.Notice, calls []byte) *preparedCallback {
	p.preparedEarly++
	return &preparedCallback{Notice: notice, calls: calls, part: p}
}

// Prepare implements delivery.Handler.
func (f *preparedCallback) Prepare(*delivery.Item) bool {
	f.part.preparedEarly--
	return len(f.calls) > 0
}

// Behind reports whether a callback has had its turn but has yet to run.
func (p *Part) Behind() bool { return p.preparedEarly > 0 }

// prepareCallbacks gives an early turn to every waiting callback that cannot be stored otherwise.
func (p *Part) prepareCallbacks() {
	messages := p.config.Messages
	p.queue.EachSuspended(func(item *delivery.Item) {
		// A premature message is dropped in its turn, which must come before the discovery's.
		if messages.Record(item) == nil || messages.Premature(item) {
			p.prepareEarly(item)
		}
	})
	p.queue.EachHeld(func(item *delivery.Item) {
		if messages.Record(item) == nil {
			p.prepareEarly(item)
		}
	})
}

func (p *Part) prepareEarly(item *delivery.Item) {
	_, isPrepared := item.Handler.(*preparedCallback)
	if isPrepared || p.config.CallbackSaver.Keeps(item.Handler) {
		return
	}

	// A turn may add to the queue, and so move the item. It therefore gets a copy, and the item is changed first.
	original := *item
	prepared := p.newPrepared(nil, nil)
	item.From = 0 // It is nobody's message now, and so cannot be retracted.
	item.Handler = prepared

	handler := original.Handler
	isWanted := handler.Prepare(&original)
	if isWanted {
		prepared.Notice = handler.Invoke
		prepared.calls = encodeCalls(handler.Invoke)
	}
}

func (p *Part) saveItem(w *wire.Buffer, item *delivery.Item) {
	prepared, isPrepared := item.Handler.(*preparedCallback)
	if isPrepared {
		w.Byte(preparedItem)
		w.Bytes(prepared.calls)
		return
	}

	record := p.config.Messages.Record(item)
	if record == nil {
		w.Byte(keptItem)
		p.config.CallbackSaver.SaveCallback(w, item.Handler)
		return
	}
	w.Byte(messageItem)
	w.Bytes(record)
	w.Uint(uint64(item.From))
	w.Byte(item.Kind)
	w.Bool(item.InOrder)
}

func (p *Part) loadItem(r *wire.Reader) (item delivery.Item) {
	storedAs := r.Byte()
	switch storedAs {
	case messageItem:
		item.Record = bytes.Clone(r.Bytes())
		item.From = hla.FederateHandle(r.Uint())
		item.Kind = r.Byte()
		item.InOrder = r.Bool()
		item.Handler = p.config.Messages.Receiver(bus.Record(item.Kind))
	case keptItem:
		item.Handler = p.config.CallbackSaver.LoadCallback(r)
	default:
		calls := bytes.Clone(r.Bytes())
		notice, err := decodeCalls(calls)
		if err != nil {
			r.Fail()
		}
		item.Handler = p.newPrepared(notice, calls)
	}
	return item
}

// The queue is stored as three lists: the suspended callbacks, the held ones, and the timestamped ones.
// A list has anotherItem before each item, and endOfList at its end.
const (
	anotherItem = true
	endOfList   = false
)

func (p *Part) saveQueue(w *wire.Buffer) {
	saveListed := func(item *delivery.Item) {
		w.Bool(anotherItem)
		p.saveItem(w, item)
	}
	p.queue.EachSuspended(saveListed)
	w.Bool(endOfList)

	p.queue.EachHeld(saveListed)
	w.Bool(endOfList)

	p.queue.EachStamped(func(t lbts.Time, rank lbts.Rank, item delivery.Item) {
		w.Bool(anotherItem)
		w.Fixed(uint64(t))
		saveRank(w, rank)
		p.saveItem(w, &item)
	})
	w.Bool(endOfList)
}

func (p *Part) loadQueue(r *wire.Reader) {
	p.queue.ClearSuspended()
	p.preparedEarly = 0

	for _, held := range []bool{false, true} {
		p.queue.Hold(held)
		for r.Bool() {
			item := p.loadItem(r)
			p.queue.Add(item)
		}
	}

	for r.Bool() {
		t := lbts.Time(r.Fixed())
		rank := loadRank(r)
		item := p.loadItem(r)
		p.queue.AddStamped(t, rank, item)
	}
}
