//go:build !plainsockets

package sockets

import (
	"testing"
	"time"
)

func TestSpinningGoesOnOnlyWhileItPays(t *testing.T) {
	type traffic struct {
		took  time.Duration
		catch uint64
	}
	quick := traffic{10 * time.Microsecond, 1}
	for name, c := range map[string]struct {
		traffic
		pays bool
	}{
		"a quick answer":            {quick, true},
		"32 peers taking turns":     {traffic{2 * time.Millisecond, 31}, true},
		"silence":                   {traffic{spinTime, 0}, false},
		"a neighbour that computes": {traffic{2 * time.Millisecond, 1}, false},
	} {
		var account spinAccount
		var received uint64
		const waits = 10_000
		spins := func(now traffic) (count int) {
			for range waits {
				if account.allows(received) {
					account.charge(now.took, now.catch > 0, received)
					count++
				}
				received += now.catch
			}
			return count
		}
		count := spins(c.traffic)
		if lost := time.Duration(count) * c.took / waits; c.pays && count != waits || !c.pays && lost > 4*time.Microsecond {
			t.Errorf("%s: %d spins in %d waits", name, count, waits)
		}
		if count := spins(quick); count < waits*8/10 {
			t.Errorf("after %s: only %d spins for quick answers", name, count)
		}
	}
}
