// Package envelopes carries the result of a microservice call to its subscribers as an ordinary update.
//
// Only the owner of the object knows who subscribes to the outputs and on what terms, and only the proxy learns
// their values. So the owner makes an envelope, which is the update without its values. The envelope's form travels
// with the call and then with the result. Each federate that gets the result fills in the values and queues its share.
//
// A form has these fields for each record of the update:
//
//	receivers  start of the record  for each output: its handle, or 0 if it is in another record
package envelopes

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/messages"
	"github.com/meshrti/meshrti/peer/internal/services/objects"
	"github.com/meshrti/meshrti/peer/internal/services/record"
	"github.com/meshrti/meshrti/peer/internal/services/regions"
)

// Envelope is an update of a microservice's outputs that lacks only their values.
type Envelope struct {
	Form []byte
	// To is the other federates that subscribe to any output.
	To   members.Set
	Time lbts.Time
	// Retraction is valid if the result goes in timestamp order.
	Retraction hla.RetractionHandle
}

// Part makes and fills the envelopes of one federate.
type Part struct {
	roster   *bus.Roster
	messages *messages.Part
	// shape and start are room for the regions and the start of one record.
	shape ddm.Region
	start wire.Buffer
}

// New returns the part.
func New(roster *bus.Roster, m *messages.Part) *Part { return &Part{roster: roster, messages: m} }

// Make checks an update of a microservice's inputs, and returns the envelope for its result.
func (p *Part) Make(o *objects.Object, inputs []omt.AttributeHandle, outputs []*omt.Attribute, options *messages.Options) (Envelope, error) {
	plan, err := p.messages.PlanResult(o, inputs, outputs, options)
	if err != nil {
		return Envelope{}, err
	}

	var form wire.Buffer
	for index, planned := range plan.Records {
		// The owner is sent its own result, whether or not it subscribes.
		members.EncodeSet(&form, planned.To.With(p.roster.Self().Slot))

		p.start.B = p.start.B[:0]
		record.Start(&p.start, &plan.Header, options.Tag, regions.Union(planned.Regions, &p.shape))
		form.Bytes(p.start.B)

		for i, output := range outputs {
			if plan.RecordOf[i] == index {
				form.Uint(uint64(output.Handle))
			} else {
				form.Uint(0)
			}
		}
	}
	return Envelope{Form: form.B, To: plan.Subscribers, Time: plan.Header.Time, Retraction: plan.Retraction}, nil
}

// Deliver fills a form with the outputs of a call, which its owner gave that number, and queues this federate's share.
func (p *Part) Deliver(owner *bus.Federate, call uint64, form []byte, outputs [][]byte) {
	r := wire.Read(form)
	for r.More() {
		to := members.DecodeSet(&r)
		var body wire.Buffer
		body.Raw(r.Bytes())
		for _, output := range outputs {
			handle := uint32(r.Uint())
			if handle != 0 {
				record.AddValue(&body, handle, output)
			}
		}
		if r.OK() && to.Has(p.roster.Self().Slot) {
			p.messages.ReceiveResult(owner, call, body.B)
		}
	}
}
