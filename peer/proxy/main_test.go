package proxy_test

import (
	"flag"
	"testing"
)

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run at once than there are cores.
	_ = flag.Set("test.parallel", "6")
	m.Run()
}
