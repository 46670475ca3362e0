package delivery

import (
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/loan"
)

// LendBytes returns a view of data that can be used until the running callback returns.
// Package hla gives out a view only as one of some Values, so the data passes through a list of one.
func (q *Queue) LendBytes(data []byte) hla.View {
	q.listOfOne[0].Data = data
	var values hla.Values[omt.AttributeHandle]
	q.LendAttributes(&values, q.listOfOne[:])
	view, _ := values.Get(0)
	q.listOfOne[0].Data = nil
	return view
}

// LendAttributes sets lent to values that can be used until the running callback returns.
func (q *Queue) LendAttributes(lent *hla.Values[omt.AttributeHandle], values []hla.Value[omt.AttributeHandle]) {
	list := (*loan.List[hla.Value[omt.AttributeHandle]])(lent)
	list.Set(q.Lease.Term(), values)
}

// LendParameters is LendAttributes for the parameters of an interaction.
func (q *Queue) LendParameters(lent *hla.Values[omt.ParameterHandle], values []hla.Value[omt.ParameterHandle]) {
	list := (*loan.List[hla.Value[omt.ParameterHandle]])(lent)
	list.Set(q.Lease.Term(), values)
}
