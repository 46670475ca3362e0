package declaration

import (
	"maps"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// SaveLocal writes this federate's publications, and every federate's subscriptions.
func (p *Part) SaveLocal(w *wire.Buffer) {
	w.Len(len(p.publications.objects))
	for _, pub := range p.publications.objects {
		wire.PutList(w, pub.Attributes)
		w.Bool(pub.PrivilegeRefused)
		wire.PutList(w, pub.Directed)
	}
	w.Len(len(p.publications.interactions))
	for _, terms := range p.publications.interactions {
		w.Bool(terms.Published)
		w.Byte(byte(terms.Order))
		w.Byte(byte(terms.Transportation))
	}
	for _, f := range p.roster.Federates() {
		p.tables[f.Slot].save(w)
	}
}

func (t *table) save(w *wire.Buffer) {
	plain := map[Topic]Terms{}
	for topic, i := range t.interests {
		if i.Plain {
			plain[topic] = i.Terms
		}
	}
	saveTopics(w, plain)
	w.Len(len(t.areas))
	for _, area := range t.sortedAreas() {
		w.Uint(uint64(area.Handle))
		regions.Encode(w, area.Shape)
		saveTopics(w, area.Topics)
	}
}

func saveTopics(w *wire.Buffer, topics map[Topic]Terms) {
	w.Len(len(topics))
	for _, topic := range slices.SortedFunc(maps.Keys(topics), compareTopics) {
		terms := topics[topic]
		w.Byte(byte(topic.Kind))
		w.Uint(uint64(topic.Class))
		w.Uint(uint64(topic.Member))
		terms.Encode(w)
	}
}

// LoadLocal reads what SaveLocal wrote, once the regions are loaded. No listener hears of it.
func (p *Part) LoadLocal(r *wire.Reader) {
	p.started()
	for range r.Count() {
		pub := Publication{Attributes: wire.List[omt.AttributeHandle](r), PrivilegeRefused: r.Bool(), Directed: wire.List[omt.InteractionClassHandle](r)}
		p.publications.objects = append(p.publications.objects, pub)
		for _, h := range pub.Directed {
			p.publications.directed[h]++
		}
	}
	for range r.Count() {
		terms := InteractionTerms{Published: r.Bool(), Order: omt.Order(r.Byte()), Transportation: omt.Transportation(r.Byte())}
		p.publications.interactions = append(p.publications.interactions, terms)
	}
	for _, f := range p.roster.Federates() {
		p.loadTable(r, p.tables[f.Slot])
	}
	for topic := range p.own.interests {
		p.setTopicGroups(topic)
	}
}

func (p *Part) loadTable(r *wire.Reader, t *table) {
	t.loadTopics(r, nil)
	for range r.Count() {
		h := hla.RegionHandle(r.Uint())
		shape := regions.Decode(r, nil)
		if t == p.own {
			region, err := p.regions.Get(h)
			if err != nil {
				r.Fail()
				return
			}
			region.Uses++
			shape = region.Shape
		}
		t.loadTopics(r, p.place(t, h, shape))
	}
}

func (t *table) loadTopics(r *wire.Reader, area *Area) {
	for range r.Count() {
		t.set(Topic{Kind(r.Byte()), uint32(r.Uint()), uint32(r.Uint())}, area, new(DecodeTerms(r)))
	}
}
