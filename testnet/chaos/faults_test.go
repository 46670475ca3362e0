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
	climate climate
	// core is how many of the first processes are voters that stay, on machines of their own.
	core int
	// exposed says that processes which start from now on may be removed too.
	exposed, gossipLost bool
	traps               []*trap
	// keenToSave makes saves frequent, so that a trap at a restore has something to wait for.
	keenToSave bool
	// toolsAct has tools do all that federates do, in a run without saves.
	toolsAct bool
	// quietAt is when the last timed fault ends.
	quietAt time.Duration
	// Until awayUntil a process is coming back from a short absence, and until movingUntil one is changing its address.
	awayUntil, movingUntil time.Duration
	killedAt               time.Duration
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
	w.climate = pick(w, climates...)
	w.exposed = w.climate == harsh || w.climate == minority
	if w.climate == minority || w.climate == outages {
		w.core = 3
		w.federation.CarryOnAlone = false
	}
	faults := sim.Faults{
		Loss: pick(w, 0, 0, 0.01, 0.05, 0.2), Duplicate: pick(w, 0, 0.02), Reorder: pick(w, 0, 0.05),
		Delay: pick(w, clearSky.Delay, time.Millisecond), Jitter: pick(w, clearSky.Jitter, time.Millisecond),
	}
	w.net.SetFaults(faults)
	w.tell("%+v, %s, carry on alone %v", faults, w.climate, w.federation.CarryOnAlone)
	for range 1 + w.random.IntN(4) {
		w.traps = append(w.traps, &trap{moment: pick(w, moments...), skip: w.random.IntN(4), datagrams: w.random.IntN(pick(w, 8, 30, 80))})
	}
	for _, t := range w.traps {
		if t.moment == atTakeover || t.moment == atSave || t.moment == atRestore {
			t.skip = 0
		}
		w.keenToSave = w.keenToSave || t.moment == atRestore
	}
	w.toolsAct = !w.keenToSave && w.oneIn(5)
}

func (w *world) reach(m moment, by *process) {
	for _, t := range w.traps {
		if t.moment == m && t.by == nil {
			t.skip--
			if t.skip < 0 {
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
		t.datagrams--
		if t.datagrams == -1 {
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
	w.net.Sleep(w.upTo(pick(w, grace/4, 2*grace, 2*grace, outage+2*grace)))
	w.traps = nil
	if w.oneIn(2) {
		w.outlastFaults()
	}
}

func (w *world) later(act func(), d time.Duration) {
	w.net.Go(func() {
		w.net.Sleep(d)
		act()
	})
}

func (w *world) outlastFaults() {
	for !w.isQuiet() {
		w.net.Sleep(w.quietAt - w.net.Now())
	}
}

// calm stops the faults, and lets those who were removed find out.
func (w *world) calm() {
	w.tell("the faults stop")
	w.net.Heal()
	w.net.SetFaults(clearSky)
	for _, p := range w.processes {
		w.net.BlockMulticast(p.host, false)
		w.net.BlockGossip(p.host, false)
	}
	w.outlastFaults()
	w.net.Heal() // A plot may have gone on.
	w.net.Sleep(time.Second)
}
