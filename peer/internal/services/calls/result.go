package calls

import (
	"bytes"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// label says which call a record is about, and in which proxy's term it was written.
type label struct {
	term   uint64
	owner  hla.FederateHandle
	serial uint64
	object hla.ObjectInstanceHandle
}

func (l label) encode(w *wire.Buffer) {
	w.Uint(l.term)
	w.Uint(uint64(l.owner))
	w.Uint(l.serial)
	w.Uint(uint64(l.object))
}

func readLabel(r *wire.Reader) label {
	return label{r.Uint(), hla.FederateHandle(r.Uint()), r.Uint(), hla.ObjectInstanceHandle(r.Uint())}
}

// result is the outcome of a call. One with no values goes only to the owner.
type result struct {
	label
	failure string
	// stateful names the service if it may hold state, and the ledger does not say so yet.
	stateful string
	form     []byte
	// outputs is what writeValues made of values.
	outputs []byte
	values  [][]byte
}

type keptResult struct {
	owner   hla.FederateHandle
	serial  uint64
	outputs []byte
}

func (p *Part) publish(to members.Set, m *result) {
	w := wire.Buffer{B: make([]byte, 0, len(m.failure)+len(m.form)+len(m.outputs)+48)}
	m.encode(&w)
	w.Text(m.failure)
	w.Text(m.stateful)
	w.Bytes(m.form)
	w.Raw(m.outputs)
	p.post(to, recordResult, w.B)
}

func (p *Part) onResult(from *bus.Federate, r *wire.Reader) {
	m := result{label: readLabel(r), failure: r.Text(), stateful: r.Text(), form: r.Bytes(), outputs: r.Rest(), values: readValues(r)}
	// The calls of an owner that has left are abandoned: its bound no longer covers them.
	owner := p.roster.ByHandle(m.owner)
	if !r.OK() || owner == nil || from != owner && m.term != p.term {
		return
	}
	p.noteStateful(m.stateful)
	if owner == p.roster.Self() {
		p.onOwnResult(&m)
		return
	}
	p.exchange.QueueResult(owner, m.serial, m.form, m.values)
	if p.objects.Find(m.object) != nil {
		p.kept[m.object] = keptResult{m.owner, m.serial, bytes.Clone(m.outputs)}
	}
	p.outbox.Send(members.Of(owner.Slot), recordReceipt, func(w *wire.Buffer) { w.Uint(m.serial) })
}

func (p *Part) onInquiry(from *bus.Federate, r *wire.Reader) {
	about := readLabel(r)
	kept := p.kept[about.object]
	if kept.owner != from.Handle || kept.serial != about.serial {
		kept.outputs = nil
	}
	var w wire.Buffer
	w.Uint(about.serial)
	w.Bytes(kept.outputs)
	p.post(members.Of(from.Slot), recordAnswer, w.B)
}
