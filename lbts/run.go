package lbts

// run is the messages of one rank for one time, in order of arrival.
// Those before next have been taken. The one at next is never a removed one.
type run[T any] struct {
	time     Time
	rank     Rank
	messages []T
	next     int
	// index is nil until a message is looked for.
	index *runIndex
}

// runIndex finds a run's messages by key. A removed message leaves a gap, until half of the run is gaps.
type runIndex struct {
	places map[uint64][]int
	// removed has an entry for each message that has been indexed.
	removed []bool
	// gaps counts the removed messages from next on.
	gaps int
}

func (r *run[T]) isRemoved(i int) bool {
	return r.index != nil && i < len(r.index.removed) && r.index.removed[i]
}

// skipGaps moves next to a message that is not removed, or to the end.
func (r *run[T]) skipGaps() {
	for r.isRemoved(r.next) {
		r.index.gaps--
		r.next++
	}
}

// closeGaps moves the remaining messages together, which outdates the index.
func (r *run[T]) closeGaps() {
	kept := r.messages[:0]
	for i := r.next; i < len(r.messages); i++ {
		if !r.isRemoved(i) {
			kept = append(kept, r.messages[i])
		}
	}
	clear(r.messages[len(kept):])
	r.messages = kept
	r.next = 0
	r.index = nil
}

// extendIndex takes in the messages that have come since it was last called.
func (r *run[T]) extendIndex(keyOf func(*T) uint64) {
	if r.index == nil {
		r.index = &runIndex{places: map[uint64][]int{}}
	}
	index := r.index
	for i := len(index.removed); i < len(r.messages); i++ {
		index.removed = append(index.removed, false)
		if i >= r.next {
			key := keyOf(&r.messages[i])
			index.places[key] = append(index.places[key], i)
		}
	}
}

// remove takes out the messages with a key, and returns them.
func (r *run[T]) remove(key uint64, keyOf func(*T) uint64) (removed []T) {
	r.extendIndex(keyOf)
	index := r.index
	for _, i := range index.places[key] {
		if i >= r.next {
			removed = append(removed, r.messages[i])
			clear(r.messages[i : i+1])
			index.removed[i] = true
			index.gaps++
		}
	}
	delete(index.places, key)
	r.skipGaps()
	if r.next+index.gaps > len(r.messages)/2 {
		r.closeGaps()
	}
	return removed
}
