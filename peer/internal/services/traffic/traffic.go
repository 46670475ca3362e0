// Package traffic counts the messages that a federate sends and receives, by class and transportation, for the MOM.
package traffic

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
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

// Transportations is a set of the ways in which a message went. An update may go both ways, with some attributes each.
type Transportations uint8

// The transportations.
const (
	Reliable Transportations = 1 << iota
	BestEffort
)

// Counts is the traffic of one federate since it joined. The zero value has counted nothing.
type Counts struct {
	deleted, removed uint64
	byClass          [measures][]tally
}

// tally counts sends or callbacks. An update that went both ways counts under both, and once in all.
type tally struct{ all, reliable, bestEffort uint64 }

// Count counts one message of a class.
func (c *Counts) Count(m Measure, class uint32, used Transportations) {
	for int(class) >= len(c.byClass[m]) {
		c.byClass[m] = append(c.byClass[m], tally{})
	}
	t := &c.byClass[m][class]
	t.all++
	if used&Reliable != 0 {
		t.reliable++
	}
	if used&BestEffort != 0 {
		t.bestEffort++
	}
}

// CountDeletion counts an object that this federate has deleted.
func (c *Counts) CountDeletion() { c.deleted++ }

// CountRemoval counts an object that this federate was told is gone.
func (c *Counts) CountRemoval() { c.removed++ }

// Reset forgets all that was counted.
func (c *Counts) Reset() { *c = Counts{} }

// Deleted returns how many objects this federate has deleted.
func (c *Counts) Deleted() uint64 { return c.deleted }

// Removed returns how many objects this federate was told are gone.
func (c *Counts) Removed() uint64 { return c.removed }

// Total returns the count of a measure over all classes.
func (c *Counts) Total(m Measure) (total uint64) {
	for _, class := range c.byClass[m] {
		total += class.all
	}
	return total
}

// ByClass returns the counts for one transportation, indexed by class handle.
func (c *Counts) ByClass(m Measure, transportation omt.Transportation) []uint64 {
	counts := make([]uint64, len(c.byClass[m]))
	for i, class := range c.byClass[m] {
		counts[i] = class.reliable
		if transportation == omt.BestEffort {
			counts[i] = class.bestEffort
		}
	}
	return counts
}

// Encode writes c for a save.
func (c *Counts) Encode(w *wire.Buffer) {
	w.Uint(c.deleted)
	w.Uint(c.removed)
	for _, classes := range c.byClass {
		w.Len(len(classes))
		for _, class := range classes {
			w.Uint(class.all)
			w.Uint(class.reliable)
			w.Uint(class.bestEffort)
		}
	}
}

// Decode replaces c by what Encode wrote.
func (c *Counts) Decode(r *wire.Reader) {
	c.deleted = r.Uint()
	c.removed = r.Uint()
	for m := range c.byClass {
		classes := make([]tally, r.Count())
		for i := range classes {
			classes[i].all = r.Uint()
			classes[i].reliable = r.Uint()
			classes[i].bestEffort = r.Uint()
		}
		c.byClass[m] = classes
	}
}
