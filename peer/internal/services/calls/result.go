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

func readLabel(r *wire.Reader) (l label) {
	l.term = r.Uint()
	l.owner = hla.FederateHandle(r.Uint())
	l.serial = r.Uint()
	l.object = hla.ObjectInstanceHandle(r.Uint())
	return l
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

func (p *Part) publish(to members.Set, m *result) {
	const labelAndLengths = 48
	w := wire.Buffer{B: make([]byte, 0, labelAndLengths+len(m.failure)+len(m.form)+len(m.outputs))}
	m.encode(&w)
	w.Text(m.failure)
	w.Text(m.stateful)
	w.Bytes(m.form)
	w.Raw(m.outputs)
	p.send(to, recordResult, w.B)
}

// readResult reads what publish wrote.
func readResult(r *wire.Reader) (m result) {
	m.label = readLabel(r)
	m.failure = r.Text()
	m.stateful = r.Text()
	m.form = r.Bytes()
	m.outputs = r.Rest()
	m.values = readValues(r)
	return m
}

func (p *Part) onResult(from *bus.Federate, r *wire.Reader) {
	m := readResult(r)
	// The calls of an owner that has left are abandoned: its bound no longer covers them.
	owner := p.roster.ByHandle(m.owner)
	fromFormerProxy := from != owner && m.term != p.term
	if !r.OK() || owner == nil || fromFormerProxy {
		return
	}
	p.noteStateful(m.stateful)
	if owner == p.roster.Self() {
		p.onOwnResult(&m)
		return
	}

	p.envelopes.Deliver(owner, m.serial, m.form, m.values)
	if p.objects.Find(m.object) != nil {
		p.kept[m.object] = keptResult{owner: m.owner, serial: m.serial, outputs: bytes.Clone(m.outputs)}
	}
	p.outbox.Send(members.Of(owner.Slot), recordReceipt, func(w *wire.Buffer) { w.Uint(m.serial) })
}
