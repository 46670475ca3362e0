package exchange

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

// SavePolicies writes this federate's policies and last values, if it has any.
func (p *Part) SavePolicies(w *wire.Buffer) {
	if p.policies == nil {
		return
	}
	list := slices.SortedFunc(maps.Values(p.policies.byTopic), func(a, b *hla.Policy) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Attribute, b.Attribute))
	})
	text, _ := json.Marshal(list) // names, flags and durations cannot fail
	w.Bytes(text)
	p.objects.Each(objects.Root, func(o *objects.Object) {
		if s := p.policies.owned[o]; s != nil {
			for _, l := range s.last {
				w.Uint(uint64(o.Handle))
				w.Uint(uint64(l.Handle))
				w.Bytes(l.Data)
				p.roster.SaveSet(w, l.has)
			}
		}
	})
}

// LoadPolicies reads what SavePolicies wrote, after the objects.
func (p *Part) LoadPolicies(r *wire.Reader) {
	p.policies = nil
	if !r.More() {
		return
	}
	var list []hla.Policy
	if json.Unmarshal(r.Bytes(), &list) != nil || p.SetPolicies(list) != nil {
		r.Fail()
	}
	for r.More() {
		o := p.objects.Find(hla.ObjectInstanceHandle(r.Uint()))
		if o == nil {
			r.Fail()
			return
		}
		s := p.ownedState(o)
		value := hla.Value[omt.AttributeHandle]{Handle: omt.AttributeHandle(r.Uint()), Data: slices.Clone(r.Bytes())}
		s.last = append(s.last, lastValue{value, p.roster.LoadSet(r)})
		p.audienceChanged(o) // the value may have been waiting for room
	}
}
