package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
)

// After these an admission starts over. Silence may last as long as an outage, so it uses up no attempt.
var (
	errTryAgain = errors.New("the execution's peers have changed")
	errNoAnswer = errors.New("the execution's peers do not answer")
)

// mostAttempts bounds how often a join or a destroy starts over.
const mostAttempts = 20

func (c *Core) checkName(name string) error {
	if c.closed {
		return hla.ErrNotConnected
	}
	if len(name) > directory.MaxName {
		return fmt.Errorf("the federation's name is %w: %d bytes, and the limit is %d", hla.ErrTooLarge, len(name), directory.MaxName)
	}
	return nil
}

// byName returns an execution that is running, ready to be changed.
func (c *Core) byName(name string) *Execution {
	c.activate(c.idle.named(name))
	for _, x := range c.executions {
		if x.Name == name && x.Ledger.Running() {
			return x
		}
	}
	return nil
}

// Create founds an execution, with this peer as its only member.
func (c *Core) Create(ctx context.Context, name string, model *omt.Model, scale lbts.Scale, alone bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.checkName(name); err != nil {
		return err
	}
	exists := fmt.Errorf("%w: %q", hla.ErrFederationExecutionAlreadyExists, name)
	if c.byName(name) != nil {
		return exists
	}
	l := c.beginLookup(directory.Claim, name)
	defer c.endLookup(l)
	if err := c.complete(ctx, l); err != nil {
		return err
	}
	if len(l.Found) > 0 || c.byName(name) != nil {
		return exists
	}
	self := c.applicant()
	x := c.newExecution(directory.Listing{Name: name, ID: c.host.Random(), Scale: scale}, &ledger.Member{Applicant: self, Number: 1})
	x.FOM.SetModel(model)
	x.keeps = true
	x.attach(ledger.Found(self, alone, x.ledgerConfig()))
	return nil
}

// List returns the executions that any peer in sight is a member of, by name.
func (c *Core) List(ctx context.Context) ([]hla.FederationExecution, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s, err := c.search(ctx, directory.List, "")
	if err != nil {
		return nil, err
	}
	var list []hla.FederationExecution
	for _, l := range slices.AppendSeq(slices.Clone(s.Found), c.held("")) {
		list = append(list, hla.FederationExecution{Name: l.Name, TimeType: hla.TimeType(l.Scale.String())})
	}
	slices.SortFunc(list, func(a, b hla.FederationExecution) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(list), nil
}

// enter makes this peer a member of an execution, unless it is one.
func (c *Core) enter(ctx context.Context, name string, modules []*omt.Module) (x *Execution, err error) {
	// One goroutine applies at a time, and an earlier membership must be over first.
	err = c.await(ctx, host.Forever, func() bool {
		return !slices.ContainsFunc(c.admissions, func(a *admission) bool { return a.listing.Name == name }) &&
			!slices.ContainsFunc(c.executions, func(x *Execution) bool { return x.Name == name && (x.Ledger.Ended != nil || x.leaving) })
	})
	x = c.byName(name)
	if x != nil || err != nil {
		return x, err
	}
	a := &admission{listing: directory.Listing{Name: name}, self: c.applicant(), modules: modules, askAt: host.Forever}
	c.admissions = append(c.admissions, a)
	defer func() {
		c.admissions = slices.DeleteFunc(c.admissions, func(o *admission) bool { return o == a })
		c.wakeWaiters()
	}()
	s, err := c.search(ctx, directory.Find, name)
	if err != nil {
		return nil, err
	}
	x = c.byName(name)
	if x != nil {
		return x, nil
	}
	if len(s.Found) == 0 {
		return nil, fmt.Errorf("%w: no peer in domain %q on %s has %q",
			hla.ErrFederationExecutionDoesNotExist, c.host.Info().Domain, c.host.Info().Interface, name)
	}
	a.listing = s.Found[0]
	a.asked = s.Holder
	a.asked.Live = true
	a.began = c.host.Now() + c.host.Slept()
	c.apply(a)
	err = c.await(ctx, host.Forever, func() bool {
		return a.failed != nil || a.execution != nil && (a.execution.Ledger.Ready() || a.execution.Ledger.Ended != nil)
	})
	err = cmp.Or(err, a.failed)
	if a.execution == nil {
		c.remember(membership{execution: a.listing.ID, attempt: a.self.Attempt})
	} else if err != nil {
		c.activate(a.execution)
		a.execution.Ledger.End(err)
	} else if a.execution.Ledger.Running() {
		c.directory.Rejoined(name)
	}
	return a.execution, err
}

// visit calls act as a member of an execution, and starts over if the membership ends meanwhile.
// A peer that entered for the purpose stays only if act has it keep the execution.
func (c *Core) visit(ctx context.Context, name string, modules []*omt.Module, act func(*Execution) error) error {
	err := c.checkName(name)
	if err != nil {
		return err
	}
	for attempts := 0; attempts < mostAttempts; {
		x, enterErr := c.enter(ctx, name, modules)
		if errors.Is(enterErr, errNoAnswer) {
			continue
		}
		attempts++
		err = enterErr
		if err == nil && x.Ledger.Ended == nil {
			err = x.visit(act)
		} else if err == nil {
			err = x.Ledger.Ended
		}
		cancelled := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
		membershipEnded := x != nil && err != nil && errors.Is(err, x.Ledger.Ended)
		if cancelled || !membershipEnded && !errors.Is(err, errTryAgain) {
			return err
		}
		// The members need a moment to notice what made this attempt fail.
		pause := min(firstApplyWait<<attempts, longestApplyWait)
		if waitErr := c.await(ctx, c.host.Now()+pause, never); !errors.Is(waitErr, errDeadline) {
			return waitErr
		}
	}
	return fmt.Errorf("%w: %q: %w", hla.ErrConnectionFailed, name, err)
}

func (x *Execution) visit(act func(*Execution) error) error {
	x.core.activate(x)
	x.visitors++
	err := act(x)
	x.visitors--
	if x.visitors == 0 && !x.keeps {
		x.leaving = true
		x.Ledger.Leave()
		x.core.settle()
	}
	return err
}

// keepAgain enters an execution that removed this peer while it was no federate, such as after a short stop.
func (c *Core) keepAgain(former directory.Listing) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ctx := context.Background()
	// It fails if the execution or this peer has ended meanwhile, and then there is nothing to keep.
	_ = c.visit(ctx, former.Name, nil, func(x *Execution) error {
		err := c.awaitRequest(ctx, x.Federation.CatchUp())
		x.keeps = x.keeps || err == nil && x.ID == former.ID
		return err
	})
}

func (c *Core) awaitRequest(ctx context.Context, r *ledger.Request) error {
	if err := c.await(ctx, host.Forever, func() bool { return r.Done }); err != nil {
		return err
	}
	return r.Err
}

// Destroy ends an execution that has no federate.
func (c *Core) Destroy(ctx context.Context, name string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.visit(ctx, name, nil, func(x *Execution) error {
		if err := c.awaitRequest(ctx, x.Federation.Destroy()); err != nil {
			return err
		}
		// Once the others have heard, the name is free everywhere.
		return c.await(ctx, host.Forever, func() bool { return x.closed })
	})
}

// Members lists the federates of an execution.
func (c *Core) Members(ctx context.Context, name string) (list []hla.FederationMember, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	err = c.visit(ctx, name, nil, func(x *Execution) error {
		// An entry of its own brings this member up to date.
		err := c.awaitRequest(ctx, x.Federation.CatchUp())
		list = list[:0]
		for _, f := range x.Roster.Federates() {
			list = append(list, hla.FederationMember{Handle: f.Handle, Name: f.Name, Type: f.Type})
		}
		return err
	})
	return list, err
}

// Join makes this peer a federate. It returns once the others have sent it what it missed.
func (c *Core) Join(ctx context.Context, federation, name, federateType string, modules []*omt.Module, expected Expectation) (h hla.FederateHandle, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.withinCallback():
		return 0, hla.ErrCallNotAllowedFromWithinCallback
	case c.joined != nil || c.changing:
		return 0, hla.ErrFederateAlreadyExecutionMember
	}
	c.changing = true
	defer c.changed()
	// A join or a resignation that was cancelled may still be under way.
	if err := c.await(ctx, host.Forever, c.isNoFederate); err != nil {
		return 0, err
	}
	err = c.visit(ctx, federation, modules, func(x *Execution) error {
		err := expected.check(x)
		if err != nil {
			return err
		}
		x.Federation.UseParsed(modules)
		err = c.await(ctx, host.Forever, func() bool { return x.Ledger.Ended != nil || x.Federation.PrepareJoin(modules) })
		err = cmp.Or(err, x.Ledger.Ended)
		if err != nil {
			return err
		}
		request, err := x.Federation.Join(name, federateType, modules)
		if err != nil {
			return err
		}
		err = c.await(ctx, host.Forever, func() bool {
			return request.Done && (request.Err != nil || x.Roster.Self() == nil || x.Federation.Greeted())
		})
		if err != nil {
			x.Federation.Resign(hla.CancelThenDeleteThenDivest)
			c.settle()
			return err
		}
		if request.Err == nil && x.Roster.Self() == nil {
			x.Ledger.End(ledger.ErrRemoved) // an entry that it never proposed has resigned it
		}
		err = cmp.Or(request.Err, x.Ledger.Ended)
		if err == nil {
			c.joined = x
			c.lost = nil
			h = x.Roster.Self().Handle
			x.keeps = true
			c.warnOfAssumptions(x)
		}
		return err
	})
	return h, err
}

func (c *Core) warnOfAssumptions(x *Execution) {
	for _, assumption := range x.FOM.Model().Assumptions() {
		c.config.Log.Warn("a FOM module is not taken at its word", "federation", x.Name, "cause", assumption)
	}
}

func (c *Core) isNoFederate() bool {
	return !slices.ContainsFunc(c.executions, func(x *Execution) bool { return x.Roster.Self() != nil || x.Ledger.Open() > 0 })
}

func (c *Core) changed() {
	c.changing = false
	c.wakeWaiters()
}

// Resign ends this peer's time as a federate. An automatic resignation follows its directive, and skips
// the checks. If ctx ends first, the resignation still goes ahead.
func (c *Core) Resign(ctx context.Context, action hla.ResignAction, automatic bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	x, err := c.federate()
	switch {
	case err != nil:
		return err
	case automatic:
		action = x.Roster.Self().Directive
	case c.withinCallback():
		return hla.ErrCallNotAllowedFromWithinCallback
	default:
		err = x.Federation.CheckResign(action)
	}
	x.Supply(action)
	c.finish(x, "resignFederationExecution", err)
	if err != nil {
		return err
	}
	c.joined = nil
	c.changing = true
	defer c.changed()
	request := x.Federation.Resign(action)
	return c.await(ctx, host.Forever, func() bool { return request.Done })
}
