package main

import (
	"flag"
	"testing"

	"github.com/meshrti/meshrti/cmd/internal/processtest"
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run at once than there are cores.
	_ = flag.Set("test.parallel", "16")
	processtest.Main(m, main)
}
