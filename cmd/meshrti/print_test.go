package main

import (
	"testing"

	"github.com/meshrti/meshrti/peer/monitor/guest"
)

func TestACountOfOneHasASingularNoun(t *testing.T) {
	got := describeSummary(guest.Summary{Objects: 1, Updates: 1200, Seconds: 2})
	if got != "1 object, 1200 updates and 0 interactions in 2.0 s.\n" {
		t.Errorf("the summary is %q", got)
	}
}
