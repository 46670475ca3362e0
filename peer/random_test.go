package peer_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet"
)

// A random game is a federation of players that make random moves on a simulated network. Each player tells the
// reference, a model of a central RTI in reference_test.go, of every call and callback, and the reference refuses
// any callback that the standard does not allow. The basic moves are in randommoves_test.go. To them,
// randomrelay_test.go adds transfers and restores, and randompolicy_test.go adds real-time policies.

var (
	randomSeeds = flag.Uint64("federations", 0, "how many seeds each test of random federations runs, if not its own few")
	firstSeed   = flag.Uint64("first-federation", 0, "the first of those seeds")
)

// eachSeed runs body on networks that range from clean to very lossy. It reports whether all its seeds ran and passed.
func eachSeed(t *testing.T, usual uint64, body func(*rig, *rand.Rand)) bool {
	t.Helper()
	count := usual
	ran := uint64(0)
	if *randomSeeds > 0 {
		count = *randomSeeds
	}
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			ran++
			playSeed(t, seed, body)
		})
	}
	return ran >= usual && !t.Failed()
}

func playSeed(t *testing.T, seed uint64, body func(*rig, *rand.Rand)) {
	t.Helper()
	harsh := testnet.Faults{
		Loss:      0.15,
		Duplicate: 0.05,
		Reorder:   0.2,
		Delay:     100 * time.Microsecond,
		Jitter:    500 * time.Microsecond,
	}
	networks := []testnet.Faults{lan, lossy, harsh}
	simulate(t, seed, networks[seed%3], func(r *rig) { body(r, rand.New(rand.NewPCG(seed, 0))) })
}

// randomMove is something that a player may do between advances. To mix in another group of
// services, add to the moves, tweaks and observers of a randomGame, as addTransfers does.
type randomMove struct {
	weight int
	play   func(*player)
}

var randomTimeMoves = []randomMove{
	{30, (*player).advance},
	{30, (*player).sendEvent},
	{4, (*player).sendNoise},
	{6, (*player).retract},
	{3, (*player).sendTooEarly},
	{4, (*player).moveRegion},
	{4, (*player).fence},
	{3, (*player).modifyLookahead},
	{3, (*player).switchRegulation},
	{3, (*player).switchConstraint},
	{1, (*player).switchAsynchronous},
	{4, (*player).idle},
	{1, (*player).rejoin},
}

// randomGame is one random federation.
type randomGame struct {
	*rig
	*rand.Rand
	reference
	federation peer.Federation
	moves      []randomMove
	tweaks     []func(*player, *peer.Config)
	// observers hear of each stage that a player reaches.
	observers []func(*player, playerStage)
	// services and lookaheads are those that this game draws from.
	services   []*refService
	lookaheads []int64
	byHandle   map[peer.RetractionHandle]int
	trace      []string
	names      int
}

// player is a federate that makes random moves, and tells the reference of each call and callback.
type player struct {
	*peer.Peer
	*refFederate
	game            *randomGame
	listening, from peer.RegionHandle
	object          peer.ObjectInstanceHandle
	// retractable is what it has sent in this spell of regulation.
	retractable []sentEvent
}

// playerStage is a point in a player's life of which the game's observers hear.
type playerStage int

const (
	stageJoining playerStage = iota
	stageJoined
	stageSubscribed
	stageEvoked
	stageResigning
	stageResigned
	stageOutOfMoves
	stageFinished
)

func (p *player) reach(stage playerStage) {
	for _, observer := range p.game.observers {
		observer(p, stage)
	}
}

type sentEvent struct {
	*refMessage
	handle peer.RetractionHandle
}

// In this run a greeting reaches a newcomer after its sender has stopped regulating and started again.
func TestAGreetingFromAnEarlierSpellOfRegulationIsIgnored(t *testing.T) {
	playSeed(t, 2258, func(r *rig, random *rand.Rand) { newRandomGame(r, random, map[string]int{}).run() })
}

func TestRandomFederationsAgreeWithTheReference(t *testing.T) {
	checked := map[string]int{}
	complete := eachSeed(t, 150, func(r *rig, random *rand.Rand) { newRandomGame(r, random, checked).run() })
	if complete {
		expectTried(t, checked,
			"TAR", "TARA", "NMR", "NMRA", "FQR", "enabling regulation", "enabling constraint",
			"timestamp order", "receive order", "request retraction", "send after word of a subscription")
	}
}

// expectTried requires that the games have put each kind of event to the test.
func expectTried(t *testing.T, checked map[string]int, kinds ...string) {
	t.Helper()
	t.Log(checked)
	for _, kind := range kinds {
		if checked[kind] == 0 {
			t.Errorf("no federation tried %s", kind)
		}
	}
}

// newRandomGame picks a time type, ways to advance and lookaheads. The game counts what it has checked in checked.
func newRandomGame(r *rig, random *rand.Rand, checked map[string]int) *randomGame {
	g := &randomGame{rig: r, Rand: random, federation: world, moves: randomTimeMoves, byHandle: map[peer.RetractionHandle]int{}}
	g.checked = checked
	g.federation.TimeType = pickOne(random, peer.Float64Time, peer.Integer64Time)
	all := []*refService{refTAR, refTARA, refNMR, refNMRA, refFQR}
	g.services = pickOne(random, all, all, []*refService{refNMR, refNMRA})
	g.lookaheads = pickOne(random, []int64{0}, []int64{0, 0, 1, 2, 5}, []int64{1, 2, 3, 8})
	return g
}

// pickOne returns one of the values at random.
func pickOne[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// run plays the game. Some players join late, and some resign before the end.
func (g *randomGame) run() {
	count := 2 + g.IntN(7)
	order := g.Perm(8)
	ready := 0
	finished := 0
	g.Together(count, func(i int) {
		late := i >= 2 && g.IntN(4) == 0
		p := g.connect(fmt.Sprint("f", order[i]))
		if !late {
			p.join()
		}
		ready++
		g.Sim.Wait(func() bool { return ready == count })
		if late {
			g.Sleep(time.Duration(g.IntN(3000)) * time.Microsecond)
			p.join()
		}
		for range 30 + g.IntN(50) {
			p.move()
		}
		p.reach(stageOutOfMoves)
		stays := g.IntN(4) > 0
		if stays {
			p.advanceToTheEnd()
		} else {
			p.resign()
		}

		finished++
		g.Sim.Wait(func() bool { return finished == count })
		if stays {
			p.check(errOf(p.EvokeMultipleCallbacks(g.ctx, 2*time.Second, time.Hour)))
			p.check(p.finish())
			p.reach(stageFinished)
		}
	})
}

// time converts ticks to a logical time. A tick is a quarter on the float scale, so that sums are exact.
func (g *randomGame) time(ticks int64) peer.Time {
	if g.federation.TimeType == peer.Integer64Time {
		return peer.Int(ticks)
	}
	return peer.Float(float64(ticks) / 4)
}

// ticks is the inverse of randomGame.time.
func (p *player) ticks(t peer.Time) int64 {
	ticks := t.Int()
	if t.Type() == peer.Float64Time {
		ticks = int64(t.Float() * 4)
	}
	if p.game.time(ticks) != t {
		p.check(fmt.Errorf("the time %v is none that a federate named", t))
	}
	return ticks
}

// record adds a line to the trace, whose end is printed if the game fails.
func (p *player) record(words ...any) {
	p.game.trace = append(p.game.trace, fmt.Sprintln(append([]any{p.game.Sim.Now(), p.name}, words...)...))
}

// check ends the game at an error, and prints what led to it.
func (p *player) check(err error) {
	if err == nil {
		return
	}
	g := p.game
	g.t.Helper()
	latest := g.trace[max(0, len(g.trace)-80):]
	g.t.Fatalf("%s: %v\nin %s, after:\n%s", p.name, err, g.federation.TimeType, strings.Join(latest, ""))
}

// connect starts a player whose callbacks report to the reference.
func (g *randomGame) connect(name string) *player {
	p := &player{game: g, refFederate: &refFederate{name: name}}
	receive := func(value peer.View, m peer.Message) {
		id := must(strconv.Atoi(value.String()))
		p.record("gets", id, "for", p.ticks(m.Time), m.ReceivedOrder)
		p.check(g.deliver(p.refFederate, id, m.ReceivedOrder == peer.TimeStamp))
		c := p.find(id)
		wrongOrder := (m.SentOrder == peer.TimeStamp) != c.inOrder
		wrongHandle := c.inOrder && g.byHandle[m.Retraction] != id
		if p.ticks(m.Time) != c.time || wrongOrder || wrongHandle {
			p.check(fmt.Errorf("%v came as %+v", c, m))
		}
	}

	timed := func(what string, tell func(*refFederate, int64) error) func(peer.Time) {
		return func(t peer.Time) {
			p.record(what, p.ticks(t))
			p.check(tell(p.refFederate, p.ticks(t)))
		}
	}

	config := peer.Config{Callbacks: peer.Callbacks{
		ReceiveInteraction:     func(m peer.Interaction) { receive(m.Tag, m.Message) },
		ReflectAttributeValues: func(m peer.Reflection) { receive(m.Tag, m.Message) },
		RequestRetraction:      func(h peer.RetractionHandle) { p.check(g.recall(p.refFederate, g.byHandle[h])) },
		TimeAdvanceGrant:       timed("is granted", g.grant),
		TimeRegulationEnabled:  timed("regulates at", g.regulated),
		TimeConstrainedEnabled: timed("is constrained at", g.constrainedAt),
	}}

	for _, tweak := range g.tweaks {
		tweak(p, &config)
	}
	p.Peer = g.Connect(config)
	return p
}

// await runs callbacks until done. A federation that takes a simulated minute for that has stalled.
func (p *player) await(done func() bool) {
	ctx, cancel := p.game.WithTimeout(p.game.ctx, time.Minute)
	defer cancel()
	for !done() {
		p.check(errOf(p.EvokeCallback(ctx, time.Hour)))
		p.reach(stageEvoked)
	}
}

// move makes one of the game's moves, picked by their weights.
func (p *player) move() {
	total := 0
	for _, m := range p.game.moves {
		total += m.weight
	}
	pick := p.game.IntN(total)
	for _, m := range p.game.moves {
		pick -= m.weight
		if pick < 0 {
			m.play(p)
			return
		}
	}
}
