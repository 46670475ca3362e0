package peer_test

import (
	"runtime"
	"slices"
	"testing"
)

// Copying a table for each of its members shows in the bytes allocated, which do not depend on the machine.
func TestTenTimesTheThingsAllocateAboutTenTimesAsMuch(t *testing.T) {
	const n = 300
	for _, things := range []string{
		"modules",
		"object classes",
		"attributes",
		"attributes, one per call",
		"messages for one time",
	} {
		w := sweeps[slices.IndexFunc(sweeps, func(w sweep) bool { return w.things == things })]
		allocated := func(n int) float64 {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			w.runWith(t, n, false)
			runtime.ReadMemStats(&after)
			return float64(after.TotalAlloc - before.TotalAlloc)
		}
		ratio := allocated(10*n) / allocated(n)
		if ratio > steepest {
			t.Errorf("ten times the %s allocate %.0f times as much", things, ratio)
		}
	}
}
