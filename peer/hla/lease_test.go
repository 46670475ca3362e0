package hla_test

import (
	"testing"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/loan"
)

func TestAViewPanicsOnceItsLeaseHasEnded(t *testing.T) {
	var lease loan.Lease
	view := hla.View(lease.Term().Lend([]byte("value")))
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
