package delivery

import "github.com/meshrti/meshrti/peer/internal/base/wire"

// Callbacks merge once the queue holds this fraction of its limit. That is less than
// the half at which senders go on, so that a flood of such callbacks does not keep them waiting.
const crowdedDivisor = 4

// Crowded reports whether callbacks that repeat or undo waiting ones are to be merged with those.
func (q *Queue) Crowded() bool { return q.Bytes()+q.Implied*itemCost >= q.Limit/crowdedDivisor }

// merged is the waiting callbacks that Merge added, by key and in the order of the line.
type merged struct {
	byKey map[string]*repetition
	order wire.Ring[*repetition]
}

// repetition is the latest item that was merged into a waiting one. Its Handler is nil if none was.
type repetition struct {
	key  string
	item Item
}

// repetitionCost is about what a repetition takes besides its key and its item's Size.
const repetitionCost = 176

// Merge is Post for a callback that says the same as any other with its key. All that come while one of them waits
// become a single one, which joins the end of the line when that one leaves it. So none runs before what preceded its cause.
func (q *Queue) Merge(key string, item Item) {
	m := &q.merged
	if waiting := m.byKey[key]; waiting != nil {
		waiting.item = item
		return
	}
	if m.byKey == nil {
		m.byKey = map[string]*repetition{}
	}
	r := &repetition{key: key}
	m.byKey[key] = r
	*m.order.Push() = r
	// It pays for its repetition in advance.
	item.Size = 2*item.Size + int32(repetitionCost+noticeCost+cap(item.Record)+len(key))
	item.merges = true
	q.Post(item)
}

// Merging reports whether a callback with the key waits.
func (q *Queue) Merging(key string) bool { return q.merged.byKey[key] != nil }

// repeat follows the departure from the line of the oldest callback that Merge added.
func (q *Queue) repeat() {
	m := &q.merged
	r := *m.order.At(0)
	m.order.Drop()
	delete(m.byKey, r.key)
	if r.item.Handler != nil {
		q.Merge(r.key, r.item)
	} else if len(m.byKey) == 0 {
		m.byKey = nil // a map never shrinks
	}
}

// repeatAll puts every repetition in the line.
func (q *Queue) repeatAll() {
	for i := range q.merged.order.Len() {
		r := *q.merged.order.At(i)
		if r.item.Handler != nil {
			q.Post(r.item)
			r.item = Item{}
		}
	}
}
