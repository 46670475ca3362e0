// Package guest holds the tools that join a federation as a federate: Record, Replay and Send.
// A guest achieves every synchronization point, and takes part in saves and restores with no state.
package guest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/bystander"
)

// FederateType is the type that guests join with.
const FederateType = bystander.ToolType

const pollEvery = 20 * time.Millisecond

// guest is a federate whose callbacks run only on the goroutine that uses it.
type guest struct {
	*peer.Peer
	// announced holds the points that it has yet to achieve.
	announced []string
	// failed is the first error within a callback.
	failed error
}

func connect(settings peer.Settings, callbacks peer.Callbacks) (g *guest, err error) {
	g = &guest{}
	callbacks.AnnounceSynchronizationPoint = func(label string, _ []byte) { g.announced = append(g.announced, label) }
	callbacks.InitiateFederateSave = func(string, peer.Time) { g.fail(errors.Join(g.FederateSaveBegun(), g.FederateSaveComplete())) }
	callbacks.InitiateFederateRestore = func(string, string, peer.FederateHandle) { g.fail(g.FederateRestoreComplete()) }
	callbacks.ConnectionLost = g.fail
	g.Peer, err = peer.Connect(peer.Config{Settings: settings, Callbacks: callbacks})
	return g, err
}

func (g *guest) fail(err error) { g.failed = cmp.Or(g.failed, err) }

// joinAs calls join with name, or with name-2 and so on while that is taken.
func joinAs(name string, join func(peer.Federate) (peer.FederateHandle, error)) error {
	_, err := bystander.Join(name, func(name string) error {
		_, err := join(peer.Federate{Name: name, Type: FederateType})
		return err
	})
	return err
}

// others counts the federates that are neither guests nor a proxy, which stays for as long as a guest does.
func (g *guest) others() (count int) {
	for _, f := range g.Status().Federates {
		if !bystander.IsType(f.Type) {
			count++
		}
	}
	return count
}

// evoke runs callbacks for d.
func (g *guest) evoke(ctx context.Context, d time.Duration) (more bool, err error) {
	more, err = g.EvokeMultipleCallbacks(ctx, d, max(d, time.Millisecond))
	return more, cmp.Or(g.failed, err)
}

func suspended(err error) bool {
	return errors.Is(err, peer.ErrSaveInProgress) || errors.Is(err, peer.ErrRestoreInProgress)
}

// do calls a service, again and again while a save or a restore refuses it.
func (g *guest) do(ctx context.Context, service func() error) error {
	for {
		if err := service(); !suspended(err) {
			return err
		}
		if _, err := g.evoke(ctx, pollEvery); err != nil {
			return err
		}
	}
}

// achieve achieves the announced points, but for one.
func (g *guest) achieve(except string) {
	g.announced = slices.DeleteFunc(g.announced, func(label string) bool {
		// Any other error means that the point is over, or that the next evoke fails too.
		return label != except && !suspended(g.SynchronizationPointAchieved(label, true))
	})
}

// idle answers the federation until a moment.
func (g *guest) idle(ctx context.Context, until time.Time) error {
	for {
		if _, err := g.evoke(ctx, min(max(time.Until(until), 0), pollEvery)); err != nil {
			return err
		}
		if g.achieve(""); !time.Now().Before(until) {
			return ctx.Err()
		}
	}
}
