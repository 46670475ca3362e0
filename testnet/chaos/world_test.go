// Package chaos_test runs whole federations on the simulated network, under faults that one
// seed fixes, while a checker that sees only the public API holds them to docs/failure.md.
package chaos_test

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/testnet/sim"
)

const (
	// grace is the shortest that a process declares.
	grace  = 2 * time.Second
	outage = 5 * grace
	// patience is how long progress may take once the faults have stopped.
	patience = 60 * time.Second
)

// tally counts what runs exercised.
type tally map[string]uint64

// world is one run.
type world struct {
	net    *sim.Network
	random *rand.Rand
	story  func(line string) // nil unless the run is told
	tally  tally
	digest uint32
	broken error

	federation peer.Federation
	processes  []*process
	federates  []*federate // one for each attempt to join
	losses     map[uint64][]loss
	// joins counts, for each execution, the voters that joined it.
	joins map[uint64]int
	archive

	weather
	// horizon is the time that all advance to at the end, or 0 before that.
	horizon int64
}

// run plays one seed, and returns the first broken promise.
func run(seed uint64, saveDir string, counts tally, story func(string)) (digest uint32, err error) {
	w := &world{
		net: sim.New(seed, sim.Faults{}), random: rand.New(rand.NewPCG(seed, 1)),
		story: story, tally: counts, losses: map[uint64][]loss{}, joins: map[uint64]int{}, archive: newArchive(saveDir),
	}
	w.federation = peer.Federation{Name: "chaos", Modules: modules, TimeType: peer.Integer64Time, CarryOnAlone: w.oneIn(10)}
	w.net.Trace(func(d sim.Datagram) {
		w.digest = crc32.Update(w.digest, crc32.IEEETable, d.Bytes[len(d.Bytes)-16:])
		w.onDatagram(d)
	})
	err = w.net.Run(time.Hour, w.play)
	if w.broken != nil {
		err = errors.Join(w.broken, err)
	}
	return w.digest, err
}

func (w *world) play() {
	w.forecast()
	w.start(0)
	others := max(1+w.random.IntN(4), w.core)
	if w.climate != minority && w.oneIn(40) {
		others = 9 // Beyond eight members, not everyone watches everyone.
		w.tally["large federations"]++
	}
	for range others {
		w.start(w.upTo(600 * time.Millisecond))
	}
	w.storm()
	w.calm()

	for _, f := range w.federates {
		f.steps = 0
	}
	w.await("every process joins and steps", func(f *federate) bool {
		return f.steps >= 2 && !f.left && !f.wantsRestore && !f.suspended() && !f.mustYield() && !f.listsTheDead()
	})
	w.tell("the end begins")
	for _, f := range w.federates {
		w.horizon = max(w.horizon, f.requested+1, f.lastStamp+1)
	}
	w.await("every federate finishes", func(f *federate) bool { return f.finished })
	if w.broken == nil {
		w.checkSurvivors()
	}
	for _, p := range w.processes {
		c := p.Status().Counters
		w.tally["takeovers"] += c.Takeovers
		w.tally["repairs"] += c.Repairs
		w.tally["updates kept out by regions"] += c.Filtered
		w.tally["grants"] += c.Grants
		w.tally["datagrams"] += c.DatagramsSent
		if c.Malformed+c.Unreadable > 0 {
			w.fail("%v counted %d malformed and %d unreadable datagrams", p.host, c.Malformed, c.Unreadable)
		}
	}
}

// await holds the promise of progress.
func (w *world) await(what string, reached func(*federate) bool) {
	behind := func(p *process) bool { return !p.dead && (p.federate == nil || !reached(p.federate)) }
	for deadline := w.net.Now() + patience; w.broken == nil && slices.ContainsFunc(w.processes, behind); w.net.Sleep(50 * time.Millisecond) {
		if w.net.Now() < deadline {
			continue
		}
		report := ""
		for _, p := range w.processes {
			if !p.dead {
				report += fmt.Sprintf("\n\t%v is %s, waiting for %v", p.federate, p.federate.doing, p.Status().Waits)
			}
		}
		w.fail("no progress until %s:%s", what, report)
	}
}

func (w *world) fail(format string, arguments ...any) {
	if w.broken == nil {
		w.broken = fmt.Errorf("at %v: %s", w.net.Now(), fmt.Sprintf(format, arguments...))
		w.tell("BROKEN")
	}
}

func (w *world) tell(format string, arguments ...any) {
	if w.story != nil {
		w.story(fmt.Sprintf("%12v %s", w.net.Now(), fmt.Sprintf(format, arguments...)))
	}
}

func (w *world) oneIn(n int) bool { return w.random.IntN(n) == 0 }

func (w *world) upTo(d time.Duration) time.Duration { return time.Duration(w.random.Int64N(int64(d))) }

func pick[T any](w *world, choices ...T) T { return choices[w.random.IntN(len(choices))] }
