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

// transferGame adds ownership and saves to a random game. The players pass the Fuel of a few Vehicles, the batons,
// around, and its owners update it. Now and then the federation is saved, every peer is killed, and new ones restore it.
// The reference is told of the updates alone, so neither a transfer nor a restore may change what is delivered.
type transferGame struct {
	*randomGame
	dir     string
	players []*transferPlayer
	// owners follows the calls and callbacks.
	owners map[peer.ObjectInstanceHandle]*player
	// unnotified holds the owners whose notification was waiting in a save, and so took effect there.
	unnotified map[peer.ObjectInstanceHandle]*player
	// inTransition counts the players that are joining, resigning or out of moves. A save needs none to be.
	inTransition int
	started      bool
}

// transferPlayer is what a transferGame knows of a player.
type transferPlayer struct {
	*player
	config *peer.Config
	joined bool
	batons []peer.ObjectInstanceHandle
	// due lasts from the request for a save to the end of the restore. The rest are the steps between.
	due, asked, saved, restored bool
}

func TestRandomFederationsWithTransfersAndRestoresAgreeWithTheReference(t *testing.T) {
	checked := map[string]int{}
	complete := eachSeed(t, 24, func(r *rig, random *rand.Rand) {
		g := newRandomGame(r, random, checked)
		g.addTransfers()
		g.run()
	})
	if complete {
		expectTried(t, checked, "transfer", "baton update", "restore", "restore in an advance", "timestamp order")
	}
}

func (g *randomGame) addTransfers() {
	transfers := &transferGame{
		randomGame: g,
		dir:        g.t.TempDir(),
		owners:     map[peer.ObjectInstanceHandle]*player{},
		unnotified: map[peer.ObjectInstanceHandle]*player{},
	}
	g.moves = append(slices.Clone(g.moves), randomMove{40, transfers.trade}, randomMove{2, transfers.requestSave})
	g.tweaks = append(g.tweaks, transfers.listen)
	g.observers = append(g.observers, transfers.follow)
}

func (g *transferGame) stateOf(p *player) *transferPlayer {
	return g.players[slices.IndexFunc(g.players, func(u *transferPlayer) bool { return u.player == p })]
}

func (g *transferGame) members() []*transferPlayer {
	return slices.DeleteFunc(slices.Clone(g.players), func(u *transferPlayer) bool { return !u.joined })
}

func (g *transferGame) saving() bool {
	return slices.ContainsFunc(g.players, func(u *transferPlayer) bool { return u.due })
}

func (g *transferGame) listen(p *player, config *peer.Config) {
	u := &transferPlayer{player: p}
	c := &config.Callbacks
	c.DiscoverObjectInstance = func(d peer.Discovery) {
		if d.Class == vehicle {
			u.batons = append(u.batons, d.Object)
		}
	}

	c.RequestAttributeOwnershipRelease = func(o peer.ObjectInstanceHandle, _ []peer.AttributeHandle, _ []byte) {
		if g.owners[o] == p && g.IntN(2) == 0 {
			g.updateAndRelease(p, o)
		}
	}
	c.AttributeOwnershipAcquisitionNotification = func(o peer.ObjectInstanceHandle, _ []peer.AttributeHandle, _ []byte) {
		p.record("acquires", o)
		if g.holder(o) != nil && g.unnotified[o] != p {
			p.check(fmt.Errorf("it is given %d, which %s owns", o, g.holder(o).name))
		}
		g.owners[o] = p
		g.unnotified[o] = nil
		g.checked["transfer"]++
		g.checkOwners(afterTransfer)
	}

	c.InitiateFederateSave = func(string, peer.Time) { u.asked = true }
	c.FederationSaved = func() { u.saved = true }
	c.InitiateFederateRestore = func(string, string, peer.FederateHandle) { u.asked = true }
	c.FederationRestored = func() { u.restored = true }
	c.FederationNotSaved = func(_ peer.SaveFailure, cause error) { p.check(cause) }
	c.RequestFederationRestoreFailed = func(_ string, cause error) { p.check(cause) }
	c.FederationNotRestored = func(_ peer.RestoreFailure, cause error) { p.check(cause) }
	config.Settings.SaveDir = g.dir
	u.config = config
	g.players = append(g.players, u)
}

// holder returns the player whose peer owns a baton, whether or not the player has been notified.
func (g *transferGame) holder(o peer.ObjectInstanceHandle) *player {
	return cmp.Or(g.owners[o], g.unnotified[o])
}

// These say when checkOwners is called.
const (
	afterTransfer = false
	afterRestore  = true
)

// checkOwners requires that each peer claims just what its player was given and has kept.
func (g *transferGame) checkOwners(restored bool) {
	for _, u := range g.members() {
		for _, o := range u.batons {
			owns, err := u.IsAttributeOwnedByFederate(o, fuel)
			if errors.Is(err, peer.ErrSaveInProgress) {
				continue
			}
			u.check(err)
			if owns && restored && g.holder(o) == nil {
				g.unnotified[o] = u.player
			}
			if owns != (g.holder(o) == u.player) {
				u.check(fmt.Errorf("its peer says %v of owning %d", owns, o))
			}
		}
	}
}

// follow keeps joins and resignations apart from saves, and answers a save that a player has been told of.
func (g *transferGame) follow(p *player, stage playerStage) {
	u := g.stateOf(p)
	switch stage {
	case stageJoining:
		g.Sim.Wait(func() bool { return !g.saving() })
		g.inTransition++
	case stageJoined:
		g.enter(u)
		g.inTransition--
	case stageEvoked:
		if u.asked {
			g.save(u)
		}
	case stageResigning, stageOutOfMoves:
		g.inTransition++
		p.await(func() bool { return !u.due })
		if stage == stageResigning {
			g.leave(u)
		}
	case stageResigned:
		g.inTransition--
	default:
	}
}

func (g *transferGame) enter(u *transferPlayer) {
	u.check(u.PublishObjectClassAttributes(vehicle, justFuel))
	u.check(u.SubscribeObjectClassAttributes(vehicle, justFuel))
	u.joined = true
	if g.started {
		return
	}
	g.started = true
	for range 3 {
		o := must(u.RegisterObjectInstance(g.ctx, vehicle, ""))
		u.batons = append(u.batons, o)
		g.owners[o] = u.player
		// With nobody to delete it, a baton outlives every player.
		u.check(u.UnconditionalAttributeOwnershipDivestiture(g.ctx, o, justPrivilege, nil))
	}
}

func (g *transferGame) leave(u *transferPlayer) {
	for _, o := range u.batons {
		if g.holder(o) == u.player {
			g.owners[o] = nil
			g.unnotified[o] = nil
		}
	}
	u.joined = false
	u.batons = nil
}

func (g *transferGame) trade(p *player) {
	batons := g.stateOf(p).batons
	if len(batons) == 0 {
		return
	}
	o := pickOne(g.Rand, batons...)
	roll := g.IntN(6)
	switch {
	case g.unnotified[o] == p:
		p.await(func() bool { return g.unnotified[o] != p })
	case g.owners[o] != p:
		p.record("asks for", o)
		p.check(p.AttributeOwnershipAcquisition(o, justFuel, nil))
	case roll == 0:
		p.record("divests", o)
		delete(g.owners, o)
		p.check(p.UnconditionalAttributeOwnershipDivestiture(g.ctx, o, justFuel, nil))
	case roll == 1:
		g.updateAndRelease(p, o)
	default:
		g.updateFuel(p, o)
	}
}

// updateAndRelease updates a baton and hands it on, if it is wanted, so that the update is in flight during the transfer.
func (g *transferGame) updateAndRelease(p *player, o peer.ObjectInstanceHandle) {
	g.updateFuel(p, o)
	divested, err := p.AttributeOwnershipDivestitureIfWanted(o, justFuel, nil)
	p.check(err)
	if len(divested) > 0 {
		p.record("hands on", o)
		delete(g.owners, o)
	}
}

func (g *transferGame) updateFuel(p *player, o peer.ObjectInstanceHandle) {
	m := &refMessage{}
	h := p.emit(m, func(options ...peer.SendOption) (peer.RetractionHandle, error) {
		return p.UpdateAttributeValues(g.ctx, o, []peer.AttributeValue{{Handle: fuel}}, options...)
	})
	g.checked["baton update"]++
	if m.inOrder {
		p.retractable = append(p.retractable, sentEvent{m, h})
	}
}

func (g *transferGame) requestSave(p *player) {
	if g.inTransition > 0 || g.saving() {
		return
	}
	for _, u := range g.members() {
		u.due = true
	}
	p.record("requests a save")
	p.check(p.RequestFederationSave(g.ctx, "relay", peer.Time{}))
}

// save returns once the player has been restored on a new peer. The last to be saved does that for all.
func (g *transferGame) save(u *transferPlayer) {
	u.asked = false
	u.check(u.FederateSaveBegun())
	u.check(u.FederateSaveComplete())
	u.evokeUntil(&u.saved)
	if !slices.ContainsFunc(g.members(), func(o *transferPlayer) bool { return !o.saved }) {
		g.killAndRestore()
	}
	g.Sim.Wait(func() bool { return !u.saved })
}

func (u *transferPlayer) evokeUntil(flag *bool) {
	for tries := 0; !*flag; tries++ {
		u.check(errOf(u.EvokeCallback(u.game.ctx, quietTime)))
		if tries == 100 {
			u.check(fmt.Errorf("the save or restore waits for %v", u.Status().Waits))
		}
	}
}

func (g *transferGame) killAndRestore() {
	for _, u := range g.players {
		g.Host(u.Peer).Kill()
	}
	for _, u := range g.players {
		u.Peer = g.Connect(*u.config)
	}
	members := g.members()
	g.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	for _, u := range members {
		u.check(errOf(u.CreateAndJoin(g.ctx, g.federation, peer.Federate{Name: u.name})))
	}
	members[0].check(members[0].RequestFederationRestore("relay"))
	for _, u := range members {
		u.evokeUntil(&u.asked)
		u.check(u.FederateRestoreComplete())
	}
	for _, u := range members {
		u.evokeUntil(&u.restored)
		u.record("is restored")
		if u.service != nil {
			g.checked["restore in an advance"]++
		}
	}

	g.checked["restore"]++
	g.checkOwners(afterRestore)
	for _, u := range members {
		u.due = false
		u.asked = false
		u.saved = false
		u.restored = false
	}
}
