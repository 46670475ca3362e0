package fedpro

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
	"github.com/meshrti/meshrti/peer/fedpro/internal/session"
)

// federate turns the calls of one client into those of its peer.
type federate struct {
	config   *Config
	files    *fileBudget
	session  *session.Session
	peer     *peer.Peer // nil unless connected
	evolved  bool       // the client has the API of 1516-2010
	timeType peer.TimeType
	strict   *strictTime

	// These are kept from call to call for their memory.
	out             m.Writer
	attributeValues []peer.AttributeValue
	parameterValues []peer.ParameterValue
}

// Call implements session.Handler.
func (f *federate) Call(ctx context.Context, request []byte) []byte {
	err := m.Read(request, func(in m.Reader) error {
		kind, fields := in.Choice()
		write, err := f.serve(ctx, m.Call(kind), args{fields})
		f.out.Reset().Begin(kind + 1)
		if err == nil && write != nil {
			write(&f.out)
		}
		return err
	})
	if err != nil {
		f.out.Reset().Begin(m.Exception).Text(1, f.exceptionName(err)).Text(2, err.Error())
	}
	return f.out.Finish()
}

// Early implements session.Handler.
func (f *federate) Early(request []byte) (early bool) {
	if f.strict != nil {
		_ = m.Read(request, func(in m.Reader) error { // Call reports a malformed one
			kind, _ := in.Choice()
			early = f.strict.lacksAnswer(m.Call(kind))
			return nil
		})
	}
	return early
}

// Close implements session.Handler.
func (f *federate) Close() {
	if f.peer == nil {
		return
	}
	defer f.files.forget()
	if err := f.peer.Close(); err != nil {
		f.session.Log.Warn("cannot resign cleanly", "error", err)
	}
}

// serve relies on the standard's numbering, which keeps each group of services together.
func (f *federate) serve(ctx context.Context, kind m.Call, a args) (result, error) {
	switch {
	case kind < m.Connect || kind > m.LastCall:
		return nil, unknown(kind)
	case kind < m.Disconnect:
		return f.connect(kind, a)
	case f.peer == nil:
		return nil, peer.ErrNotConnected
	case kind < m.RequestFederationSave:
		return f.federation(ctx, kind, a)
	case kind < m.PublishObjectClassAttributes:
		return nil, f.saves(ctx, kind, a)
	case kind < m.ReserveObjectInstanceName:
		return nil, f.declarations(kind, a)
	case kind < m.UnconditionalAttributeOwnershipDivestiture:
		return f.objects(ctx, kind, a)
	case kind < m.EnableTimeRegulation:
		return f.ownership(ctx, kind, a)
	case kind < m.CreateRegion && f.strict != nil:
		return f.strict.guard(ctx, f.peer, kind, func() (result, error) { return f.logicalTime(kind, a) })
	case kind < m.CreateRegion:
		return f.logicalTime(kind, a)
	case kind < m.GetFederateHandle:
		return f.regions(ctx, kind, a)
	case kind < m.GetObjectClassRelevanceAdvisorySwitch:
		return f.support(kind, a)
	}
	return f.switches(ctx, kind, a)
}

func unknown(kind m.Call) error { return fmt.Errorf("there is no call numbered %d", kind) }

// The exceptions that the editions name differently. Clients of 1516-2010 translate the first two back themselves.
var (
	namesForAll  = map[string]string{"CouldNotOpenFDD": "CouldNotOpenFOM", "ErrorReadingFDD": "ErrorReadingFOM"}
	namesFor2025 = map[string]string{"InconsistentFDD": "InconsistentFOM", "InvalidTransportationType": "InvalidTransportationTypeHandle"}
)

func (f *federate) exceptionName(err error) string {
	name := peer.ExceptionName(err)
	switch {
	case errors.Is(err, errUnauthorized):
		return "Unauthorized"
	case f.evolved:
		return cmp.Or(namesForAll[name], name)
	}
	return cmp.Or(namesForAll[name], namesFor2025[name], name)
}
