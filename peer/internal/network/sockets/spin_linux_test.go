//go:build !plainsockets

package sockets

import (
	"testing"
	"time"
)

// traffic is how a wait ends: after how long, and with how many datagrams.
type traffic struct {
	took      time.Duration
	datagrams uint64
}

// spinner is an account, and the count of datagrams that a Network would keep.
type spinner struct {
	account  spinAccount
	received uint64
}

// countSpins returns in how many of some waits the account allows a spin.
func (s *spinner) countSpins(waits int, each traffic) (spins int) {
	for range waits {
		s.account.credit(s.received)
		if s.account.isOverdrawn() {
			s.account.repay()
		} else {
			s.account.charge(each.took, each.datagrams > 0, s.received)
			spins++
		}
		s.received += each.datagrams
	}
	return spins
}

func TestSpinningGoesOnOnlyWhileItPays(t *testing.T) {
	const waits = 10_000
	quick := traffic{took: 10 * time.Microsecond, datagrams: 1}
	for name, c := range map[string]struct {
		traffic traffic
		pays    bool
	}{
		"a quick answer":            {traffic: quick, pays: true},
		"32 peers taking turns":     {traffic: traffic{took: 2 * time.Millisecond, datagrams: 31}, pays: true},
		"silence":                   {traffic: traffic{took: spinTime}},
		"a neighbour that computes": {traffic: traffic{took: 2 * time.Millisecond, datagrams: 1}},
	} {
		var s spinner
		spins := s.countSpins(waits, c.traffic)
		if c.pays && spins != waits {
			t.Errorf("%s: only %d spins in %d waits", name, spins, waits)
		}
		lostPerWait := time.Duration(spins) * c.traffic.took / waits
		if !c.pays && lostPerWait > 4*time.Microsecond {
			t.Errorf("%s: spinning loses %v for each wait", name, lostPerWait)
		}

		spins = s.countSpins(waits, quick)
		if spins < waits*8/10 {
			t.Errorf("after %s: only %d spins for quick answers", name, spins)
		}
	}
}
