package chaos_test

import (
	"slices"
	"time"

	"github.com/meshrti/meshrti/testnet/sim"
)

// A moment is the start of an exchange that a fault can be aimed at.
type moment string

const (
	atJoin       moment = "join"
	atTakeover   moment = "takeover"
	atRegulation moment = "regulation"
	atResign     moment = "resignation"
	atTransfer   moment = "transfer"
	atSave       moment = "save"
	atRestore    moment = "restore"
	atMove       moment = "region move"
	atStep       moment = "step"
)

var moments = []moment{atJoin, atTakeover, atRegulation, atResign, atTransfer, atSave, atRestore, atMove, atStep}

// weather is the faults of one run.
type weather struct {
	// harsh allows the faults for which a running peer may be removed.
	harsh bool
	traps []*trap
	// keenToSave makes saves frequent, so that a trap at a restore has something to wait for.
	keenToSave bool
	// quietAt is when the last pause ends.
	quietAt time.Duration
}

// trap strikes some datagrams after a moment.
type trap struct {
	moment    moment
	skip      int      // moments to let pass
	by        *process // set once the moment has come
	datagrams int
}

var clearSky = sim.Faults{Delay: 50 * time.Microsecond, Jitter: 30 * time.Microsecond}

func (w *world) forecast() {
	w.harsh = !w.oneIn(3)
	faults := sim.Faults{
		Loss: pick(w, 0, 0, 0.01, 0.05, 0.2), Duplicate: pick(w, 0, 0.02), Reorder: pick(w, 0, 0.05),
		Delay: pick(w, clearSky.Delay, time.Millisecond), Jitter: pick(w, clearSky.Jitter, time.Millisecond),
	}
	w.net.SetFaults(faults)
	w.tell("%+v, harsh %v, carry on alone %v", faults, w.harsh, w.federation.CarryOnAlone)
	for range 1 + w.random.IntN(4) {
		w.traps = append(w.traps, &trap{moment: pick(w, moments...), skip: w.random.IntN(4), datagrams: w.random.IntN(pick(w, 8, 30, 80))})
	}
	for _, t := range w.traps {
		if t.moment == atTakeover || t.moment == atSave || t.moment == atRestore {
			t.skip = 0
		}
		w.keenToSave = w.keenToSave || t.moment == atRestore
	}
}

func (w *world) reach(m moment, by *process) {
	for _, t := range w.traps {
		if t.moment == m && t.by == nil {
			if t.skip--; t.skip < 0 {
				t.by = by
			}
		}
	}
}

func (w *world) onDatagram(d sim.Datagram) {
	for _, t := range w.traps {
		if t.by == nil {
			continue
		}
		if t.datagrams--; t.datagrams == -1 {
			w.tally["faults at "+string(t.moment)]++
			sender := w.processes[slices.IndexFunc(w.processes, func(p *process) bool { return p.host == d.From })]
			w.strike(pick(w, t.by, sender, w.oldest()))
		}
	}
}

// oldest returns the process that is most likely the steward.
func (w *world) oldest() *process {
	var oldest *federate
	for _, f := range w.federates {
		if f.member() && (oldest == nil || f.handle < oldest.handle) {
			oldest = f
		}
	}
	if oldest == nil {
		return w.processes[0]
	}
	return oldest.process
}

func (w *world) storm() {
	for range 1 + w.random.IntN(3) {
		w.net.Sleep(300*time.Millisecond + w.upTo(1200*time.Millisecond))
		w.strike(pick(w, w.oldest(), pick(w, w.processes...)))
	}
	w.net.Sleep(w.upTo(pick(w, grace/4, 2*grace)))
}

func (w *world) strike(p *process) {
	kinds := 7
	if w.harsh {
		kinds = 13
	}
	switch kind := w.random.IntN(kinds); {
	case p.dead:
	case kind < 4:
		w.kill(p)
	case kind == 4:
		w.pause(p, w.upTo(grace/3))
	case kind == 5:
		w.tell("%v loses multicast", p.host)
		w.net.BlockMulticast(p.host, true)
	case kind == 6:
		w.tell("%v loses gossip", p.host)
		w.net.BlockGossip(p.host, true)
	case kind == 7:
		w.pause(p, w.upTo(3*grace))
	case kind < 10:
		side := []*sim.Host{p.host, pick(w, p, pick(w, w.processes...)).host}
		w.tell("%v are cut off", side)
		w.net.Partition(side)
		w.tally["partitions"]++
		w.later(func() { w.reach(atTakeover, p) }, grace)
	case kind == 12:
		w.tell("the network heals")
		w.net.Heal()
	default:
		w.blockOneWay(p, kind == 10)
	}
}

func (w *world) later(act func(), d time.Duration) {
	w.net.Go(func() {
		w.net.Sleep(d)
		act()
	})
}

func (w *world) kill(p *process) {
	w.tell("%v is killed", p.host)
	w.tally["kills"]++
	p.dead = true
	p.host.Kill()
	w.reach(atTakeover, w.oldest())
	if w.oneIn(2) {
		w.start(w.upTo(pick(w, 5*time.Millisecond, time.Second)))
	}
}

func (w *world) pause(p *process, d time.Duration) {
	if !w.harsh && w.net.Now() < w.quietAt {
		return // two in a row could add up to the grace
	}
	w.tell("%v is paused for %v", p.host, d)
	w.tally["pauses"]++
	w.quietAt = max(w.quietAt, w.net.Now()+d)
	p.host.Pause(d)
}

func (w *world) blockOneWay(p *process, deaf bool) {
	all := w.oneIn(2)
	for _, other := range w.processes {
		if from, to := p.host, other.host; other != p && (all || w.oneIn(2)) {
			if deaf {
				from, to = to, from
			}
			w.tell("%v cannot reach %v", from, to)
			w.net.Block(from, to)
			w.tally["one-way blocks"]++
		}
	}
}

// calm stops the faults, and lets those who were removed find out.
func (w *world) calm() {
	w.tell("the faults stop")
	w.traps = nil
	w.net.Heal()
	w.net.SetFaults(clearSky)
	for _, p := range w.processes {
		w.net.BlockMulticast(p.host, false)
		w.net.BlockGossip(p.host, false)
	}
	w.net.Sleep(max(w.quietAt-w.net.Now(), 0) + time.Second)
	w.traps = nil
}
