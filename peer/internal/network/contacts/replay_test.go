package contacts

import (
	"math/rand/v2"
	"testing"
)

// The window is compared with a plain set, while it grows and after it has reached its full size.
func TestEachRecentNoncePassesOnce(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		floor := 1<<20 + random.Uint64N(1000)
		reach := uint64(4) << (seed % 16)
		window := newReplayWindow(floor)
		highest := floor
		passed := map[uint64]bool{}
		for range 3000 {
			nonce := highest - reach + random.Uint64N(reach*3/2)
			isRecent := nonce > floor && nonce/8+mostWindowBytes > highest/8
			want := isRecent && !passed[nonce]
			got := window.pass(nonce)
			if got != want {
				t.Fatalf("seed %d: nonce %d passed: %v, with the floor at %d and the highest at %d", seed, nonce, got, floor, highest)
			}
			if got {
				passed[nonce] = true
				highest = max(highest, nonce)
			}
		}
	}
}
