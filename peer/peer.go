// Package peer is an HLA run-time infrastructure that a federate embeds. There is no server:
// the peers of a domain find each other and agree among themselves.
//
// Services, callbacks and errors have the names of IEEE 1516.1. Every method is safe from
// any goroutine. Sends copy their arguments before they return.
package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/base/logs"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/network/system"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
)

// CallbackModel says who runs callbacks.
type CallbackModel uint8

// The callback models.
const (
	// Evoked callbacks run inside Evoke, AdvanceTo and the like, on the caller's goroutine.
	Evoked CallbackModel = iota
	// Immediate callbacks run on a goroutine of the peer's own.
	Immediate
)

// Config says how to connect. The zero value uses loopback, or what the MESHRTI_* variables say.
type Config struct {
	Settings      Settings
	Callbacks     Callbacks
	CallbackModel CallbackModel
	// Log hears of lost peers and of faults in the network. The default is slog.Default. Its handler runs on a
	// goroutine of the peer's own and may call the peer. It has every line by the time the peer has closed, unless it is blocked.
	Log *slog.Logger
	// QueueLimit is how many bytes of callbacks may wait before senders are slowed. The default is 64 MiB.
	// See "Slow federates" in docs/failure.md.
	QueueLimit int
	// Host replaces the operating system's clock and network, as package testnet does. The peer closes it.
	Host host.Host
}

const (
	defaultQueueLimit = 64 << 20
	defaultGrace      = 10 * time.Second
	defaultOutage     = 5 * time.Minute
)

// Peer is the standard's RTI ambassador.
type Peer struct {
	core  *core.Core
	grace time.Duration
}

// Connect starts a peer.
func Connect(config Config) (*Peer, error) { return connect(config, federation.ThisBuild()) }

func connect(config Config, build federation.Build) (*Peer, error) {
	if config.CallbackModel > Immediate {
		return nil, fmt.Errorf("%w: %d", ErrUnsupportedCallbackModel, config.CallbackModel)
	}
	c := core.Config{
		Host: config.Host, Callbacks: config.Callbacks,
		Immediate: config.CallbackModel == Immediate, QueueLimit: cmp.Or(max(config.QueueLimit, 0), defaultQueueLimit),
		Grace: cmp.Or(max(config.Settings.Grace, 0), defaultGrace), Outage: cmp.Or(max(config.Settings.Outage, 0), defaultOutage),
		SaveDir: config.Settings.SaveDir, Build: build,
	}
	if c.Host == nil {
		c.Logs = system.NewLog(config.Log)
		opened, resolved, err := system.Open(config.Settings, c.Logs.Logger())
		if err != nil {
			c.Logs.Flush()
			return nil, fmt.Errorf("%w: %w", ErrConnectionFailed, err)
		}
		c.Host = opened
		c.Grace = resolved.Grace
		c.Outage = resolved.Outage
		c.SaveDir = resolved.SaveDir
	} else {
		c.Logs = logs.New(cmp.Or(config.Log, slog.Default()), logs.OnHost(c.Host))
	}
	p := &Peer{grace: c.Grace}
	c.Manage = p.manage
	p.core = core.Open(c)
	return p, nil
}

// Join connects, creates the federation unless it exists, and joins it as name.
// The federation's modules are merged into it either way.
func Join(ctx context.Context, federation Federation, name string, config Config) (*Peer, error) {
	p, err := Connect(config)
	if err != nil {
		return nil, err
	}
	if _, err := p.CreateAndJoin(ctx, federation, Federate{Name: name}); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// Disconnect stops a peer that is not joined. An execution lasts until its last peer does this.
func (p *Peer) Disconnect() error { return p.core.Disconnect(false) }

// Close resigns by the automatic resign directive, if the peer is joined, and disconnects. It waits
// until all that was sent has been received, or its receivers are found to be lost,
// for at most a minute or twice the grace, whichever is longer.
func (p *Peer) Close() error {
	const longest = time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), max(longest, 2*p.grace))
	defer cancel()
	err := p.core.Resign(ctx, 0, true)
	if errors.Is(err, ErrFederateNotExecutionMember) || errors.Is(err, ErrNotConnected) {
		err = nil
	}
	return errors.Join(err, p.core.Disconnect(true))
}

// Status describes the peer, its federation and whom it is waiting for.
func (p *Peer) Status() Status { return p.core.Status() }

// Evoke waits for a callback, and runs it and the others that are ready with it.
func (p *Peer) Evoke(ctx context.Context) error {
	_, err := p.core.Evoke(ctx, core.Evocation{Wait: host.Forever, Batch: true})
	return err
}

// EvokeCallback runs one callback, waiting up to wait for it. It reports whether more are ready.
func (p *Peer) EvokeCallback(ctx context.Context, wait time.Duration) (more bool, err error) {
	return p.core.Evoke(ctx, core.Evocation{Wait: wait, Single: true})
}

// EvokeMultipleCallbacks runs callbacks for atLeast, and then while more are ready until atMost.
// It reports whether more are ready.
func (p *Peer) EvokeMultipleCallbacks(ctx context.Context, atLeast, atMost time.Duration) (more bool, err error) {
	return p.core.Evoke(ctx, core.Evocation{Wait: atLeast, Limit: atMost})
}

// EnableCallbacks undoes DisableCallbacks.
func (p *Peer) EnableCallbacks() error { return p.core.HoldCallbacks("enableCallbacks", false) }

// DisableCallbacks holds back every callback. It is refused during a save or a restore.
func (p *Peer) DisableCallbacks() error { return p.core.HoldCallbacks("disableCallbacks", true) }

// query runs a service that only looks something up.
func query[T any](p *Peer, service string, look func(*core.Execution) (T, error)) (result T, err error) {
	err = p.core.Query(service, func(x *core.Execution) (err error) {
		result, err = look(x)
		if service != "" {
			returned(x, result, err)
		}
		return err
	})
	return result, err
}

// do runs a service that has a result, and is refused during a save or a restore.
func do[T any](p *Peer, service string, call func(*core.Execution) (T, error)) (result T, err error) {
	err = p.core.Do(service, func(x *core.Execution) (err error) {
		result, err = call(x)
		if service != "" {
			returned(x, result, err)
		}
		return err
	})
	return result, err
}
