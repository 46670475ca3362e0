package chaos_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/monitor/guest"
	"github.com/meshrti/meshrti/testnet/sim"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	ctx     = context.Background()
	modules = []*omt.Module{must(omt.ReadFile("../../peer/testdata/world.xml"))}
	model   = must(omt.Standard().Merge(modules...))
	thing   = must(model.ObjectClass("Thing"))
	label   = must(thing.Attribute("Label")).Handle
	// A federate sends two numbered streams: notes in receive order, and events in timestamp order.
	streams = [...]*omt.InteractionClass{notes: must(model.InteractionClass("Note")), events: must(model.InteractionClass("Event"))}
)

const notes, events = 0, 1

// process is a peer that joins again whenever it ceases to be a federate.
type process struct {
	*peer.Peer
	world   *world
	host    *sim.Host
	dead    bool
	creates bool
	// exposed says that its federates may be removed while it runs. Stays says that they never resign.
	exposed, stays bool
	// tool makes its federates tools, and resting is set while it has resigned and stays connected.
	tool, resting bool
	// resets says that its end resets its connections.
	resets bool
	// machine is the first process of its machine.
	machine  *process
	federate *federate
}

// federate is one membership of a process.
type federate struct {
	*process
	index     int
	name      string
	handle    peer.FederateHandle
	execution uint64
	doing     string
	// saving and restoring hold a label while services are refused. WantsRestore is set until a request is answered.
	saving, restoring string
	wantsRestore      bool
	// left says that it knows its membership to be over, and expelled that another has seen it lost.
	left, expelled, finished bool
	lostWhileJoining         bool
	steps                    int
	// lastLoss is where the latest loss that it saw is in its execution's list, counted from 1.
	lastLoss int
	progress
}

// progress is what a federate saves and restores.
type progress struct {
	regulating, constrained, advancing bool
	lookahead, now, requested          int64
	granted, lastStamp                 int64
	mine                               []peer.ObjectInstanceHandle
	whereabouts
	observations
}

func (f *federate) String() string { return fmt.Sprintf("%s (%v)", f.name, f.host) }

func (f *federate) member() bool { return f.handle != 0 && !f.left && !f.dead }

// listsTheDead reports whether f has yet to remove a federate that was killed, or to give up for lack of a quorum.
func (f *federate) listsTheDead() bool {
	return slices.ContainsFunc(f.world.federates, func(other *federate) bool { return other.dead && f.lists(other) })
}

func (f *federate) lists(other *federate) bool {
	return slices.ContainsFunc(f.Status().Federates, func(listed hla.FederateStatus) bool { return listed.Name == other.name })
}

func (w *world) start(after time.Duration) {
	w.later(func() {
		p := w.newProcess()
		if p == nil {
			return
		}
		w.processes = append(w.processes, p)
		p.Peer = must(peer.Connect(peer.Config{
			Host: p.host, Settings: peer.Settings{Grace: pick(w, grace, grace, grace, 2*grace), Outage: outage, SaveDir: w.saveDir},
			Log: slog.New(lossLog{p}), Callbacks: p.callbacks(),
		}))
		p.host.Go(func() {
			for w.broken == nil {
				p.live()
			}
		})
	}, after)
}

// newProcess returns nil if it is too late for another, or if the exposed ones would cease to be a minority.
func (w *world) newProcess() *process {
	count := len(w.processes)
	if w.horizon != 0 || w.climate == minority && count == 2*w.core-1 {
		return nil
	}
	p := &process{world: w, stays: count < w.core}
	p.exposed = w.exposed && !p.stays
	p.tool = !p.stays && w.oneIn(6)
	if count > 0 && w.core == 0 && w.oneIn(4) {
		p.machine = pick(w, w.processes...).machine
		p.host = p.machine.host.NewSibling()
	} else {
		p.machine = p
		p.host = w.net.NewHost()
	}
	p.resets = w.oneIn(3)
	p.host.SetResetsAtEnd(p.resets)
	p.host.SetForwarded(p.exposed && w.oneIn(8))
	return p
}

// live is one membership, from the join to its end.
func (p *process) live() {
	w := p.world
	f := &federate{process: p, index: len(w.federates), name: fmt.Sprint("f", len(w.federates)), progress: progress{observations: newObservations()}}
	p.federate = f
	w.federates = append(w.federates, f)
	err := f.join()
	for err == nil && !f.left && w.broken == nil {
		switch {
		case f.onlyLooksOn():
			err = f.lookOn()
		case w.horizon != 0:
			err = f.finish()
		default:
			err = except(f.step(), peer.ErrRestored)
		}
		if err == nil {
			err = f.awaitFreedom()
		}
	}
	f.left = true
	w.tell("%v ends while %s: %v", f, f.doing, err)
	switch {
	case err == nil || p.dead:
	case f.handle == 0 && except(err, peer.ErrConnectionFailed, peer.ErrFederationExecutionDoesNotExist, peer.ErrSaveInProgress, peer.ErrRestoreInProgress) == nil:
	case !errors.Is(err, peer.ErrNotConnected):
		w.fail("%v failed while %s: %v", f, f.doing, err)
	default:
		f.onConnectionLost(err)
	}
	rest := 100 * time.Millisecond
	if f.doing == "resigning" && err == nil && w.oneIn(2) {
		p.resting = true
		rest = grace
	}
	_, _ = p.EvokeMultipleCallbacks(ctx, w.upTo(rest), time.Second)
	p.resting = false
}

func (f *federate) join() (err error) {
	w := f.world
	f.doing = "joining"
	// Most only join, since reading the FOM for a creation is the dearest part of a run.
	if f.index < 2 || f.creates {
		err := f.CreateFederationExecution(ctx, w.federation)
		if err == nil {
			f.checkCreation()
		} else if !errors.Is(err, peer.ErrFederationExecutionAlreadyExists) {
			return err
		}
	}
	as := peer.Federate{Name: f.name}
	if f.tool {
		as.Type = guest.FederateType
		w.tally["joins of tools"]++
	}
	w.reach(atJoin, f.process)
	f.handle, err = f.JoinFederationExecution(ctx, w.federation.Name, as)
	f.creates = errors.Is(err, peer.ErrFederationExecutionDoesNotExist)
	if err != nil {
		return err
	}
	// A join starts over if its first membership is lost.
	f.execution = f.Status().Execution
	f.expelled = false
	w.tell("%v has joined %x as %d", f, f.execution, f.handle)
	w.tally["joins"]++
	if !f.tool {
		w.joins[f.execution]++
	}
	if f.onlyLooksOn() {
		return nil
	}
	if w.oneIn(2) {
		if err := f.SetAutomaticResignDirective(ctx, peer.UnconditionallyDivestAttributes); err != nil {
			return err
		}
	}
	f.constrained = !w.oneIn(5)
	if f.constrained {
		f.doing = "becoming constrained"
		if _, err := f.Constrain(ctx); err != nil {
			return err
		}
	}
	// A note from this federate proves to its receiver that all these are in force.
	err = errors.Join(f.PublishObjectClassAttributes(thing.Handle, []peer.AttributeHandle{label, position}), f.SubscribeObjectClassAttributes(thing.Handle, labelOnly))
	for _, class := range streams {
		err = errors.Join(err, f.PublishInteractionClass(class.Handle), f.SubscribeInteractionClass(class.Handle))
	}
	if err == nil {
		err = f.settleInStrip()
	}
	if err == nil && !w.oneIn(5) {
		err = f.toggleRegulation()
	}
	return errors.Join(err, f.send(notes))
}

func (f *federate) toggleRegulation() error {
	if f.regulating {
		f.regulating = false
		return f.DisableTimeRegulation()
	}
	f.doing, f.lookahead = "enabling regulation", 1+f.world.random.Int64N(3)
	f.world.reach(atRegulation, f.process)
	f.requested = unbounded
	now, err := f.Regulate(ctx, peer.Int(f.lookahead))
	if err == nil {
		f.regulating, f.now, f.requested = true, now.Int(), now.Int()
	}
	return err
}

func (f *federate) step() (err error) {
	w := f.world
	w.reach(atStep, f.process)
	for range w.random.IntN(4) {
		f.doing = "acting"
		if err == nil && !f.left {
			err = f.act()
		}
	}
	if err != nil || f.left {
		return err
	}
	// One that lags catches up, as a late joiner must.
	to := f.now + 1 + w.random.Int64N(3)
	if galt, _ := f.QueryGALT(); galt.IsSet() && galt.Int() > to+5 && galt.Int() < unbounded {
		to = galt.Int() - 1
	}
	err = f.advance(to, w.oneIn(3))
	if err == nil {
		f.steps++
		f.doing = "thinking"
		_, err = f.EvokeMultipleCallbacks(ctx, w.upTo(pick(w, time.Millisecond, 500*time.Millisecond)), time.Second)
	}
	return err
}

func (f *federate) advance(to int64, toNextMessage bool) (err error) {
	f.doing = "advancing"
	f.requested = to
	f.advancing = true
	f.world.tell("%v asks for %d, by next message %v", f, to, toNextMessage)
	if !toNextMessage {
		return f.AdvanceTo(ctx, peer.Int(to))
	}
	_, err = f.AdvanceToNextMessage(ctx, peer.Int(to))
	return err
}

func (f *federate) act() error {
	w := f.world
	switch choice := w.random.IntN(50); {
	case choice < 10:
		return f.send(notes)
	case choice < 22 && f.regulating:
		return f.send(events)
	case choice < 22:
	case choice < 26 && len(f.known) < 12:
		return f.register()
	case choice < 28 && len(f.mine) > 0:
		return f.delete()
	case choice < 28:
	case choice < 34:
		return f.trade()
	case choice >= 48:
		return f.moveToStrip()
	case choice >= 40:
		return f.updatePosition()
	case choice < 38 && w.traps != nil && f.isIn(w.restorable):
		return f.requestRestore()
	case choice < 38 && w.traps != nil && !w.toolsAct && w.saves < 2 && (w.keenToSave || w.oneIn(12)):
		return f.requestSave()
	case choice == 38 && (!f.regulating || w.oneIn(2)):
		return f.toggleRegulation()
	case choice == 39 && w.traps != nil && !f.stays && w.oneIn(2):
		return f.resign()
	}
	return nil
}

func (f *federate) resign() error {
	f.doing = "resigning"
	f.left = true
	f.world.reach(atResign, f.process)
	f.world.tally["resignations"]++
	return f.ResignFederationExecution(ctx, peer.CancelThenDeleteThenDivest)
}

// onlyLooksOn is true of a tool in a run with saves. It is no part of those, so a restore could not take back what it did.
func (f *federate) onlyLooksOn() bool { return f.tool && !f.world.toolsAct }

// lookOn runs callbacks for a while. At the end it leaves for good, since it has nothing to compare with the others.
func (f *federate) lookOn() error {
	w := f.world
	if w.horizon != 0 {
		err := f.resign()
		for f.finished = err == nil; err == nil; {
			err = f.Evoke(ctx)
		}
		return err
	}
	if w.traps != nil && w.oneIn(20) {
		return f.resign()
	}
	f.steps++
	f.doing = "looking on"
	_, err := f.EvokeMultipleCallbacks(ctx, w.upTo(500*time.Millisecond), time.Second)
	return err
}

// send sends the next message of a stream. Its text is the sender's index and its number, repeated to some length.
func (f *federate) send(stream int) error {
	w := f.world
	class := streams[stream]
	text := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(f.index)), uint32(len(f.sent[stream])))
	for long := w.oneIn(12); long && len(text) < 2048; {
		text = append(text, text...)
	}
	var options []peer.SendOption
	if stream == events {
		f.lastStamp = max(f.lastStamp, f.now+f.lookahead+w.random.Int64N(3))
		options = append(options, peer.At(peer.Int(f.lastStamp)))
	}
	f.sent[stream] = append(f.sent[stream], f.lastStamp)
	_, err := f.SendInteraction(ctx, class.Handle, []peer.ParameterValue{{Handle: class.Parameters[0].Handle, Data: text}}, options...)
	return err
}

func (f *federate) register() error {
	o, err := f.RegisterObjectInstanceWithRegions(ctx, thing.Handle, "", positionIn(f.speaksIn))
	if err == nil {
		f.mine = append(f.mine, o)
		f.known[o] = true
	}
	return err
}

func (f *federate) delete() error {
	o := f.mine[0]
	f.mine = f.mine[1:]
	f.known[o] = false
	f.world.tell("%v deletes %x", f, o)
	_, err := f.DeleteObjectInstance(ctx, o)
	return err
}

// finish brings the federate to where it must have all that the others sent, and keeps it there.
func (f *federate) finish() (err error) {
	if !f.regulating {
		err = f.EnableAsynchronousDelivery()
	} else {
		err = errors.Join(f.EnableAsynchronousDelivery(), f.toggleRegulation())
	}
	f.doing = "synchronizing"
	if err == nil {
		err = f.Synchronize(ctx, "quiet")
	}
	if err == nil {
		err = f.advance(unbounded, false)
	}
	f.doing = "synchronizing again"
	if err == nil {
		err = errors.Join(f.Synchronize(ctx, "end"), f.queryOwners(), f.Synchronize(ctx, "answered"))
	}
	for f.finished = err == nil; err == nil && !f.left; {
		err = f.Evoke(ctx)
	}
	return err
}
