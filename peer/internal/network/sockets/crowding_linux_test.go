package sockets

import (
	"testing"
)

func TestTheRunQueueIsReadFromLoadavg(t *testing.T) {
	for text, want := range map[string]int{"0.20 0.18 0.12 3/80 11206\n": 3, "99.00 9.00 1.00 128/900 7\n": 128, "": 0} {
		got := runnableTasks([]byte(text))
		if got != want {
			t.Errorf("%q has %d runnable tasks, want %d", text, got, want)
		}
	}
	var n Network
	allocations := testing.AllocsPerRun(10, func() {
		machineQueue().read = machineQueue().read.Add(-crowdingEvery)
		n.Crowding()
	})
	if allocations > 0 {
		t.Errorf("a reading takes %v allocations", allocations)
	}
}
