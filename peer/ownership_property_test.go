package peer_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
)

// This file models ownership as the federates see it. Each trader keeps what its own calls and callbacks have told it,
// while all of them call the services at random, join, leave, and are saved and restored. The model requires that:
//
//   - no attribute is given to one trader while another owns it;
//   - a call succeeds just when the standard's preconditions hold;
//   - every answer is to a request that is still open;
//   - in the end every peer names the same owners as the callbacks did, and nobody waits for what is unowned.

type heldAttribute struct {
	object    peer.ObjectInstanceHandle
	attribute peer.AttributeHandle
}

var tradedAttributes = []peer.AttributeHandle{omt.PrivilegeToDelete, position, label}

// trader knows only what its calls and callbacks have told it.
type trader struct {
	*actor
	known          map[peer.ObjectInstanceHandle]bool
	owns, awaiting map[heldAttribute]bool
	answers        map[heldAttribute]peer.FederateHandle
}

// ownershipModel is the traders of one run, and what is known of the transfers between them.
type ownershipModel struct {
	*rig
	random  *rand.Rand
	traders []*trader
	joins   int
	// promised holds the attributes that were divested as wanted, until their notification.
	promised map[heldAttribute]bool
	// abandoned holds those whose acquirer has left since the last divestiture, which their owner may not know yet.
	abandoned map[heldAttribute]bool
	transfers int
	dir       string
}

func (model *ownershipModel) joinTrader() {
	tr := &trader{
		known: map[peer.ObjectInstanceHandle]bool{}, owns: map[heldAttribute]bool{},
		awaiting: map[heldAttribute]bool{}, answers: map[heldAttribute]peer.FederateHandle{},
	}
	answered := func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
		for _, a := range attributes {
			if !tr.awaiting[heldAttribute{o, a}] {
				model.t.Errorf("%s got an answer for %v that it did not wait for", tr.name, heldAttribute{o, a})
			}
			delete(tr.awaiting, heldAttribute{o, a})
		}
	}

	informed := func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, owner peer.FederateHandle) {
		for _, a := range attributes {
			tr.answers[heldAttribute{o, a}] = owner
		}
	}
	model.joins++
	tr.actor = model.join(fmt.Sprint("f", model.joins), savingIn(model.dir), func(c *peer.Config) {
		callbacks := onlySaveCallbacks(c.Callbacks)
		callbacks.DiscoverObjectInstance = func(d peer.Discovery) { tr.known[d.Object] = true }
		callbacks.RemoveObjectInstance = func(m peer.Removal) { tr.forget(m.Object) }
		callbacks.AttributeOwnershipAcquisitionNotification = func(o peer.ObjectInstanceHandle, set []peer.AttributeHandle, _ []byte) {
			answered(o, set)
			model.noteAcquired(tr, o, set)
		}
		callbacks.AttributeOwnershipUnavailable = func(o peer.ObjectInstanceHandle, set []peer.AttributeHandle, _ []byte) {
			answered(o, set)
		}
		callbacks.ConfirmAttributeOwnershipAcquisitionCancellation = answered
		callbacks.InformAttributeOwnership = informed
		callbacks.AttributeIsNotOwned = func(o peer.ObjectInstanceHandle, set []peer.AttributeHandle) { informed(o, set, 0) }
		c.Callbacks = callbacks
	}).declare()
	model.ok(tr.SubscribeObjectClassAttributes(thing, justPrivilege))
	model.ok(tr.SetAutomaticResignDirective(model.ctx, peer.ResignAction(1+model.random.IntN(int(peer.NoAction)))))
	model.traders = append(model.traders, tr)
}

func (tr *trader) forget(o peer.ObjectInstanceHandle) {
	delete(tr.known, o)
	for _, a := range tradedAttributes {
		delete(tr.owns, heldAttribute{o, a})
		delete(tr.awaiting, heldAttribute{o, a})
	}
}

func (model *ownershipModel) noteAcquired(tr *trader, o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
	for _, a := range attributes {
		held := heldAttribute{o, a}
		owner := model.owner(held)
		if owner != 0 {
			model.t.Errorf("%s is given %v, which federate %d owns", tr.name, held, owner)
		}
		tr.owns[held] = true
		delete(model.promised, held)
		model.transfers++
	}
}

// owner returns the trader that believes it owns an attribute, or 0.
func (model *ownershipModel) owner(held heldAttribute) peer.FederateHandle {
	i := slices.IndexFunc(model.traders, func(tr *trader) bool { return tr.owns[held] })
	if i >= 0 {
		return model.traders[i].handle
	}
	return 0
}

// succeeded reports whether a call has succeeded, and checks its outcome. A call that was not possible must fail.
// One that was may fail only with an allowed error. No call may fail with an internal error.
func (model *ownershipModel) succeeded(err error, possible bool, allowed ...error) bool {
	model.t.Helper()
	if err == nil {
		if !possible {
			model.t.Fatal("a call has succeeded though its preconditions did not hold")
		}
		return true
	}

	isAllowed := !possible || slices.ContainsFunc(allowed, func(e error) bool { return errors.Is(err, e) })
	if !isAllowed || hla.ExceptionName(err) == "RTIinternalError" {
		model.t.Fatalf("got error %v from a call whose preconditions held: %v", err, possible)
	}
	return false
}

// trade has a trader call one service, picked at random, on an attribute.
func (model *ownershipModel) trade(tr *trader, held heldAttribute) {
	o := held.object
	set := []peer.AttributeHandle{held.attribute}
	owns := tr.owns[held]
	tr.expectOwned(o, held.attribute, owns)
	switch model.random.IntN(12) {
	case 0, 1, 2:
		err := tr.AttributeOwnershipAcquisition(o, set, nil)
		if model.succeeded(err, !owns) {
			tr.awaiting[held] = true
		}
	case 3:
		err := tr.AttributeOwnershipAcquisitionIfAvailable(o, set, nil)
		if model.succeeded(err, !owns, peer.ErrAttributeAlreadyBeingAcquired) {
			tr.awaiting[held] = true
		}
	case 4:
		err := tr.CancelAttributeOwnershipAcquisition(o, set)
		model.succeeded(err, tr.awaiting[held], peer.ErrAttributeAcquisitionWasNotRequested)
	case 5:
		delete(tr.owns, held)
		err := tr.UnconditionalAttributeOwnershipDivestiture(model.ctx, o, set, nil)
		model.succeeded(err, owns)
	case 6:
		err := tr.NegotiatedAttributeOwnershipDivestiture(model.ctx, o, set, nil)
		model.succeeded(err, owns, peer.ErrAttributeAlreadyBeingDivested)
	case 7:
		err := tr.ConfirmDivestiture(o, set, nil)
		if model.succeeded(err, owns, peer.ErrAttributeDivestitureWasNotRequested, peer.ErrNoAcquisitionPending) {
			model.noteDivestedIfWanted(tr, held)
		}
	case 8:
		err := tr.CancelNegotiatedAttributeOwnershipDivestiture(o, set)
		model.succeeded(err, owns, peer.ErrAttributeDivestitureWasNotRequested)
	case 9:
		err := tr.AttributeOwnershipReleaseDenied(o, set, nil)
		model.succeeded(err, owns)
	default:
		divested, err := tr.AttributeOwnershipDivestitureIfWanted(o, set, nil)
		if model.succeeded(err, owns) && len(divested) > 0 {
			model.noteDivestedIfWanted(tr, held)
		}
	}
}

func (model *ownershipModel) noteDivestedIfWanted(tr *trader, held heldAttribute) {
	tr.owns[held] = false
	model.promised[held] = !model.abandoned[held]
	model.abandoned[held] = false
}

func (model *ownershipModel) leave(tr *trader) {
	model.traders = slices.DeleteFunc(model.traders, func(o *trader) bool { return o == tr })
	maps.DeleteFunc(model.promised, func(held heldAttribute, _ bool) bool { return tr.awaiting[held] })
	maps.Copy(model.abandoned, tr.awaiting)
	if model.random.IntN(2) == 0 {
		model.kill(tr.actor)
		return
	}
	// The first action is refused while an acquisition is pending.
	err := tr.ResignFederationExecution(model.ctx, peer.UnconditionallyDivestAttributes)
	if err != nil {
		model.ok(tr.ResignFederationExecution(model.ctx, peer.CancelThenDeleteThenDivest))
	}
}

// saveAndRestore trades on until each trader has heard of the save, so that answers wait behind that news.
// The restore then replaces every peer's state by what it wrote.
func (model *ownershipModel) saveAndRestore() {
	model.ok(model.traders[0].RequestFederationSave(model.ctx, "noon", peer.Time{}))
	var all []*actor
	for i, tr := range model.traders {
		tr.awaitCallback("InitiateFederateSave")
		all = append(all, tr.actor)
		for _, untold := range model.traders[i+1:] {
			for _, o := range slices.Sorted(maps.Keys(untold.known)) {
				model.trade(untold, heldAttribute{o, pickOne(model.random, tradedAttributes...)})
			}
		}
	}
	model.completeSave(all...)

	// The restore takes each trader back to what it knows now, whatever callbacks it runs meanwhile.
	for _, tr := range model.traders {
		saved := *tr
		saved.known = maps.Clone(tr.known)
		saved.owns = maps.Clone(tr.owns)
		saved.awaiting = maps.Clone(tr.awaiting)
		defer func() { *tr = saved }()
	}
	promised := maps.Clone(model.promised)
	model.restoreAll("noon", all...)
	model.promised = promised
}

// step has one trader do one thing at random.
func (model *ownershipModel) step() {
	tr := pickOne(model.random, model.traders...)
	known := slices.Sorted(maps.Keys(tr.known))
	roll := model.random.IntN(400)
	switch {
	case roll < 2 && len(model.traders) < 6 || len(model.traders) < 3:
		model.joinTrader()
	case roll < 4:
		model.leave(tr)
	case roll < 100:
		model.ok(errOf(tr.EvokeMultipleCallbacks(model.ctx, time.Duration(model.random.IntN(300))*time.Microsecond, time.Hour)))
	case len(known) < 2:
		o := must(tr.RegisterObjectInstance(model.ctx, thing, ""))
		tr.known[o] = true
		for _, a := range tradedAttributes {
			tr.owns[heldAttribute{o, a}] = true
		}
	case roll < 108:
		o := pickOne(model.random, known...)
		_, err := tr.DeleteObjectInstance(model.ctx, o)
		if model.succeeded(err, tr.owns[heldAttribute{o, omt.PrivilegeToDelete}]) {
			tr.forget(o)
		}
	default:
		model.trade(tr, heldAttribute{pickOne(model.random, known...), pickOne(model.random, tradedAttributes...)})
	}
}

// audit checks, once all is quiet, that every federate names the same owners as the callbacks did.
func (model *ownershipModel) audit() {
	model.joinTrader()
	model.Sleep(5 * time.Second)
	all := map[peer.ObjectInstanceHandle]bool{}
	for _, tr := range model.traders {
		tr.takeCallbacks()
		maps.Copy(all, tr.known)
	}
	for _, tr := range model.traders {
		for _, o := range slices.Sorted(maps.Keys(tr.known)) {
			model.ok(tr.QueryAttributeOwnership(o, tradedAttributes))
		}
		tr.takeCallbacks()
		for o := range all {
			for _, a := range tradedAttributes {
				held := heldAttribute{o, a}
				answer, answered := tr.answers[held]
				switch {
				case model.promised[held]:
					model.t.Errorf("%v was divested as wanted, and nobody was notified", held)
				case answered != tr.known[o] || answer != model.owner(held):
					model.t.Errorf("%s says that %d owns %v (answered: %v), and %d does",
						tr.name, answer, held, answered, model.owner(held))
				case tr.awaiting[held] && answer == 0:
					model.t.Errorf("%s still waits for %v, which is unowned", tr.name, held)
				}
			}
		}
	}
}

func TestOwnershipUnderLossAndChangingMembers(t *testing.T) {
	const seeds, steps = 20, 1500
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			simulate(t, seed, lossy, func(r *rig) {
				model := &ownershipModel{
					rig:       r,
					random:    rand.New(rand.NewPCG(seed, 0)),
					promised:  map[heldAttribute]bool{},
					abandoned: map[heldAttribute]bool{},
				}
				model.dir = t.TempDir()
				model.joinTrader()
				for i := range steps {
					model.step()
					if i%500 == 250 {
						model.Sleep(5 * time.Second) // a loss that is yet to be found would fail the save
						model.saveAndRestore()
					}
				}
				model.audit()
				if model.transfers == 0 {
					t.Error("nothing changed hands")
				}
			})
		})
	}
}
