package lbts

// run is the messages of one sender for one time. Those before next are taken, and the one at next is not removed.
type run[T any] struct {
	time     Time
	sender   Sender
	messages []T
	next     int
	// index is nil until a message is looked for.
	index *runIndex
}

// runIndex finds a run's messages by key. One that is removed keeps its place, until half of them are.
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
	x := r.index
	for i := len(x.removed); i < len(r.messages); i++ {
		x.removed = append(x.removed, false)
		if i >= r.next {
			key := keyOf(&r.messages[i])
			x.places[key] = append(x.places[key], i)
		}
	}
}

// remove takes out the messages with a key, and returns them.
func (r *run[T]) remove(key uint64, keyOf func(*T) uint64) (removed []T) {
	r.extendIndex(keyOf)
	x := r.index
	for _, i := range x.places[key] {
		if i >= r.next {
			removed = append(removed, r.messages[i])
			clear(r.messages[i : i+1])
			x.removed[i] = true
			x.gaps++
		}
	}
	delete(x.places, key)
	r.skipGaps()
	if r.next+x.gaps > len(r.messages)/2 {
		r.closeGaps()
	}
	return removed
}
