package fedpro

import (
	"context"
	"errors"
	"fmt"

	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

func (f *federate) connect(kind m.Call, a args) (result, error) {
	var configuration, credentials m.Reader
	switch kind {
	case m.ConnectWithCredentials:
		credentials = a.Message(1)
	case m.ConnectWithConfiguration, m.ConnectWithConfigurationAndCredentials:
		configuration, credentials = a.Message(1), a.Message(2)
	}
	if f.peer != nil {
		return nil, peer.ErrAlreadyConnected
	}
	settings := configuration.Text(3)
	strict, err := f.admit(settings, credentials)
	if err != nil {
		f.session.Log.Warn("refused a client", "reason", err)
		return nil, err
	}
	version, _ := setting(settings, "API.version")
	f.evolved = version == "IEEE 1516-2010"
	f.strict = strict
	relay := &relay{session: f.session, evolved: f.evolved, strict: strict}
	p, err := f.files.connect(peer.Config{
		Settings: f.config.Settings, Callbacks: relay.callbacks(), CallbackModel: peer.Immediate, Log: f.session.Log,
	})
	f.peer, relay.peer = p, p
	// The empty result says that the client's configuration was not used: the server's settings decide.
	return func(w *m.Writer) { w.Begin(1) }, err
}

// admit checks a client, and only then gives it one of the server's places.
func (f *federate) admit(settings string, credentials m.Reader) (*strictTime, error) {
	err := f.authorize(settings, credentials)
	if err != nil {
		return nil, err
	}
	strict, err := strictTimeFor(f.session, settings)
	if err != nil {
		return nil, err
	}
	if err := f.session.Admit(); err != nil {
		return nil, fmt.Errorf("%w: %w", peer.ErrConnectionFailed, err)
	}
	return strict, nil
}

func (f *federate) federation(ctx context.Context, kind m.Call, a args) (result, error) {
	switch p := f.peer; kind {
	case m.Disconnect:
		err := p.Disconnect()
		if !errors.Is(err, peer.ErrFederateIsExecutionMember) {
			f.peer = nil
			f.files.forget()
		}
		return nil, err
	case m.CreateFederationExecution, m.CreateFederationExecutionWithTime,
		m.CreateFederationExecutionWithModules, m.CreateFederationExecutionWithModulesAndTime,
		m.CreateFederationExecutionWithMIM, m.CreateFederationExecutionWithMIMAndTime:
		return nil, f.create(ctx, kind, a)
	case m.DestroyFederationExecution:
		return nil, p.DestroyFederationExecution(ctx, a.Text(1))
	case m.ListFederationExecutions:
		return nil, f.listExecutions(ctx)
	case m.ListFederationExecutionMembers:
		return nil, f.listMembers(ctx, a.Text(1))
	case m.JoinFederationExecution, m.JoinFederationExecutionWithModules:
		return f.join(ctx, a.Text(2), peer.Federate{Type: a.Text(1)}, a.Message(3))
	case m.JoinFederationExecutionWithName, m.JoinFederationExecutionWithNameAndModules:
		return f.join(ctx, a.Text(3), peer.Federate{Name: a.Text(1), Type: a.Text(2)}, a.Message(4))
	case m.ResignFederationExecution:
		return nil, p.ResignFederationExecution(ctx, a.resignAction(1))
	case m.RegisterFederationSynchronizationPoint, m.RegisterFederationSynchronizationPointWithSet:
		return nil, p.RegisterFederationSynchronizationPoint(a.Text(1), a.Bytes(2), handlesOf[peer.FederateHandle](a.Message(3))...)
	case m.SynchronizationPointAchieved:
		return nil, p.SynchronizationPointAchieved(a.Text(1), a.Bool(2))
	}
	return nil, unknown(kind)
}

func (f *federate) create(ctx context.Context, kind m.Call, a args) (err error) {
	federation := peer.Federation{Name: a.Text(1)}
	foms := library{folder: f.config.FOMDir}
	switch kind {
	case m.CreateFederationExecution, m.CreateFederationExecutionWithTime:
		federation.TimeType = peer.TimeType(a.Text(3))
		err = foms.addFOM(a.Message(2))
	case m.CreateFederationExecutionWithModules, m.CreateFederationExecutionWithModulesAndTime:
		federation.TimeType = peer.TimeType(a.Text(3))
		err = foms.addFOMs(a.Message(2))
	default:
		federation.TimeType = peer.TimeType(a.Text(4))
		err = foms.addMIM(a.Message(3))
		if err == nil {
			err = foms.addFOMs(a.Message(2))
		}
	}
	if err != nil {
		return err
	}
	federation.Modules = foms.modules
	return f.peer.CreateFederationExecution(ctx, federation)
}

func (f *federate) join(ctx context.Context, federation string, as peer.Federate, modules m.Reader) (result, error) {
	foms := library{folder: f.config.FOMDir}
	if err := foms.addFOMs(modules); err != nil {
		return nil, err
	}
	as.Modules = foms.modules
	self, err := f.peer.JoinFederationExecution(ctx, federation, as)
	if err != nil {
		return nil, err
	}
	f.strict.reset()
	final, err := f.peer.FinalTime()
	f.timeType = final.Type()
	f.session.Log.Info("joined", "federation", federation, "name", as.Name, "handle", self)
	return func(w *m.Writer) { putHandle(w.Begin(1), 1, self).Text(2, string(f.timeType)) }, err
}

// listExecutions answers with a callback, as the standard does, where a peer returns the list.
func (f *federate) listExecutions(ctx context.Context) error {
	executions, err := f.peer.ListFederationExecutions(ctx)
	if err != nil {
		return err
	}
	w := begin(&f.out, m.ReportFederationExecutions).Begin(1)
	for _, e := range executions {
		w.Begin(1).Text(1, e.Name).Text(2, string(e.TimeType)).End()
	}
	f.session.Push(w.Finish())
	return nil
}

func (f *federate) listMembers(ctx context.Context, federation string) error {
	members, err := f.peer.ListFederationExecutionMembers(ctx, federation)
	if errors.Is(err, peer.ErrFederationExecutionDoesNotExist) {
		f.session.Push(begin(&f.out, m.ReportFederationExecutionDoesNotExist).Text(1, federation).Finish())
		return nil
	} else if err != nil {
		return err
	}
	w := begin(&f.out, m.ReportFederationExecutionMembers).Text(1, federation).Begin(2)
	for _, member := range members {
		w.Begin(1).Text(1, member.Name).Text(2, member.Type).End()
	}
	f.session.Push(w.Finish())
	return nil
}
