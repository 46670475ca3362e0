package lbts

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

type queued struct {
	time   Time
	key    uint64
	number int
}

func keyOfQueued(m *queued) uint64 { return m.key }

func TestTheQueueFollowsASortedList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q Queue[queued]
	var want []queued
	expect := func(got, want []queued) {
		t.Helper()
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
	for number := range 20_000 {
		m := queued{time: Time(random.IntN(3)), key: uint64(random.IntN(12)), number: number}
		choice := random.IntN(100)
		switch {
		case choice < 55:
			q.Push(m.time, Rank{}, m)
			want = append(want, m)
			slices.SortStableFunc(want, func(a, b queued) int { return cmp.Compare(a.time, b.time) })
		case choice < 90:
			matches := func(other queued) bool { return other.time == m.time && other.key == m.key }
			removed := slices.DeleteFunc(slices.Clone(want), func(other queued) bool { return !matches(other) })
			got := q.Remove(m.time, Rank{}, m.key, keyOfQueued)
			expect(got, removed)
			want = slices.DeleteFunc(want, matches)
		case choice < 99 && len(want) > 0:
			first, _ := q.First()
			expect([]queued{*first}, want[:1])
			q.DropFirst()
			want = want[1:]
		default:
			q.Release(After(m.time), func(messages []queued) {
				expect(messages, want[:len(messages)])
				want = want[len(messages):]
			})
		}

		var all []queued
		q.Each(func(_ Time, _ Rank, m *queued) bool {
			all = append(all, *m)
			return true
		})
		expect(all, want)
		if q.Len() != len(want) {
			t.Fatalf("the length is %d, want %d", q.Len(), len(want))
		}
	}
}

func TestRemovingAllOfOneTimeAsksForEachKeyAFewTimes(t *testing.T) {
	const count, few = 2000, 3
	var q Queue[queued]
	for key := range uint64(count) {
		q.Push(0, Rank{}, queued{key: key})
	}
	asked := 0
	for _, key := range rand.New(rand.NewPCG(1, 2)).Perm(count) {
		q.Remove(0, Rank{}, uint64(key), func(m *queued) uint64 {
			asked++
			return m.key
		})
	}
	if q.Len() != 0 || asked > few*count {
		t.Fatalf("%d messages are left, and %d keys were asked for", q.Len(), asked)
	}
}
