//go:build !plainsockets

package sockets_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/sockets"
)

// checkOverlap runs one Overlap, whose finish also calls within. The race detector sees if a finish does not follow its prepare.
func checkOverlap(e *endpoint, count int, within func()) {
	prepared := make([]int, count)
	next := 0
	prepare := func(index int) { prepared[index]++ }
	finish := func(index int) {
		if index != next || prepared[index] != 1 {
			e.t.Errorf("index %d was finished in place of %d, after %d calls of prepare", index, next, prepared[index])
		}
		next++
		within()
	}
	e.Overlap(count, prepare, finish)
	if next != count {
		e.t.Errorf("%d of %d were finished", next, count)
	}
}

func TestOverlapFinishesInOrderWhileOthersUseItToo(t *testing.T) {
	a, b := pair(t)
	var callers sync.WaitGroup
	for _, e := range []*endpoint{a, b} {
		nested := func() { checkOverlap(e, 4, func() {}) }
		callers.Go(func() {
			for round := range 300 {
				checkOverlap(e, round%(wire.MostOverlapped+1), nested)
			}
		})
	}
	callers.Wait()
}

func TestOverlapPreparesOnTwoGoroutines(t *testing.T) {
	e := open(t, loopback(t))
	const count = 4
	// Whoever takes the first index is held up until somebody else has prepared the last.
	lastIsPrepared := make(chan struct{})
	prepare := func(index int) {
		switch index {
		case 0:
			select {
			case <-lastIsPrepared:
			case <-time.After(waitLimit):
				t.Error("nobody helped")
			}
		case count - 1:
			close(lastIsPrepared)
		}
	}

	sockets.AwaitHelpersEnd()
	var finished []int
	e.Overlap(count, prepare, func(index int) { finished = append(finished, index) })
	if !slices.Equal(finished, []int{0, 1, 2, 3}) {
		t.Errorf("the order was %v", finished)
	}
}
