package sockets

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

type parker struct {
	network *Network
	// woken holds the Wake that no Park has taken yet.
	woken     chan struct{}
	timer     *time.Timer
	listening atomic.Bool
	listener  listener
}

// NewParker returns a Parker that lasts until Close.
func (n *Network) NewParker() host.Parker {
	p := &parker{network: n, woken: make(chan struct{}, 1), timer: time.NewTimer(host.Forever)}
	p.timer.Stop()
	n.parkersMu.Lock()
	defer n.parkersMu.Unlock()
	n.parkers = append(n.parkers, p)
	return p
}

// WakeListeners wakes the Parkers that are listening now.
func (n *Network) WakeListeners() {
	n.parkersMu.Lock()
	defer n.parkersMu.Unlock()
	for _, p := range n.parkers {
		if p.listening.Load() {
			p.Wake()
		}
	}
}

func (p *parker) Park(ctx context.Context, deadline time.Duration, listen bool) {
	n := p.network
	woken := p.takeWake()
	if woken || n.closed.Load() || ctx.Err() != nil {
		return
	}
	if !listen {
		p.wait(ctx, deadline)
		return
	}

	// The flag is set before the look for events, so that a later event finds a listener to wake.
	p.listening.Store(true)
	hasEvent := n.config.EventWaiting != nil && n.config.EventWaiting()
	if !hasEvent {
		p.listen(ctx, deadline)
	}
	p.listening.Store(false)
}

func (p *parker) Wake() {
	select {
	case p.woken <- struct{}{}:
	default:
	}
	p.listener.interrupt()
}

func (p *parker) takeWake() bool {
	select {
	case <-p.woken:
		return true
	default:
		return false
	}
}

// wait blocks in Go's scheduler, and does not watch the sockets.
func (p *parker) wait(ctx context.Context, deadline time.Duration) {
	var expired <-chan time.Time
	if deadline != host.Forever {
		now := p.network.Now()
		if deadline <= now {
			return
		}
		p.timer.Reset(deadline - now)
		defer p.timer.Stop()
		expired = p.timer.C
	}
	select {
	case <-p.woken:
	case <-ctx.Done():
	case <-expired:
	}
}
