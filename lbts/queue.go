package lbts

import "github.com/google/btree"

// Rank orders messages of equal time: by tier, then by name, and then by number.
type Rank struct {
	Tier Tier
	// Name is the sender's. Number tells apart senders that had the same name, or the messages of one.
	Name   string
	Number uint64
}

// Tier puts some messages before or after all the others of their time.
type Tier int8

// The tiers. The zero value is Ordinary.
const (
	First Tier = iota - 1
	Ordinary
	Last
)

// Queue holds messages by time, then rank, then arrival. The zero value is empty.
type Queue[T any] struct {
	runs *btree.BTreeG[*run[T]]
	// latest is the run last added to. Most messages follow one like themselves.
	latest *run[T]
	// spare holds empty runs for reuse.
	spare []*run[T]
	// probe is the key of a search. It is kept here so that a search allocates nothing.
	probe run[T]
	size  int
}

func before[T any](a, b *run[T]) bool {
	switch {
	case a.time != b.time:
		return a.time < b.time
	case a.rank.Tier != b.rank.Tier:
		return a.rank.Tier < b.rank.Tier
	case a.rank.Name != b.rank.Name:
		return a.rank.Name < b.rank.Name
	}
	return a.rank.Number < b.rank.Number
}

// Len returns the number of messages.
func (q *Queue[T]) Len() int { return q.size }

// Push adds a message.
func (q *Queue[T]) Push(t Time, rank Rank, message T) {
	r := q.latest
	if r == nil || r.time != t || r.rank != rank {
		q.latest = q.open(t, rank)
	}
	q.latest.messages = append(q.latest.messages, message)
	q.size++
}

func (q *Queue[T]) find(t Time, rank Rank) *run[T] {
	if q.size == 0 {
		return nil
	}
	q.probe.time = t
	q.probe.rank = rank
	r, _ := q.runs.Get(&q.probe)
	return r
}

// open returns the run for a time and a rank. It is usually new, so this does not look for it first.
func (q *Queue[T]) open(t Time, rank Rank) *run[T] {
	const degree = 16
	if q.runs == nil {
		q.runs = btree.NewG(degree, before[T])
	}
	r := q.emptyRun()
	r.time = t
	r.rank = rank

	old, existed := q.runs.ReplaceOrInsert(r)
	if !existed {
		return r
	}
	q.runs.ReplaceOrInsert(old)
	q.recycle(r)
	return old
}

func (q *Queue[T]) emptyRun() *run[T] {
	if len(q.spare) == 0 {
		return new(run[T])
	}
	last := len(q.spare) - 1
	r := q.spare[last]
	q.spare = q.spare[:last]
	return r
}

// recycle keeps for reuse a run that has left the tree.
func (q *Queue[T]) recycle(r *run[T]) {
	const mostSpare, longestSpare = 256, 4096
	if q.latest == r {
		q.latest = nil
	}
	r.index = nil
	if len(q.spare) < mostSpare && cap(r.messages) <= longestSpare {
		clear(r.messages)
		r.messages = r.messages[:0]
		r.next = 0
		q.spare = append(q.spare, r)
	}
}

// First returns the earliest message and its time, or nil.
func (q *Queue[T]) First() (*T, Time) {
	if q.size == 0 {
		return nil, 0
	}
	r, _ := q.runs.Min()
	return &r.messages[r.next], r.time
}

// DropFirst removes what First returned.
func (q *Queue[T]) DropFirst() {
	r, _ := q.runs.Min()
	q.size--
	r.next++
	r.skipGaps()
	if r.next == len(r.messages) {
		q.runs.DeleteMin()
		q.recycle(r)
	}
}

// Release removes the messages that limit leaves behind and hands them to take, in order.
// It returns the bound just after the last of them, or 0.
func (q *Queue[T]) Release(limit Bound, take func([]T)) (reached Bound) {
	for q.size > 0 {
		r, _ := q.runs.Min()
		if limit.Allows(r.time) {
			break
		}
		q.runs.DeleteMin()
		if r.index != nil {
			r.closeGaps()
		}
		q.size -= len(r.messages) - r.next
		reached = After(r.time)
		take(r.messages[r.next:])
		q.recycle(r)
	}
	return reached
}

// Remove takes out and returns the messages of a time and a rank that have a key.
// A message's key must never change. On average it asks for a few keys, however many messages there are.
func (q *Queue[T]) Remove(t Time, rank Rank, key uint64, keyOf func(*T) uint64) []T {
	r := q.find(t, rank)
	if r == nil {
		return nil
	}
	removed := r.remove(key, keyOf)
	q.size -= len(removed)
	if r.next == len(r.messages) {
		q.runs.Delete(r)
		q.recycle(r)
	}
	return removed
}

// Each shows the messages in order, until visit returns false.
func (q *Queue[T]) Each(visit func(Time, Rank, *T) bool) {
	if q.size == 0 {
		return
	}
	q.runs.Ascend(func(r *run[T]) bool {
		for i := r.next; i < len(r.messages); i++ {
			if r.isRemoved(i) {
				continue
			}
			more := visit(r.time, r.rank, &r.messages[i])
			if !more {
				return false
			}
		}
		return true
	})
}
