package proxy

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
)

// FederateType is the type of the federates that Serve joins as.
const FederateType = bystander.ProxyType

const (
	searchInterval = 250 * time.Millisecond
	// A federation is left within checkInterval of its last other federate, so that it can be destroyed.
	checkInterval = 10 * time.Millisecond
	// After a failure, a federation is tried again in retryInterval.
	retryInterval = 2 * time.Second
)

// Serve joins the named federations, or else every one in the domain, as a federate that does nothing
// but offer to be the proxy. It stays while they have other federates, waits for their next runs,
// and returns when ctx ends. Its federates are named proxy, proxy-2 and so on.
func (x *Proxy) Serve(ctx context.Context, settings peer.Settings, federations ...string) error {
	defer x.logs.Flush()
	lister, err := peer.Connect(peer.Config{Settings: settings, Log: x.log})
	if err != nil {
		return err
	}

	var serving sync.Map // Its keys are the names of the federations that a goroutine is busy with.
	var group sync.WaitGroup
	for {
		for _, name := range x.search(ctx, lister, federations) {
			_, busy := serving.LoadOrStore(name, true)
			if busy {
				continue
			}
			group.Go(func() {
				defer serving.Delete(name)
				x.serveIfWanted(ctx, settings, lister, name)
			})
		}
		if err := bystander.Sleep(ctx, searchInterval); err != nil {
			break
		}
	}
	group.Wait()
	return lister.Close()
}

// search returns the names of the running federations that are among wanted, or of all if that is empty.
func (x *Proxy) search(ctx context.Context, lister *peer.Peer, wanted []string) (names []string) {
	found, err := lister.ListFederationExecutions(ctx)
	if err != nil && ctx.Err() == nil {
		x.log.Warn("cannot list the federations", "cause", err)
	}
	for _, f := range found {
		if len(wanted) == 0 || slices.Contains(wanted, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// serveIfWanted serves a federation if it has a federate that is no proxy. After a failure it backs off.
func (x *Proxy) serveIfWanted(ctx context.Context, settings peer.Settings, lister *peer.Peer, federation string) {
	members, err := lister.ListFederationExecutionMembers(ctx, federation)
	if slices.ContainsFunc(members, func(m peer.FederationMember) bool { return m.Type != FederateType }) {
		err = x.serveRun(ctx, settings, federation)
	}
	ended := ctx.Err() != nil || errors.Is(err, peer.ErrFederationExecutionDoesNotExist)
	if err != nil && !ended {
		x.log.Warn("not serving a federation", "federation", federation, "cause", err)
		_ = bystander.Sleep(ctx, retryInterval) // Serve sees the end of ctx.
	}
}

// serveRun serves one run of a federation.
func (x *Proxy) serveRun(ctx context.Context, settings peer.Settings, federation string) (err error) {
	var federate *peer.Peer
	logFailure := func(err error) {
		if err != nil {
			x.log.Warn("cannot answer the federation", "federation", federation, "cause", err)
		}
	}
	// The federate has no state of its own, and answers at once so that it holds nobody up.
	callbacks := peer.Callbacks{
		AnnounceSynchronizationPoint: func(label string, _ []byte) {
			const successfully = true
			err := federate.SynchronizationPointAchieved(label, successfully)
			logFailure(err)
		},
		InitiateFederateSave: func(string, peer.Time) {
			beginErr := federate.FederateSaveBegun()
			completeErr := federate.FederateSaveComplete()
			logFailure(errors.Join(beginErr, completeErr))
		},
		InitiateFederateRestore: func(string, string, peer.FederateHandle) {
			err := federate.FederateRestoreComplete()
			logFailure(err)
		},
	}
	federate, err = peer.Connect(peer.Config{Settings: settings, Log: x.log, Callbacks: callbacks})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, federate.Close()) }()

	name, err := bystander.Join("proxy", func(name string) error {
		_, err := federate.JoinFederationExecution(ctx, federation, peer.Federate{Name: name, Type: FederateType})
		return err
	})
	if err != nil {
		return err
	}
	if err := x.Offer(ctx, federate); err != nil {
		return err
	}

	x.log.Info("offering to be the proxy", "federation", federation, "federate", name)
	for err == nil && hasClients(federate.Status()) {
		_, err = federate.EvokeMultipleCallbacks(ctx, checkInterval, checkInterval)
	}
	x.log.Info("leaving", "federation", federation)
	return err
}

func hasClients(status peer.Status) bool {
	for _, f := range status.Federates {
		if f.Type != FederateType {
			return true
		}
	}
	return false
}
