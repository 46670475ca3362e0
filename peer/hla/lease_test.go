package hla_test

import (
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/loan"
)

func TestAViewPanicsOnceItsLeaseHasEnded(t *testing.T) {
	var lease loan.Lease
	var list loan.List[hla.Value[omt.AttributeHandle]]
	list.Set(lease.Term(), []hla.Value[omt.AttributeHandle]{{Handle: 1, Data: []byte("value")}})
	view, _ := hla.Values[omt.AttributeHandle](list).Get(1)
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
