package hla_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer/hla"
)

func TestAViewPanicsOnceItsLeaseHasEnded(t *testing.T) {
	var lease hla.Lease
	view := lease.View([]byte("value"))
	if view.String() != "value" {
		t.Fatalf("got %q", view.String())
	}

	lease.End()
	defer func() {
		if recover() == nil {
			t.Error("the view could still be read")
		}
	}()
	view.Clone()
}
