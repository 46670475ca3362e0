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
		if err := json.Unmarshal([]byte(processtest.Run(t, 1, "demo", "--steps", "50", "--json", "--seed", seed)[0]), &r); err != nil {
			t.Fatal(err)
		}
		if r.Sent != 4*50*demo.Entities || r.Delivered == 0 || r.Filtered == 0 || r.Delivered+r.Filtered != 3*r.Sent {
			t.Errorf("the counts of seed %s do not add up: %+v", seed, r)
		}
		return r
	}
	if first, again, other := run("1"), run("1"), run("2"); first.Digest != again.Digest || first.Digest == other.Digest {
		t.Errorf("seeds 1, 1 and 2 gave %s, %s and %s", first.Digest, again.Digest, other.Digest)
	}
}
