package federation

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
	"github.com/meshrti/meshrti/peer/internal/services/bystander"
)

// joinEntry is what follows the kind of an EntryJoin.
type joinEntry struct {
	// digest is filled in by the steward, if the modules add to the model. It stays zero if the steward cannot merge them.
	digest             Digest
	name, federateType string
	// newestLevel is the newest feature level that the joiner's build knows.
	newestLevel wire.Level
	modules     []moduleText
}

func (e joinEntry) encode(w *wire.Buffer) {
	w.Raw(e.digest[:])
	w.Text(e.name)
	w.Text(e.federateType)
	w.Uint(uint64(e.newestLevel))
	writeModules(w, e.modules)
}

func decodeJoin(r *wire.Reader) (e joinEntry) {
	e.digest = readDigest(r)
	e.name = r.Text()
	e.federateType = r.Text()
	e.newestLevel = wire.Level(r.Uint())
	e.modules = readModules(r)
	return e
}

// modulesOfJoin returns the modules of a whole entry, or nil if that is no well-formed join.
func modulesOfJoin(payload []byte) []moduleText {
	r := wire.Read(payload)
	kind := bus.Entry(r.Byte())
	e := decodeJoin(&r)
	if kind != bus.EntryJoin || !r.OK() {
		return nil
	}
	return e.modules
}

// PrepareJoin reports whether Join would be quick with these modules. If not, it starts to merge them.
func (p *Part) PrepareJoin(modules []*omt.Module) bool {
	return p.prepare(textsOf(missing(p.model.Model, modules)))
}

// Join proposes this peer as a federate. An empty name is replaced by one made from its handle.
func (p *Part) Join(name, federateType string, modules []*omt.Module) (*ledger.Request, error) {
	e := joinEntry{
		name: name, federateType: federateType, newestLevel: p.build.Levels.Newest,
		modules: textsOf(missing(p.model.Model, modules)),
	}
	_, err := p.merged(e.modules)
	if err != nil {
		return nil, err
	}

	effect := ledger.MakesVoter
	if bystander.IsType(federateType) {
		effect = ledger.MakesTool
	}
	return p.entries.ProposeChange(bus.EntryJoin, effect, e.encode), nil
}

// Endorse runs at the steward before it numbers a join, and adds the digest of the model with the joiner's modules.
// It is the steward's digest and not the joiner's, so that a newcomer of another build cannot drive out the running federates.
// A digest is right only if every earlier entry is applied, which caughtUp says.
func (p *Part) Endorse(payload []byte, caughtUp bool) (endorsed []byte, ready bool) {
	texts := modulesOfJoin(payload)
	if !addsTo(p.model.Model, texts) {
		return payload, true
	}
	if !caughtUp {
		return nil, false
	}
	ready = p.prepare(texts)
	if !ready {
		return nil, false
	}

	model, _ := p.merged(texts) // A failure leaves the digest zero, which refuses the join.
	kind := payload[:1]
	rest := payload[len(kind)+len(model.digest):]
	return slices.Concat(kind, model.digest[:], rest), true
}

// PrepareEntry is PrepareJoin for the entry of any member's join.
func (p *Part) PrepareEntry(payload []byte) bool { return p.prepare(modulesOfJoin(payload)) }

func (p *Part) onJoin(origin *ledger.Member, r *wire.Reader) error {
	e := decodeJoin(r)
	if !r.OK() {
		return r.Err()
	}
	handle := p.lastHandle + 1
	if e.name == "" {
		e.name = p.freeName(handle)
	}
	err := p.checkJoin(origin, e)
	if err != nil {
		return err
	}
	err = p.addModules(e)
	if err != nil {
		return err
	}

	p.lastHandle = handle
	p.newestLevels[origin.Slot] = e.newestLevel
	role := ledger.Tool
	if !bystander.IsType(e.federateType) {
		role = ledger.Voter
		p.joins++
	}
	f := &bus.Federate{Handle: handle, Name: e.name, Type: e.federateType, Directive: p.defaultDirective(), Member: origin}
	p.membership.Join(f, role)
	return nil
}

// freeName makes up a name that no federate has.
func (p *Part) freeName(handle hla.FederateHandle) string {
	for number := handle; ; number++ {
		name := fmt.Sprintf("HLAfederate%d", number)
		if p.roster.ByName(name) == nil {
			return name
		}
	}
}

func (p *Part) checkJoin(origin *ledger.Member, e joinEntry) error {
	switch {
	case p.roster.At(origin.Slot) != nil:
		return hla.ErrFederateAlreadyExecutionMember
	case p.roster.ByName(e.name) != nil:
		return fmt.Errorf("%w: %q", hla.ErrFederateNameAlreadyInUse, e.name)
	case e.newestLevel < p.level:
		// The level rose while the join was on its way, and the joiner left when it applied that.
		return wire.ErrIncompatible
	}
	return p.joinGuard.CheckJoin()
}

// addModules merges a joiner's modules. Every member refuses them if the steward did, even one that could merge them.
func (p *Part) addModules(e joinEntry) error {
	if !addsTo(p.model.Model, e.modules) {
		return nil
	}
	if e.digest != (Digest{}) {
		return p.adoptModules(e.modules, e.digest)
	}

	_, ownErr := p.merged(e.modules)
	stewardsErr := fmt.Errorf("%w: the execution's steward has another build of meshrti, which cannot merge the modules",
		hla.ErrInconsistentFDD)
	return cmp.Or(ownErr, stewardsErr)
}

// defaultDirective returns the automatic resign directive that the model states, or else the standard's default.
func (p *Part) defaultDirective() hla.ResignAction {
	for action := hla.UnconditionallyDivestAttributes; action.Valid(); action++ {
		if action.String() == p.model.Switches.AutomaticResignAction {
			return action
		}
	}
	return hla.CancelThenDeleteThenDivest
}

// Rejoin seats a tool again after a restore, as a new federate of the same name.
func (p *Part) Rejoin(tool *bus.Federate) {
	p.lastHandle++
	f := &bus.Federate{Handle: p.lastHandle, Name: tool.Name, Type: tool.Type, Directive: tool.Directive, Member: tool.Member}
	p.membership.Join(f, tool.Member.Role())
}

// Greeted reports whether every earlier federate has sent this one what it missed.
func (p *Part) Greeted() bool { return p.awaitedGreetings.Empty() }

func (p *Part) started() { p.awaitedGreetings = p.roster.Others() }

func (p *Part) onGreeted(from *bus.Federate, _ *wire.Reader) {
	p.awaitedGreetings = p.awaitedGreetings.Without(from.Slot)
}

// Joins counts the federates that ever joined, tools apart.
func (p *Part) Joins() uint64 { return p.joins }
