package lbts

import "github.com/google/btree"

// Sender orders messages of equal time: by name, and by number if a name was used twice.
type Sender struct {
	Name   string
	Number uint32
}

// Queue holds messages by time, then sender, then arrival. The zero value is empty.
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
	case a.sender.Name != b.sender.Name:
		return a.sender.Name < b.sender.Name
	}
	return a.sender.Number < b.sender.Number
}

// Len returns the number of messages.
func (q *Queue[T]) Len() int { return q.size }

// Push adds a message.
func (q *Queue[T]) Push(t Time, sender Sender, message T) {
	r := q.latest
	if r == nil || r.time != t || r.sender.Number != sender.Number {
		q.latest = q.open(t, sender)
	}
	q.latest.messages = append(q.latest.messages, message)
	q.size++
}

func (q *Queue[T]) find(t Time, sender Sender) *run[T] {
	if q.size == 0 {
		return nil
	}
	q.probe.time = t
	q.probe.sender = sender
	r, _ := q.runs.Get(&q.probe)
	return r
}

// open returns the run for a time and a sender. It is usually new, so this does not look for it first.
func (q *Queue[T]) open(t Time, sender Sender) *run[T] {
	const degree = 16
	if q.runs == nil {
		q.runs = btree.NewG(degree, before[T])
	}
	r := q.emptyRun()
	r.time = t
	r.sender = sender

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

// Remove takes out and returns those of a sender's messages for time t that have a key.
// A message's key must never change. On average it asks for a few keys, however many messages there are.
func (q *Queue[T]) Remove(t Time, sender Sender, key uint64, keyOf func(*T) uint64) []T {
	r := q.find(t, sender)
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
func (q *Queue[T]) Each(visit func(Time, Sender, *T) bool) {
	if q.size == 0 {
		return
	}
	q.runs.Ascend(func(r *run[T]) bool {
		for i := r.next; i < len(r.messages); i++ {
			if r.isRemoved(i) {
				continue
			}
			more := visit(r.time, r.sender, &r.messages[i])
			if !more {
				return false
			}
		}
		return true
	})
}
