package exchange

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// Measure is a kind of message that is counted by class.
type Measure uint8

// The measures. The first two are by object class, and the rest by interaction class.
const (
	UpdatesSent Measure = iota
	Reflections
	InteractionsSent
	InteractionsReceived
	DirectedSent
	DirectedReceived
	measures
)

// Traffic is the counts that the MOM reports.
type Traffic struct {
	// Deleted counts the objects that this federate deleted, and Removed those that it was told are gone.
	Deleted, Removed uint64
	byClass          [measures][]tally
}

// tally counts sends or callbacks. An update that is split counts under both transportations, and once in all.
type tally struct{ all, reliable, bestEffort uint64 }

func (t *Traffic) of(m Measure, class uint32) *tally {
	for int(class) >= len(t.byClass[m]) {
		t.byClass[m] = append(t.byClass[m], tally{})
	}
	return &t.byClass[m][class]
}

func (t *Traffic) count(m Measure, bestEffort bool, class uint32) {
	t.of(m, class).add(!bestEffort, bestEffort)
}

func (t *tally) add(reliable, bestEffort bool) {
	t.all++
	if reliable {
		t.reliable++
	}
	if bestEffort {
		t.bestEffort++
	}
}

// countSent counts the send whose parcels are packed.
func (p *Part) countSent(m Measure, class uint32) {
	var reliable, bestEffort bool
	for i := range p.parcels {
		lossy := p.parcels[i].lane == link.BestEffort
		reliable = reliable || !lossy
		bestEffort = bestEffort || lossy
	}
	p.Traffic.of(m, class).add(reliable, bestEffort)
}

// Total returns the count of a measure over all classes.
func (t *Traffic) Total(m Measure) (total uint64) {
	for _, class := range t.byClass[m] {
		total += class.all
	}
	return total
}

// ByClass returns the counts for one transportation, indexed by class handle.
func (t *Traffic) ByClass(m Measure, transportation omt.Transportation) []uint64 {
	counts := make([]uint64, len(t.byClass[m]))
	for i, class := range t.byClass[m] {
		counts[i] = class.reliable
		if transportation == omt.BestEffort {
			counts[i] = class.bestEffort
		}
	}
	return counts
}

// Encode writes t.
func (t *Traffic) Encode(w *wire.Buffer) {
	w.Uint(t.Deleted)
	w.Uint(t.Removed)
	for _, classes := range t.byClass {
		w.Len(len(classes))
		for _, class := range classes {
			w.Uint(class.all)
			w.Uint(class.reliable)
			w.Uint(class.bestEffort)
		}
	}
}

// Decode replaces t by what Encode wrote.
func (t *Traffic) Decode(r *wire.Reader) {
	t.Deleted, t.Removed = r.Uint(), r.Uint()
	for m := range t.byClass {
		t.byClass[m] = make([]tally, r.Count())
		for i := range t.byClass[m] {
			t.byClass[m][i] = tally{r.Uint(), r.Uint(), r.Uint()}
		}
	}
}
