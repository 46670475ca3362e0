package fedpro

import (
	"context"

	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

func (f *federate) saves(ctx context.Context, kind m.Call, a args) error {
	switch p := f.peer; kind {
	case m.RequestFederationSave:
		return p.RequestFederationSave(ctx, a.Text(1), peer.Time{})
	case m.RequestFederationSaveWithTime:
		return p.RequestFederationSave(ctx, a.Text(1), f.time(a, 2))
	case m.FederateSaveBegun:
		return p.FederateSaveBegun()
	case m.FederateSaveComplete:
		return p.FederateSaveComplete()
	case m.FederateSaveNotComplete:
		return p.FederateSaveNotComplete()
	case m.AbortFederationSave:
		return p.AbortFederationSave()
	case m.QueryFederationSaveStatus:
		return p.QueryFederationSaveStatus()
	case m.RequestFederationRestore:
		return p.RequestFederationRestore(a.Text(1))
	case m.FederateRestoreComplete:
		return p.FederateRestoreComplete()
	case m.FederateRestoreNotComplete:
		return p.FederateRestoreNotComplete()
	case m.AbortFederationRestore:
		return p.AbortFederationRestore()
	case m.QueryFederationRestoreStatus:
		return p.QueryFederationRestoreStatus()
	}
	return unknown(kind)
}

// addSaves logs the causes of failures, for which the protocol has no field.
func (r *relay) addSaves(c *peer.Callbacks) {
	c.InitiateFederateSave = func(label string, at peer.Time) {
		if at.IsSet() {
			r.send(putTime(r.begin(m.InitiateFederateSaveWithTime).Text(1, label), 2, at))
		} else {
			r.send(r.begin(m.InitiateFederateSave).Text(1, label))
		}
	}
	c.FederationSaved = func() { r.send(r.begin(m.FederationSaved)) }
	c.FederationNotSaved = func(reason peer.SaveFailure, cause error) {
		r.session.Log.Warn("federation not saved", "cause", cause)
		r.send(putEnum(r.begin(m.FederationNotSaved), 1, reason))
	}
	c.FederationSaveStatusResponse = func(federates []peer.FederateSaveStatus) {
		w := r.begin(m.FederationSaveStatusResponse).Begin(1)
		for _, f := range federates {
			putHandle(w.Begin(1), 1, f.Federate).Uint(2, uint64(f.Status)).End()
		}
		r.send(w)
	}

	c.RequestFederationRestoreSucceeded = r.text(m.RequestFederationRestoreSucceeded)
	c.RequestFederationRestoreFailed = func(label string, cause error) {
		r.session.Log.Warn("restore refused", "label", label, "cause", cause)
		r.send(r.begin(m.RequestFederationRestoreFailed).Text(1, label))
	}
	c.FederationRestoreBegun = func() { r.send(r.begin(m.FederationRestoreBegun)) }
	c.InitiateFederateRestore = func(label, name string, after peer.FederateHandle) {
		r.send(putHandle(r.begin(m.InitiateFederateRestore).Text(1, label).Text(2, name), 3, after))
	}
	c.FederationRestored = func() {
		r.strict.reset()
		if r.strict != nil && r.peer.Status().Requested.IsSet() {
			r.strict.expect(advance) // the save was made during one
		}
		r.send(r.begin(m.FederationRestored))
	}
	c.FederationNotRestored = func(reason peer.RestoreFailure, cause error) {
		r.session.Log.Warn("federation not restored", "cause", cause)
		r.send(putEnum(r.begin(m.FederationNotRestored), 1, reason))
	}
	c.FederationRestoreStatusResponse = func(federates []peer.FederateRestoreStatus) {
		w := r.begin(m.FederationRestoreStatusResponse).Begin(1)
		for _, f := range federates {
			putHandle(putHandle(w.Begin(1), 1, f.Before), 2, f.After).Uint(3, uint64(f.Status)).End()
		}
		r.send(w)
	}
}
