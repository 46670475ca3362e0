package observe

import (
	"testing"

	"github.com/meshrti/meshrti/peer/host"
)

func TestTrafficThatNobodyTakesIsBounded(t *testing.T) {
	const batchBytes = 1 << 20
	const fitting = mostBatchBytes / batchBytes
	a := &Asker{partial: map[host.ID]*Batch{}}
	data := make([]byte, batchBytes)
	receive := func(count uint64) {
		for id := range count {
			a.onTraffic(1, page{kind: kindTraffic, id: id, size: batchBytes, data: data})
		}
	}

	receive(fitting + 2)
	if got := len(a.TakeTraffic()); got != fitting {
		t.Errorf("%d batches were kept, want %d", got, fitting)
	}
	receive(1)
	if got := len(a.TakeTraffic()); got != 1 {
		t.Errorf("%d batches came once there was room, want 1", got)
	}
}

func TestTheTapGetsNewRoomOnceInEachPeriod(t *testing.T) {
	traffic := traffic{tappers: []tapper{{until: host.Forever}}}
	traffic.tick(tapPeriod - 1)
	if traffic.tap.HasRoom() {
		t.Error("it has room before the period is over")
	}
	traffic.tick(tapPeriod)
	if !traffic.tap.HasRoom() {
		t.Error("it has no room when the period is over")
	}
}
