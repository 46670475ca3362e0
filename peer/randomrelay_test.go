package peer_test

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// relay adds ownership and saves to a random game. The players pass the Fuel of a few batons around, and its
// owners update it. Now and then the federation is saved, every peer is killed, and new ones restore it.
// The reference is told of the updates alone, so neither a transfer nor a restore may change what is delivered.
type relay struct {
	*randomGame
	dir     string
	runners []*runner
	// owners follows the calls and callbacks.
	owners map[peer.ObjectInstanceHandle]*player
	// heirs holds the owners whose notification was waiting in a save, and so took effect there.
	heirs map[peer.ObjectInstanceHandle]*player
	// unsettled counts the players that are joining, resigning or out of moves. A save needs none to be.
	unsettled int
	started   bool
}

// runner is what a relay knows of a player.
type runner struct {
	*player
	config *peer.Config
	joined bool
	batons []peer.ObjectInstanceHandle
	// due lasts from the request for a save to the end of the restore. The rest are the steps between.
	due, asked, saved, restored bool
}

func TestRandomFederationsWithTransfersAndRestoresAgreeWithTheReference(t *testing.T) {
	checked := map[string]int{}
	if !eachSeed(t, 24, func(r *rig, random *rand.Rand) {
		g := newRandomGame(r, random, checked)
		g.addRelay()
		g.run()
	}) {
		return
	}
	t.Log(checked)
	for _, kind := range []string{"transfer", "baton update", "restore", "restore in an advance", "timestamp order"} {
		if checked[kind] == 0 {
			t.Errorf("no federation tried a %s", kind)
		}
	}
}

func (g *randomGame) addRelay() {
	y := &relay{randomGame: g, dir: g.t.TempDir()}
	y.owners, y.heirs = map[peer.ObjectInstanceHandle]*player{}, map[peer.ObjectInstanceHandle]*player{}
	g.moves = append(slices.Clone(g.moves), randomMove{40, y.trade}, randomMove{2, y.requestSave})
	g.tweaks = append(g.tweaks, y.listen)
	g.sides = append(g.sides, y.follow)
}

func (y *relay) runner(p *player) *runner {
	return y.runners[slices.IndexFunc(y.runners, func(u *runner) bool { return u.player == p })]
}

func (y *relay) members() []*runner {
	return slices.DeleteFunc(slices.Clone(y.runners), func(u *runner) bool { return !u.joined })
}

func (y *relay) saving() bool {
	return slices.ContainsFunc(y.runners, func(u *runner) bool { return u.due })
}

func (y *relay) listen(p *player, config *peer.Config) {
	u := &runner{player: p}
	c := &config.Callbacks
	c.DiscoverObjectInstance = func(d peer.Discovery) {
		if d.Class == vehicle {
			u.batons = append(u.batons, d.Object)
		}
	}
	c.RequestAttributeOwnershipRelease = func(o peer.ObjectInstanceHandle, _ []peer.AttributeHandle, _ []byte) {
		if y.owners[o] == p && y.IntN(2) == 0 {
			y.yield(p, o)
		}
	}
	c.AttributeOwnershipAcquisitionNotification = func(o peer.ObjectInstanceHandle, _ []peer.AttributeHandle, _ []byte) {
		p.note("acquires", o)
		if y.holder(o) != nil && y.heirs[o] != p {
			p.check(fmt.Errorf("it is given %d, which %s owns", o, y.holder(o).name))
		}
		y.owners[o] = p
		y.heirs[o] = nil
		y.checked["transfer"]++
		y.checkOwners(false)
	}
	c.InitiateFederateSave = func(string, peer.Time) { u.asked = true }
	c.FederationSaved = func() { u.saved = true }
	c.InitiateFederateRestore = func(string, string, peer.FederateHandle) { u.asked = true }
	c.FederationRestored = func() { u.restored = true }
	c.FederationNotSaved = func(_ peer.SaveFailure, cause error) { p.check(cause) }
	c.RequestFederationRestoreFailed = func(_ string, cause error) { p.check(cause) }
	c.FederationNotRestored = func(_ peer.RestoreFailure, cause error) { p.check(cause) }
	config.Settings.SaveDir = y.dir
	u.config = config
	y.runners = append(y.runners, u)
}

func (y *relay) holder(o peer.ObjectInstanceHandle) *player { return cmp.Or(y.owners[o], y.heirs[o]) }

// checkOwners requires that each peer claims just what its player was given and has kept.
func (y *relay) checkOwners(restored bool) {
	for _, u := range y.members() {
		for _, o := range u.batons {
			owns, err := u.IsAttributeOwnedByFederate(o, fuel)
			if errors.Is(err, peer.ErrSaveInProgress) {
				continue
			}
			u.check(err)
			if owns && restored && y.holder(o) == nil {
				y.heirs[o] = u.player
			}
			if owns != (y.holder(o) == u.player) {
				u.check(fmt.Errorf("its peer says %v of owning %d", owns, o))
			}
		}
	}
}

func (y *relay) follow(p *player, stage playerStage) {
	switch u := y.runner(p); stage {
	case stageJoining:
		y.Sim.Wait(func() bool { return !y.saving() })
		y.unsettled++
	case stageJoined:
		y.enter(u)
		y.unsettled--
	case stageEvoked:
		if u.asked {
			y.save(u)
		}
	case stageResigning, stageOutOfMoves:
		y.unsettled++
		p.await(func() bool { return !u.due })
		if stage == stageResigning {
			y.leave(u)
		}
	case stageResigned:
		y.unsettled--
	default:
	}
}

func (y *relay) enter(u *runner) {
	u.check(errors.Join(u.PublishObjectClassAttributes(vehicle, justFuel), u.SubscribeObjectClassAttributes(vehicle, justFuel)))
	u.joined = true
	if y.started {
		return
	}
	y.started = true
	for range 3 {
		o := must(u.RegisterObjectInstance(y.ctx, vehicle, ""))
		u.batons = append(u.batons, o)
		y.owners[o] = u.player
		// With nobody to delete it, a baton outlives every player.
		u.check(u.UnconditionalAttributeOwnershipDivestiture(y.ctx, o, justPrivilege, nil))
	}
}

func (y *relay) leave(u *runner) {
	for _, o := range u.batons {
		if y.holder(o) == u.player {
			y.owners[o] = nil
			y.heirs[o] = nil
		}
	}
	u.joined = false
	u.batons = nil
}

func (y *relay) trade(p *player) {
	batons := y.runner(p).batons
	if len(batons) == 0 {
		return
	}
	switch o, roll := pickOne(y.Rand, batons...), y.IntN(6); {
	case y.heirs[o] == p:
		p.await(func() bool { return y.heirs[o] != p })
	case y.owners[o] != p:
		p.note("asks for", o)
		p.check(p.AttributeOwnershipAcquisition(o, justFuel, nil))
	case roll == 0:
		p.note("divests", o)
		delete(y.owners, o)
		p.check(p.UnconditionalAttributeOwnershipDivestiture(y.ctx, o, justFuel, nil))
	case roll == 1:
		y.yield(p, o)
	default:
		y.refuel(p, o)
	}
}

// yield updates a baton and hands it on, if it is wanted, so that the update is in flight during the transfer.
func (y *relay) yield(p *player, o peer.ObjectInstanceHandle) {
	y.refuel(p, o)
	divested, err := p.AttributeOwnershipDivestitureIfWanted(o, justFuel, nil)
	p.check(err)
	if len(divested) > 0 {
		p.note("hands on", o)
		delete(y.owners, o)
	}
}

func (y *relay) refuel(p *player, o peer.ObjectInstanceHandle) {
	m := &refMessage{}
	h := p.emit(m, func(options ...peer.SendOption) (peer.RetractionHandle, error) {
		return p.UpdateAttributeValues(y.ctx, o, []peer.AttributeValue{{Handle: fuel}}, options...)
	})
	y.checked["baton update"]++
	if m.inOrder {
		p.retractable = append(p.retractable, sentEvent{m, h})
	}
}

func (y *relay) requestSave(p *player) {
	if y.unsettled > 0 || y.saving() {
		return
	}
	for _, u := range y.members() {
		u.due = true
	}
	p.note("requests a save")
	p.check(p.RequestFederationSave(y.ctx, "relay", peer.Time{}))
}

// save returns once the player has been restored on a new peer. The last to be saved does that for all.
func (y *relay) save(u *runner) {
	u.asked = false
	u.check(errors.Join(u.FederateSaveBegun(), u.FederateSaveComplete()))
	u.evokeUntil(&u.saved)
	if !slices.ContainsFunc(y.members(), func(o *runner) bool { return !o.saved }) {
		y.killAndRestore()
	}
	y.Sim.Wait(func() bool { return !u.saved })
}

func (u *runner) evokeUntil(flag *bool) {
	for tries := 0; !*flag; tries++ {
		u.check(errOf(u.EvokeCallback(u.game.ctx, quietTime)))
		if tries == 100 {
			u.check(fmt.Errorf("the save or restore waits for %v", u.Status().Waits))
		}
	}
}

func (y *relay) killAndRestore() {
	for _, u := range y.runners {
		y.Host(u.Peer).Kill()
	}
	for _, u := range y.runners {
		u.Peer = y.Connect(*u.config)
	}
	members := y.members()
	y.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	for _, u := range members {
		u.check(errOf(u.CreateAndJoin(y.ctx, y.federation, peer.Federate{Name: u.name})))
	}
	members[0].check(members[0].RequestFederationRestore("relay"))
	for _, u := range members {
		u.evokeUntil(&u.asked)
		u.check(u.FederateRestoreComplete())
	}
	for _, u := range members {
		u.evokeUntil(&u.restored)
		u.note("is restored")
		if u.service != nil {
			y.checked["restore in an advance"]++
		}
	}
	y.checked["restore"]++
	y.checkOwners(true)
	for _, u := range members {
		u.due = false
		u.asked = false
		u.saved = false
		u.restored = false
	}
}
