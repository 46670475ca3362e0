package policies

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
)

// SaveLocal writes this federate's policies and last values, if it has any.
func (p *Part) SaveLocal(w *wire.Buffer) {
	if !p.Active() {
		return
	}
	list := slices.SortedFunc(maps.Values(p.byTopic), func(a, b *hla.Policy) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Attribute, b.Attribute))
	})
	text, _ := json.Marshal(list) // Names, flags and durations cannot fail.
	w.Bytes(text)

	p.objects.Each(objects.Root, func(o *objects.Object) {
		sent := p.sent[o]
		if sent == nil {
			return
		}
		for _, last := range sent.last {
			w.Uint(uint64(o.Handle))
			w.Uint(uint64(last.Handle))
			w.Bytes(last.Data)
			p.roster.SaveSet(w, last.holders)
		}
	})
}

// LoadLocal reads what SaveLocal wrote, after the objects.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.state = state{}
	if !r.More() {
		return
	}
	var list []hla.Policy
	err := json.Unmarshal(r.Bytes(), &list)
	if err == nil {
		err = p.Set(list)
	}
	if err != nil {
		r.Fail()
		return
	}

	for r.More() {
		o := p.objects.Find(hla.ObjectInstanceHandle(r.Uint()))
		if o == nil {
			r.Fail()
			return
		}
		var last lastValue
		last.Handle = omt.AttributeHandle(r.Uint())
		last.Data = slices.Clone(r.Bytes())
		last.holders = p.roster.LoadSet(r)

		sent := p.sentObject(o)
		sent.last = append(sent.last, last)
		// The value may have been waiting for room.
		p.markStale(o)
	}
}
