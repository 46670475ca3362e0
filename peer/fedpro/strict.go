package fedpro

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/meshrti/meshrti/peer"
	m "github.com/meshrti/meshrti/peer/fedpro/internal/message"
	"github.com/meshrti/meshrti/peer/fedpro/internal/session"
)

// request is what a federate can wait for in logical time.
type request int

const (
	regulation request = iota
	constraint
	advance
	requests // how many there are
)

// refusal is what a call raises while a request is pending.
type refusal struct {
	pending request
	err     error
}

var (
	regulationPending = refusal{regulation, peer.ErrRequestForTimeRegulationPending}
	constraintPending = refusal{constraint, peer.ErrRequestForTimeConstrainedPending}
	advancing         = refusal{advance, peer.ErrInTimeAdvancingState}
	notYetRegulating  = refusal{regulation, peer.ErrTimeRegulationIsNotEnabled}
	notYetConstrained = refusal{constraint, peer.ErrTimeConstrainedIsNotEnabled}
)

// refusals has them in the order in which a peer checks.
var refusals = map[m.Call][]refusal{
	m.EnableTimeRegulation:        {regulationPending, advancing},
	m.EnableTimeConstrained:       {constraintPending, advancing},
	m.TimeAdvanceRequest:          {regulationPending, constraintPending, advancing},
	m.TimeAdvanceRequestAvailable: {regulationPending, constraintPending, advancing},
	m.NextMessageRequest:          {regulationPending, constraintPending, advancing},
	m.NextMessageRequestAvailable: {regulationPending, constraintPending, advancing},
	m.FlushQueueRequest:           {regulationPending, constraintPending, advancing},
	m.ModifyLookahead:             {notYetRegulating, advancing},
	m.DisableTimeRegulation:       {notYetRegulating},
	m.QueryLookahead:              {notYetRegulating},
	m.Retract:                     {notYetRegulating},
	m.DisableTimeConstrained:      {notYetConstrained},
}

func requestOf(kind m.Call) (r request, is bool) {
	switch kind {
	case m.EnableTimeRegulation:
		return regulation, true
	case m.EnableTimeConstrained:
		return constraint, true
	case m.TimeAdvanceRequest, m.TimeAdvanceRequestAvailable, m.NextMessageRequest, m.NextMessageRequestAvailable, m.FlushQueueRequest:
		return advance, true
	}
	return 0, false
}

// strictTime keeps a client's requests pending until it has answered their callbacks, where its
// peer ends them as it sends those. It is nil for a client that has not asked for this.
type strictTime struct {
	session *session.Session

	mu     sync.Mutex
	latest [requests]*session.Receipt // nil if there was no such request
}

func strictTimeFor(client *session.Session, settings string) (*strictTime, error) {
	switch value, found := setting(settings, "strictTime"); {
	case !found || value == "false":
		return nil, nil
	case value == "true":
		return &strictTime{session: client}, nil
	default:
		return nil, fmt.Errorf("%w: the setting strictTime must be true or false, not %q", peer.ErrConnectionFailed, value)
	}
}

// expect makes a request pending, and returns the receipt for the callback that ends it.
func (s *strictTime) expect(r request) *session.Receipt {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest[r] = &session.Receipt{}
	return s.latest[r]
}

// reset follows a join or a restore, after which no callback comes for the requests from before.
func (s *strictTime) reset() {
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.latest[:])
}

func (s *strictTime) state(r request) (pending, sent bool) {
	if s.latest[r] == nil {
		return false, false
	}
	sent, answered := s.session.Progress(s.latest[r])
	return !answered, sent
}

// lacksAnswer reports whether an answer from the client could spare a call its refusal.
func (s *strictTime) lacksAnswer(kind m.Call) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range refusals[kind] {
		if pending, sent := s.state(r.pending); pending && sent {
			return true
		}
	}
	return false
}

// guard refuses a time service, or else runs it. A request counts from its call, because the peer
// ends it a moment before the callback reaches the relay.
func (s *strictTime) guard(ctx context.Context, p *peer.Peer, kind m.Call, service func() (result, error)) (result, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range refusals[kind] {
		if pending, _ := s.state(r.pending); pending {
			return nil, r.raise(ctx, p, kind)
		}
	}
	write, err := service()
	if r, is := requestOf(kind); is && err == nil {
		s.latest[r] = &session.Receipt{}
	}
	return write, err
}

// raise gives way to the exceptions that a peer checks for first.
func (r refusal) raise(ctx context.Context, p *peer.Peer, kind m.Call) error {
	// With no time to wait, this only fails for a federate that is not joined, or saves or restores.
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := p.AwaitGrant(ctx); err != nil && !errors.Is(err, context.Canceled) {
		return err
	}
	if r.pending == advance {
		switch status := p.Status(); {
		case kind == m.EnableTimeRegulation && status.Regulating:
			return peer.ErrTimeRegulationAlreadyEnabled
		case kind == m.EnableTimeConstrained && status.Constrained:
			return peer.ErrTimeConstrainedAlreadyEnabled
		case kind == m.ModifyLookahead && !status.Regulating:
			return peer.ErrTimeRegulationIsNotEnabled
		}
	}
	return fmt.Errorf("%w: with strictTime, a request is pending until the handler of its callback has returned", r.err)
}
