package calls

import (
	"bytes"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// keptResult is the last result that a subscriber had for an object.
type keptResult struct {
	owner   hla.FederateHandle
	serial  uint64
	outputs []byte
}

// recoverCalls starts on the calls that were with the proxy when its term ended. A service may
// answer a repeat differently, so a result that reached anybody is the one that all must get.
func (p *Part) recoverCalls() {
	for _, c := range p.inFlight() {
		if c.stage != atProxy {
			continue
		}
		// An answer comes after its sender's receipt, if there is one.
		c.stage = inquiring
		c.unanswered = c.To
		var w wire.Buffer
		p.labelOf(c).encode(&w)
		p.send(c.To, recordInquiry, w.B)
		p.progress(c)
	}
}

// onInquiry answers an owner with the result of its call, or with no outputs if that has not come.
func (p *Part) onInquiry(from *bus.Federate, r *wire.Reader) {
	about := readLabel(r)
	kept := p.kept[about.object]
	if kept.owner != from.Handle || kept.serial != about.serial {
		kept.outputs = nil
	}
	var w wire.Buffer
	w.Uint(about.serial)
	w.Bytes(kept.outputs)
	p.send(members.Of(from.Slot), recordAnswer, w.B)
}

func (p *Part) onAnswer(from *bus.Federate, r *wire.Reader) {
	serial := r.Uint()
	outputs := r.Bytes()
	c := p.open[serial]
	if c == nil || !r.OK() {
		return
	}
	c.unanswered = c.unanswered.Without(from.Slot)
	if len(outputs) > 0 {
		c.outputs = bytes.Clone(outputs)
	}
	p.progress(c)
}
