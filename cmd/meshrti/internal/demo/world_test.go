package demo

import (
	"strings"
	"testing"
)

func TestTotalRefusesDeliveriesOfAnotherWorld(t *testing.T) {
	w := World{Peers: 2, Steps: 50, Seed: 1}
	other := World{Peers: 2, Steps: 50, Seed: 2}
	reports := []Report{{Digest: w.expected(0).digest()}, {Digest: other.expected(1).digest()}}
	if _, err := w.Total(reports); err == nil || !strings.Contains(err.Error(), "peer-0001") {
		t.Errorf("got %v, want an error that names peer-0001", err)
	}
}
