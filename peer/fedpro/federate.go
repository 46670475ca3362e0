package fedpro

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
	"github.com/meshrti/meshrti/peer/fedpro/internal/session"
	"github.com/meshrti/meshrti/peer/hla"
)

// federate turns the calls of one client into those of its peer.
type federate struct {
	config  *Config
	files   *fileBudget
	session *session.Session

	// peer is nil unless the client is connected.
	peer *peer.Peer
	// evolved says that the client has the API of 1516-2010.
	evolved bool
	// strict is nil unless the client has asked for strictTime.
	strict *strictTime
	// timeType is that of the execution that the client joined last.
	timeType peer.TimeType

	// These are kept from call to call for their memory.
	decoder         message.Decoder
	out             message.Writer
	attributeValues []peer.AttributeValue
	parameterValues []peer.ParameterValue
}

// call describes one kind of request.
type call struct {
	// service is the standard's name for the service that the request is an overload of.
	service string
	group   hla.ServiceGroup
	// serve reads the request's fields, calls the peer, and writes the response's fields.
	serve func(f *federate, ctx context.Context, in message.Reader, out *message.Writer) error
}

// Call implements session.Handler.
func (f *federate) Call(ctx context.Context, request []byte) []byte {
	err := f.serve(ctx, request)
	if err != nil {
		f.out.Reset().Begin(message.Exception)
		f.out.Text(1, f.exceptionName(err))
		f.out.Text(2, err.Error())
	}
	return f.out.Finish()
}

func (f *federate) serve(ctx context.Context, request []byte) error {
	kind, in, err := f.open(request)
	if err != nil {
		return err
	}
	call := &calls[kind]
	if f.peer == nil && call.service != "connect" {
		return peer.ErrNotConnected
	}

	out := f.out.Reset().Begin(message.Field(kind) + 1)
	if f.strict != nil && call.group == hla.TimeManagement {
		return f.strict.guard(f.peer, kind, func() error { return call.serve(f, ctx, in, out) })
	}
	return call.serve(f, ctx, in, out)
}

// open returns the kind of a request, and a reader of its fields.
func (f *federate) open(request []byte) (message.Call, message.Reader, error) {
	field, in := f.decoder.Read(request).Choice()
	if in.Err() != nil {
		return 0, in, in.Err()
	}
	kind := message.Call(field)
	if kind < message.Connect || kind > message.LastCall {
		return 0, in, fmt.Errorf("there is no call numbered %d", kind)
	}
	return kind, in, nil
}

// Early implements session.Handler.
func (f *federate) Early(request []byte) bool {
	if f.strict == nil || f.peer == nil {
		return false
	}
	kind, _, err := f.open(request)
	if err != nil {
		return false // Call reports it.
	}
	return calls[kind].group == hla.TimeManagement && f.strict.lacksAnswer(f.peer, kind)
}

// Close implements session.Handler.
func (f *federate) Close() {
	if f.peer == nil {
		return
	}
	defer f.files.forget()
	err := f.peer.Close()
	if err != nil {
		f.session.Log.Warn("cannot resign cleanly", "error", err)
	}
}

// exceptionName returns the name for an error that the client expects.
func (f *federate) exceptionName(err error) string {
	if errors.Is(err, errUnauthorized) {
		return "Unauthorized"
	}
	name := peer.ExceptionName(err)

	// The clients for 1516-2010 expect the new names of these two, and translate them back themselves.
	translatedByClient := errors.Is(err, peer.ErrCouldNotOpenFDD) || errors.Is(err, peer.ErrErrorReadingFDD)
	if f.evolved && !translatedByClient {
		return name
	}
	return cmp.Or(renamed2025[name], name)
}
