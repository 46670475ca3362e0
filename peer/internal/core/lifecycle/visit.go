package lifecycle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// mostAttempts bounds how often a visit starts over.
const mostAttempts = 20

// visit calls act as a member of an execution, and starts over if the membership ends meanwhile.
// A peer that entered for the purpose stays only if act has it keep the execution.
func (ms *Memberships) visit(ctx context.Context, name string, modules []*omt.Module, act func(*membership) error) error {
	err := ms.checkName(name)
	if err != nil {
		return err
	}

	for attempts := 0; attempts < mostAttempts; {
		var m *membership
		m, err = ms.enter(ctx, name, modules)
		if errors.Is(err, errNoAnswer) {
			continue // Silence may last as long as an outage, so it uses up no attempt.
		}
		attempts++

		if err == nil {
			err = ms.runVisitor(m, act)
		}
		if errors.Is(err, wire.ErrIncompatible) {
			break
		}
		if !isWorthRetrying(m, err) {
			return err
		}

		// The members need a moment to notice what made this attempt fail.
		if err := ms.loop.Sleep(ctx, backoff(attempts)); err != nil {
			return err
		}
	}
	return fmt.Errorf("%w: %q: %w", hla.ErrConnectionFailed, name, err)
}

// isWorthRetrying reports whether a visit failed only because the members changed. m is nil if the peer was not admitted.
func isWorthRetrying(m *membership, err error) bool {
	isCancelled := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	if err == nil || isCancelled {
		return false
	}
	membershipEnded := m != nil && errors.Is(err, m.Ledger.Ended())
	return membershipEnded || errors.Is(err, errTryAgain)
}

func (ms *Memberships) runVisitor(m *membership, act func(*membership) error) error {
	if m.hasEnded() {
		return m.Ledger.Ended()
	}

	ms.activate(m)
	m.visitors++
	err := act(m)
	m.visitors--

	if m.visitors == 0 && !m.kept {
		m.leaving = true
		m.Ledger.Leave()
		ms.Reconcile()
	}
	return err
}

func (ms *Memberships) checkName(name string) error {
	if ms.loop.Closed() {
		return hla.ErrNotConnected
	}
	if len(name) > directory.MaxName {
		return fmt.Errorf("the federation's name is %w: %d bytes, and the limit is %d", hla.ErrTooLarge, len(name), directory.MaxName)
	}
	return nil
}

// enter makes this peer a member of an execution, unless it is one. If it was admitted, it returns the membership even with an error.
func (ms *Memberships) enter(ctx context.Context, name string, modules []*omt.Module) (*membership, error) {
	err := ms.await(ctx, func() bool { return ms.mayApply(name) })
	m := ms.byName(name)
	if m != nil || err != nil {
		return m, err
	}

	a := &admission{listing: directory.Listing{Name: name}, modules: modules, retryAt: host.Forever}
	a.self = ms.newApplicant()
	ms.admissions = append(ms.admissions, a)
	defer ms.endAdmission(a)

	search, err := ms.search(ctx, directory.Find, name)
	if err != nil {
		return nil, err
	}
	if created := ms.byName(name); created != nil {
		return created, nil
	}
	if len(search.Found()) == 0 {
		info := ms.host.Info()
		return nil, fmt.Errorf("%w: no peer in domain %q on %s has %q",
			hla.ErrFederationExecutionDoesNotExist, info.Domain, info.Interface, name)
	}

	a.listing = search.Found()[0]
	a.asked = search.Holder()
	a.asked.NoteLive()
	err = ms.awaitAdmission(ctx, a)
	return a.admitted, err
}

// mayApply reports whether no other goroutine applies to an execution, and no earlier membership of it is still ending.
func (ms *Memberships) mayApply(name string) bool {
	for m := range ms.index.named(name) {
		if m.leaving || m.hasEnded() {
			return false
		}
	}
	return !slices.ContainsFunc(ms.admissions, func(a *admission) bool { return a.listing.Name == name })
}

func (ms *Memberships) awaitAdmission(ctx context.Context, a *admission) error {
	a.began = ms.host.Now() + ms.host.Slept()
	ms.apply(a)
	err := ms.await(ctx, a.isOver)
	err = cmp.Or(err, a.failed)

	switch {
	case a.admitted == nil:
		// The steward may yet admit this attempt, and must then learn that it is over.
		ms.remember(formerMembership{execution: a.listing.ID, attempt: a.self.Attempt})
	case err != nil:
		ms.activate(a.admitted)
		a.admitted.Ledger.End(err)
	case a.admitted.Ledger.Running():
		ms.directory.Rejoined(a.listing.Name)
	}
	return err
}

func (ms *Memberships) endAdmission(a *admission) {
	ms.admissions = slices.DeleteFunc(ms.admissions, func(other *admission) bool { return other == a })
	ms.loop.WakeCallers()
}

// keepAgain enters an execution that removed this peer while it was no federate, such as after a short stop.
// It runs as a task, and so takes the lock itself.
func (ms *Memberships) keepAgain(former directory.Listing) {
	ms.loop.Lock()
	defer ms.loop.Unlock()

	// The visit fails if the execution or this peer has ended meanwhile, and then there is nothing to keep.
	ctx := context.Background()
	_ = ms.visit(ctx, former.Name, nil, func(m *membership) error {
		err := ms.catchUp(ctx, m)
		if err == nil && m.listing.ID == former.ID {
			m.kept = true
		}
		return err
	})
}

// catchUp waits until this member has applied every entry that any other has, by means of an entry of its own.
func (ms *Memberships) catchUp(ctx context.Context, m *membership) error {
	request := m.Federation.CatchUp()
	return ms.awaitRequest(ctx, request)
}
