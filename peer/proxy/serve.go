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
	scout, err := peer.Connect(peer.Config{Settings: settings, Log: x.log})
	if err != nil {
		return err
	}
	var attending sync.Map
	var group sync.WaitGroup
	for ended := error(nil); ended == nil; ended = bystander.Sleep(ctx, searchInterval) {
		found, err := scout.ListFederationExecutions(ctx)
		if err != nil && ctx.Err() == nil {
			x.log.Warn("cannot list the federations", "cause", err)
		}
		for _, f := range found {
			if len(federations) > 0 && !slices.Contains(federations, f.Name) {
				continue
			}
			if _, busy := attending.LoadOrStore(f.Name, true); !busy {
				group.Go(func() {
					defer attending.Delete(f.Name)
					x.visit(ctx, settings, scout, f.Name)
				})
			}
		}
	}
	group.Wait()
	return scout.Close()
}

func (x *Proxy) visit(ctx context.Context, settings peer.Settings, scout *peer.Peer, federation string) {
	members, err := scout.ListFederationExecutionMembers(ctx, federation)
	if slices.ContainsFunc(members, func(m peer.FederationMember) bool { return m.Type != FederateType }) {
		err = x.attend(ctx, settings, federation)
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, peer.ErrFederationExecutionDoesNotExist) {
		x.log.Warn("not serving a federation", "federation", federation, "cause", err)
		_ = bystander.Sleep(ctx, retryInterval) // Serve sees the end of ctx
	}
}

// attend serves one run of a federation.
func (x *Proxy) attend(ctx context.Context, settings peer.Settings, federation string) (err error) {
	var federate *peer.Peer
	// It has no state of its own, and must hold nobody up.
	answer := func(err error) {
		if err != nil {
			x.log.Warn("cannot answer the federation", "federation", federation, "cause", err)
		}
	}
	federate, err = peer.Connect(peer.Config{Settings: settings, Log: x.log, Callbacks: peer.Callbacks{
		AnnounceSynchronizationPoint: func(label string, _ []byte) { answer(federate.SynchronizationPointAchieved(label, true)) },
		InitiateFederateSave: func(string, peer.Time) {
			answer(errors.Join(federate.FederateSaveBegun(), federate.FederateSaveComplete()))
		},
		InitiateFederateRestore: func(string, string, peer.FederateHandle) { answer(federate.FederateRestoreComplete()) },
	}})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, federate.Close()) }()
	name, err := bystander.Join("proxy", func(name string) error {
		_, err := federate.JoinFederationExecution(ctx, federation, peer.Federate{Name: name, Type: FederateType})
		return err
	})
	if err == nil {
		err = x.Offer(ctx, federate)
	}
	if err != nil {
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
