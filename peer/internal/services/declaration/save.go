package declaration

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// SaveLocal writes this federate's publications, and every federate's subscriptions.
func (p *Part) SaveLocal(w *wire.Buffer) {
	p.publications.save(w)
	for _, f := range p.roster.Federates() {
		p.tables[f.Slot].save(w)
	}
}

// LoadLocal reads what SaveLocal wrote, once the regions are loaded. No listener hears of it.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.started()
	p.publications.load(r)
	for _, f := range p.roster.Federates() {
		p.loadTable(r, p.tables[f.Slot])
	}
	for _, s := range p.own.plainSubscriptions() {
		p.setTopicGroups(s.topic)
	}
	p.version++
	p.interestsVersion = p.version
}

func (p *publications) save(w *wire.Buffer) {
	w.Len(len(p.objects))
	for _, publication := range p.objects {
		wire.PutList(w, publication.Attributes)
		w.Bool(publication.PrivilegeRefused)
		wire.PutList(w, publication.Directed)
	}
	w.Len(len(p.interactions))
	for _, terms := range p.interactions {
		w.Bool(terms.Published)
		w.Byte(byte(terms.Order))
		w.Byte(byte(terms.Transportation))
	}
}

func (p *publications) load(r *wire.Reader) {
	for range r.Count() {
		var publication Publication
		publication.Attributes = wire.List[omt.AttributeHandle](r)
		publication.PrivilegeRefused = r.Bool()
		publication.Directed = wire.List[omt.InteractionClassHandle](r)
		p.objects = append(p.objects, publication)
		for _, h := range publication.Directed {
			p.directed[h]++
		}
	}
	for range r.Count() {
		var terms InteractionTerms
		terms.Published = r.Bool()
		terms.Order = omt.Order(r.Byte())
		terms.Transportation = omt.Transportation(r.Byte())
		p.interactions = append(p.interactions, terms)
	}
}

func (t *table) save(w *wire.Buffer) {
	saveSubscriptions(w, t.plainSubscriptions())
	w.Len(t.areas.Len())
	for h, area := range t.areas.All() {
		w.Uint(uint64(h))
		regions.Encode(w, area.Shape)
		saveSubscriptions(w, area.subscriptions)
	}
}

func (p *Part) loadTable(r *wire.Reader, t *table) {
	t.loadSubscriptions(r, nil)
	for range r.Count() {
		h := hla.RegionHandle(r.Uint())
		p.decoded = regions.Decode(r, p.decoded)
		shape := p.decoded
		if t == p.own {
			region, err := p.regions.Get(h)
			if err != nil {
				r.Fail()
				return
			}
			region.Use()
			shape = region.Shape
		}
		area := p.placeArea(t, h, shape)
		t.loadSubscriptions(r, area)
	}
}

func saveSubscriptions(w *wire.Buffer, list []subscription) {
	w.Len(len(list))
	for _, s := range list {
		w.Byte(byte(s.topic.Kind))
		w.Uint(uint64(s.topic.Class))
		w.Uint(uint64(s.topic.Member))
		s.terms.encode(w)
	}
}

// loadSubscriptions reads the subscriptions in an area or, given nil, those with the default region.
func (t *table) loadSubscriptions(r *wire.Reader, area *Area) {
	for range r.Count() {
		var topic Topic
		topic.Kind = Kind(r.Byte())
		topic.Class = uint32(r.Uint())
		topic.Member = uint32(r.Uint())
		terms := decodeTerms(r)
		if topic.Kind >= kinds {
			r.Fail()
			return
		}
		t.set(topic, area, &terms)
	}
}
