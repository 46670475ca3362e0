package main

import (
	"encoding/json"
	"testing"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
	"github.com/meshrti/meshrti/cmd/meshrti/internal/demo"
)

func TestDemoHasOneDigestForOneSeed(t *testing.T) {
	t.Parallel()
	run := func(seed string) (r demo.Report) {
		output := processtest.Run(t, 1, "demo", "--steps", "50", "--json", "--seed", seed)[0]
		if err := json.Unmarshal([]byte(output), &r); err != nil {
			t.Fatal(err)
		}
		if r.Sent != 4*50*demo.Entities || r.Delivered == 0 || r.Filtered == 0 || r.Delivered+r.Filtered != 3*r.Sent {
			t.Errorf("the counts of seed %s do not add up: %+v", seed, r)
		}
		return r
	}
	first := run("1")
	again := run("1")
	other := run("2")
	if first.Digest != again.Digest || first.Digest == other.Digest {
		t.Errorf("seeds 1, 1 and 2 gave %s, %s and %s", first.Digest, again.Digest, other.Digest)
	}
}
