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

// ownershipModel is federates that call ownership services at random.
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

func (z *ownershipModel) admit() {
	t := &trader{
		known: map[peer.ObjectInstanceHandle]bool{}, owns: map[heldAttribute]bool{},
		awaiting: map[heldAttribute]bool{}, answers: map[heldAttribute]peer.FederateHandle{},
	}
	answered := func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
		for _, a := range attributes {
			if !t.awaiting[heldAttribute{o, a}] {
				z.t.Errorf("%s got an answer for %v that it did not wait for", t.name, heldAttribute{o, a})
			}
			delete(t.awaiting, heldAttribute{o, a})
		}
	}
	informed := func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, owner peer.FederateHandle) {
		for _, a := range attributes {
			t.answers[heldAttribute{o, a}] = owner
		}
	}
	z.joins++
	t.actor = z.join(fmt.Sprint("f", z.joins), savingIn(z.dir), func(c *peer.Config) {
		c.Callbacks = peer.Callbacks{
			InitiateFederateSave: c.Callbacks.InitiateFederateSave, FederationSaved: c.Callbacks.FederationSaved,
			RequestFederationRestoreSucceeded: c.Callbacks.RequestFederationRestoreSucceeded,
			InitiateFederateRestore:           c.Callbacks.InitiateFederateRestore, FederationRestored: c.Callbacks.FederationRestored,
			DiscoverObjectInstance: func(d peer.Discovery) { t.known[d.Object] = true },
			RemoveObjectInstance:   func(m peer.Removal) { t.forget(m.Object) },
			AttributeOwnershipAcquisitionNotification: func(o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle, _ []byte) {
				answered(o, attributes)
				z.assume(t, o, attributes)
			},
			AttributeOwnershipUnavailable:                    func(o peer.ObjectInstanceHandle, set []peer.AttributeHandle, _ []byte) { answered(o, set) },
			ConfirmAttributeOwnershipAcquisitionCancellation: answered,
			InformAttributeOwnership:                         informed,
			AttributeIsNotOwned:                              func(o peer.ObjectInstanceHandle, set []peer.AttributeHandle) { informed(o, set, 0) },
		}
	}).declare()
	z.ok(t.SubscribeObjectClassAttributes(thing, justPrivilege))
	z.ok(t.SetAutomaticResignDirective(z.ctx, peer.ResignAction(1+z.random.IntN(int(peer.NoAction)))))
	z.traders = append(z.traders, t)
}

func (t *trader) forget(o peer.ObjectInstanceHandle) {
	delete(t.known, o)
	for _, a := range tradedAttributes {
		delete(t.owns, heldAttribute{o, a})
		delete(t.awaiting, heldAttribute{o, a})
	}
}

func (z *ownershipModel) assume(t *trader, o peer.ObjectInstanceHandle, attributes []peer.AttributeHandle) {
	for _, a := range attributes {
		k := heldAttribute{o, a}
		if owner := z.owner(k); owner != 0 {
			z.t.Errorf("%s is given %v, which federate %d owns", t.name, k, owner)
		}
		t.owns[k] = true
		delete(z.promised, k)
		z.transfers++
	}
}

func (z *ownershipModel) owner(k heldAttribute) peer.FederateHandle {
	if i := slices.IndexFunc(z.traders, func(t *trader) bool { return t.owns[k] }); i >= 0 {
		return z.traders[i].handle
	}
	return 0
}

// succeeded allows only the standard's errors, and none other than those given if the call had to work.
func (z *ownershipModel) succeeded(err error, possible bool, allowed ...error) bool {
	z.t.Helper()
	if err == nil && !possible || err != nil && possible && !slices.ContainsFunc(allowed, func(e error) bool { return errors.Is(err, e) }) ||
		err != nil && hla.ExceptionName(err) == "RTIinternalError" {
		z.t.Fatalf("got error %v from a call whose preconditions held: %v", err, possible)
	}
	return err == nil
}

func (z *ownershipModel) trade(t *trader, k heldAttribute) {
	o := k.object
	set := []peer.AttributeHandle{k.attribute}
	owns := t.owns[k]
	t.expectOwned(o, k.attribute, owns)
	switch z.random.IntN(12) {
	case 0, 1, 2:
		if z.succeeded(t.AttributeOwnershipAcquisition(o, set, nil), !owns) {
			t.awaiting[k] = true
		}
	case 3:
		if z.succeeded(t.AttributeOwnershipAcquisitionIfAvailable(o, set, nil), !owns, peer.ErrAttributeAlreadyBeingAcquired) {
			t.awaiting[k] = true
		}
	case 4:
		z.succeeded(t.CancelAttributeOwnershipAcquisition(o, set), t.awaiting[k], peer.ErrAttributeAcquisitionWasNotRequested)
	case 5:
		delete(t.owns, k)
		z.succeeded(t.UnconditionalAttributeOwnershipDivestiture(z.ctx, o, set, nil), owns)
	case 6:
		z.succeeded(t.NegotiatedAttributeOwnershipDivestiture(z.ctx, o, set, nil), owns, peer.ErrAttributeAlreadyBeingDivested)
	case 7:
		if z.succeeded(t.ConfirmDivestiture(o, set, nil), owns, peer.ErrAttributeDivestitureWasNotRequested, peer.ErrNoAcquisitionPending) {
			z.handOver(t, k)
		}
	case 8:
		z.succeeded(t.CancelNegotiatedAttributeOwnershipDivestiture(o, set), owns, peer.ErrAttributeDivestitureWasNotRequested)
	case 9:
		z.succeeded(t.AttributeOwnershipReleaseDenied(o, set, nil), owns)
	default:
		if divested, err := t.AttributeOwnershipDivestitureIfWanted(o, set, nil); z.succeeded(err, owns) && len(divested) > 0 {
			z.handOver(t, k)
		}
	}
}

func (z *ownershipModel) handOver(t *trader, k heldAttribute) {
	t.owns[k] = false
	z.promised[k] = !z.abandoned[k]
	z.abandoned[k] = false
}

func (z *ownershipModel) leave(t *trader) {
	z.traders = slices.DeleteFunc(z.traders, func(o *trader) bool { return o == t })
	maps.DeleteFunc(z.promised, func(k heldAttribute, _ bool) bool { return t.awaiting[k] })
	maps.Copy(z.abandoned, t.awaiting)
	if z.random.IntN(2) == 0 {
		z.Host(t.Peer).Kill()
	} else if t.ResignFederationExecution(z.ctx, peer.UnconditionallyDivestAttributes) != nil {
		z.ok(t.ResignFederationExecution(z.ctx, peer.CancelThenDeleteThenDivest))
	}
}

// saveAndRestore trades on until each trader has heard of the save, so that answers wait behind that news.
// The restore then replaces every peer's state by what it wrote.
func (z *ownershipModel) saveAndRestore() {
	z.ok(z.traders[0].RequestFederationSave(z.ctx, "noon", peer.Time{}))
	var all []*actor
	for i, t := range z.traders {
		t.awaitCallback("InitiateFederateSave")
		all = append(all, t.actor)
		for _, untold := range z.traders[i+1:] {
			for _, o := range slices.Sorted(maps.Keys(untold.known)) {
				z.trade(untold, heldAttribute{o, tradedAttributes[z.random.IntN(len(tradedAttributes))]})
			}
		}
	}
	z.completeSave(all...)
	for _, t := range z.traders {
		saved := *t
		saved.known, saved.owns, saved.awaiting = maps.Clone(t.known), maps.Clone(t.owns), maps.Clone(t.awaiting)
		defer func() { *t = saved }()
	}
	promised := maps.Clone(z.promised)
	z.restoreAll("noon", all...)
	z.promised = promised
}

func (z *ownershipModel) step() {
	t := z.traders[z.random.IntN(len(z.traders))]
	known := slices.Sorted(maps.Keys(t.known))
	switch roll := z.random.IntN(400); {
	case roll < 2 && len(z.traders) < 6 || len(z.traders) < 3:
		z.admit()
	case roll < 4:
		z.leave(t)
	case roll < 100:
		z.ok(errOf(t.EvokeMultipleCallbacks(z.ctx, time.Duration(z.random.IntN(300))*time.Microsecond, time.Hour)))
	case len(known) < 2:
		o := must(t.RegisterObjectInstance(z.ctx, thing, ""))
		t.known[o] = true
		for _, a := range tradedAttributes {
			t.owns[heldAttribute{o, a}] = true
		}
	case roll < 108:
		o := known[z.random.IntN(len(known))]
		if z.succeeded(errOf(t.DeleteObjectInstance(z.ctx, o)), t.owns[heldAttribute{o, omt.PrivilegeToDelete}]) {
			t.forget(o)
		}
	default:
		z.trade(t, heldAttribute{known[z.random.IntN(len(known))], tradedAttributes[z.random.IntN(len(tradedAttributes))]})
	}
}

// audit checks, once all is quiet, that every federate names the same owners as the callbacks did.
func (z *ownershipModel) audit() {
	z.admit()
	z.Sleep(5 * time.Second)
	all := map[peer.ObjectInstanceHandle]bool{}
	for _, t := range z.traders {
		t.takeCallbacks()
		maps.Copy(all, t.known)
	}
	for _, t := range z.traders {
		for _, o := range slices.Sorted(maps.Keys(t.known)) {
			z.ok(t.QueryAttributeOwnership(o, tradedAttributes))
		}
		t.takeCallbacks()
		for o := range all {
			for _, a := range tradedAttributes {
				k := heldAttribute{o, a}
				switch answer, answered := t.answers[k]; {
				case z.promised[k]:
					z.t.Errorf("%v was divested as wanted, and nobody was notified", k)
				case answered != t.known[o] || answer != z.owner(k):
					z.t.Errorf("%s says that %d owns %v (answered: %v), and %d does", t.name, answer, k, answered, z.owner(k))
				case t.awaiting[k] && answer == 0:
					z.t.Errorf("%s still waits for %v, which is unowned", t.name, k)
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
				z := &ownershipModel{rig: r, random: rand.New(rand.NewPCG(seed, 0)), promised: map[heldAttribute]bool{}, abandoned: map[heldAttribute]bool{}}
				z.dir = t.TempDir()
				z.admit()
				for i := range steps {
					z.step()
					if i%500 == 250 {
						z.Sleep(5 * time.Second) // a loss that is yet to be found would fail the save
						z.saveAndRestore()
					}
				}
				z.audit()
				if z.transfers == 0 {
					t.Error("nothing changed hands")
				}
			})
		})
	}
}
