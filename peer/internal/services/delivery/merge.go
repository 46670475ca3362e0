package delivery

import "github.com/meshrti/meshrti/peer/internal/base/wire"

// Callbacks merge once the queue holds this fraction of its limit. That is less than
// the half at which senders go on, so that a flood of such callbacks does not keep them waiting.
const crowdedDivisor = 4

// Crowded reports whether callbacks that repeat or undo waiting ones are to be merged with those.
func (q *Queue) Crowded() bool { return q.Bytes()+q.implied*itemCost >= q.limit/crowdedDivisor }

// merged has a repetition for each waiting callback that Merge added, by key and in the order of the line.
type merged struct {
	byKey map[string]*repetition
	order wire.Ring[*repetition]
}

// repetition is the place for the item that is kept aside. That item's Handler is nil while there is none.
type repetition struct {
	key  string
	item Item
}

// repetitionCost is about what a repetition takes besides its key and its item's Size.
const repetitionCost = 176

// Merge is Post for a callback that says the same as any other with its key. If one with that key is waiting,
// the new one is kept aside, in place of any that was kept aside before. It joins the end of the line
// when the waiting one leaves the line. So it never runs before the callbacks that were queued ahead of it.
func (q *Queue) Merge(key string, item Item) {
	m := &q.merged
	waiting := m.byKey[key]
	if waiting != nil {
		waiting.item = item
		return
	}

	if m.byKey == nil {
		m.byKey = map[string]*repetition{}
	}
	r := &repetition{key: key}
	m.byKey[key] = r
	*m.order.Push() = r

	// The item pays in advance for one that may be kept aside.
	item.Size = 2*item.Size + int32(repetitionCost+noticeCost+cap(item.Record)+len(key))
	item.merges = true
	q.Post(item)
}

// Merging reports whether a callback with the key waits.
func (q *Queue) Merging(key string) bool { return q.merged.byKey[key] != nil }

// requeueOldest is called when the oldest callback that Merge added has left the line. It queues what was kept aside for that one.
func (q *Queue) requeueOldest() {
	m := &q.merged
	r := *m.order.At(0)
	m.order.Drop()
	delete(m.byKey, r.key)
	if r.item.Handler != nil {
		q.Merge(r.key, r.item)
	} else if len(m.byKey) == 0 {
		m.byKey = nil // A map never shrinks.
	}
}

// requeueAll puts every item that was kept aside in the line.
func (q *Queue) requeueAll() {
	for i := range q.merged.order.Len() {
		r := *q.merged.order.At(i)
		if r.item.Handler != nil {
			q.Post(r.item)
			r.item = Item{}
		}
	}
}
