package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/federation"
)

// Federation describes an execution to create.
type Federation struct {
	Name string
	// Files are FOM modules to read, in FED or XML. Modules, which are read already, come after them.
	Files   []string
	Modules []*omt.Module
	// TimeType defaults to the one that the FOM names, or else Float64Time.
	TimeType TimeType
	// CarryOnAlone lets every side of a network partition go on without the others,
	// where by default only a quorum does.
	CarryOnAlone bool
}

// Federate describes who joins.
type Federate struct {
	// Name must be unique in the execution. If it is empty, the RTI makes one up.
	Name, Type string
	// Files and Modules are merged into the execution's FOM.
	Files   []string
	Modules []*omt.Module
}

func readModules(files []string, read []*omt.Module) ([]*omt.Module, error) {
	if i := slices.Index(read, nil); i >= 0 {
		return nil, fmt.Errorf("%w: Modules[%d] is nil", ErrErrorReadingFDD, i)
	}
	modules := make([]*omt.Module, len(files))
	for i, file := range files {
		var err error
		var unopened *fs.PathError
		modules[i], err = omt.ReadFile(file)
		if errors.As(err, &unopened) {
			return nil, fmt.Errorf("%w: %w", ErrCouldNotOpenFDD, err)
		} else if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrErrorReadingFDD, err)
		}
	}
	return append(modules, read...), nil
}

// CreateFederationExecution creates an execution, which this peer keeps until it disconnects.
// Of several peers that create one name at once, one succeeds. A peer that cannot
// look for an execution of that name waits until it can, or until ctx ends.
func (p *Peer) CreateFederationExecution(ctx context.Context, f Federation) error {
	_, err := outside[any](p, "createFederationExecution", nil, p.create(ctx, f), f.Name, designators(f.Files, f.Modules), f.TimeType)
	return err
}

func designators(files []string, modules []*omt.Module) []string {
	names := slices.Clone(files)
	for _, m := range modules {
		if m != nil {
			names = append(names, m.Name)
		}
	}
	return names
}

func (p *Peer) create(ctx context.Context, f Federation) error {
	if f.Name == "" {
		return errors.New("the federation has no name")
	}
	modules, err := readModules(f.Files, f.Modules)
	if err != nil {
		return err
	}
	model, err := federation.Merge(omt.Standard(), modules)
	if err != nil {
		return err
	}
	switch cmp.Or(f.TimeType, TimeType(model.TimeType), Float64Time) {
	case Float64Time:
		return p.core.Create(ctx, f.Name, model, lbts.Float, f.CarryOnAlone)
	case Integer64Time:
		return p.core.Create(ctx, f.Name, model, lbts.Integer, f.CarryOnAlone)
	}
	return fmt.Errorf("%w: %q is neither %s nor %s", ErrCouldNotCreateLogicalTimeFactory, f.TimeType, Float64Time, Integer64Time)
}

// DestroyFederationExecution ends an execution that no federate is joined to.
func (p *Peer) DestroyFederationExecution(ctx context.Context, name string) error {
	_, err := outside[any](p, "destroyFederationExecution", nil, p.core.Destroy(ctx, name), name)
	return err
}

// ListFederationExecutions returns the executions that the peers in sight keep.
func (p *Peer) ListFederationExecutions(ctx context.Context) ([]FederationExecution, error) {
	list, err := p.core.List(ctx)
	return outside(p, "listFederationExecutions", list, err)
}

// ListFederationExecutionMembers returns the federates of an execution, in order of joining.
func (p *Peer) ListFederationExecutionMembers(ctx context.Context, name string) ([]FederationMember, error) {
	list, err := p.core.Members(ctx, name)
	return outside(p, "listFederationExecutionMembers", list, err, name)
}

// JoinFederationExecution makes this peer a federate.
func (p *Peer) JoinFederationExecution(ctx context.Context, name string, as Federate) (FederateHandle, error) {
	return p.join(ctx, name, as, core.Expectation{})
}

func (p *Peer) join(ctx context.Context, name string, as Federate, expected core.Expectation) (FederateHandle, error) {
	modules, err := readModules(as.Files, as.Modules)
	err = cmp.Or(err, bus.CheckName("the federate's name", as.Name), bus.CheckName("the federate's type", as.Type))
	if err != nil {
		return 0, err
	}
	h, err := p.core.Join(ctx, name, as.Name, as.Type, modules, expected)
	return outside(p, "joinFederationExecution", h, err, as.Name, as.Type, name, designators(as.Files, as.Modules))
}

// CreateAndJoin creates the federation unless it exists, and joins it. Its modules are merged either way.
// It fails if the federation exists with another time type than f.TimeType, unless that is empty.
func (p *Peer) CreateAndJoin(ctx context.Context, f Federation, as Federate) (h FederateHandle, err error) {
	f.Modules, err = readModules(f.Files, f.Modules)
	if err != nil {
		return 0, err
	}
	f.Files, as.Modules = nil, slices.Concat(f.Modules, as.Modules)
	// The execution may end between the two steps, when its last peer leaves.
	for err = ErrFederationExecutionDoesNotExist; errors.Is(err, ErrFederationExecutionDoesNotExist); {
		err = p.CreateFederationExecution(ctx, f)
		if err == nil || errors.Is(err, ErrFederationExecutionAlreadyExists) {
			h, err = p.join(ctx, f.Name, as, core.Expectation{TimeType: f.TimeType, CarryOnAlone: f.CarryOnAlone})
		}
	}
	return h, err
}

// ResignFederationExecution ends this peer's time as a federate, once all that it sent has been
// received. Callbacks that have not run are dropped. If ctx ends first, it still goes ahead.
func (p *Peer) ResignFederationExecution(ctx context.Context, action ResignAction) error {
	return p.core.Resign(ctx, action, false)
}

// WaitForFederates waits until at least count federates are joined, this one included.
func (p *Peer) WaitForFederates(ctx context.Context, count int) error {
	joined := 0
	err := p.core.Await(ctx, "", func(x *core.Execution) (func() bool, error) {
		return func() bool {
			joined = len(x.Roster.Federates())
			return joined >= count
		}, nil
	})
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%d of %d federates have joined: %w", joined, count, err)
	}
	return err
}

// RegisterFederationSynchronizationPoint registers a point for the given federates,
// or else for all that are joined before it is complete.
func (p *Peer) RegisterFederationSynchronizationPoint(label string, tag []byte, federates ...FederateHandle) error {
	return p.core.Request("registerFederationSynchronizationPoint", len(label)+len(tag), func(x *core.Execution) error {
		x.Supply(label, tag, federates)
		return x.Points.Register(label, tag, federates)
	})
}

// SynchronizationPointAchieved says that this federate has come to an announced point.
func (p *Peer) SynchronizationPointAchieved(label string, succeeded bool) error {
	return p.core.Do("synchronizationPointAchieved", func(x *core.Execution) error {
		x.Supply(label, succeeded)
		return x.Points.Achieve(label, succeeded)
	})
}

// Synchronize achieves a point, registering it if nobody has, and runs callbacks until every
// federate has achieved it. All subscriptions and reliable messages from before it have then arrived.
func (p *Peer) Synchronize(ctx context.Context, label string) error {
	err := p.core.AwaitRoom(ctx, len(label))
	if err != nil {
		return err
	}
	var meeting *federation.Meeting
	return p.core.Complete(ctx, "synchronizationPointAchieved", func(x *core.Execution) (err error) {
		x.Supply(label, true)
		meeting, err = x.Points.Meet(label)
		return err
	}, func(x *core.Execution) bool { return meeting.Done && !x.Saves.Behind() })
}

// GetAutomaticResignDirective returns what is done for this federate if it is lost, or closed while joined.
func (p *Peer) GetAutomaticResignDirective() (ResignAction, error) {
	return query(p, "getAutomaticResignDirective", func(x *core.Execution) (ResignAction, error) { return x.Roster.Self().Directive, nil })
}

// SetAutomaticResignDirective changes that, and returns once every peer has it.
func (p *Peer) SetAutomaticResignDirective(ctx context.Context, action ResignAction) error {
	return p.core.Await(ctx, "setAutomaticResignDirective", func(x *core.Execution) (func() bool, error) {
		x.Supply(action)
		request, err := x.Federation.SetDirective(action)
		return func() bool { return request.Done }, err
	})
}
