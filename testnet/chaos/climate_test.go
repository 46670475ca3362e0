package chaos_test

import (
	"slices"
	"time"

	"github.com/meshrti/meshrti/testnet/sim"
)

// A climate is the kind of faults that a run has. It decides who may be removed.
type climate string

const (
	// mild has kills, and faults for which no running federate may be removed.
	mild climate = "mild"
	// stops adds pauses of any length. A federate that was never paused may not be removed.
	stops climate = "stops"
	// minority does anything to fewer than half of the voters. The rest may not be removed.
	minority climate = "minority"
	// outages cuts everyone off from everyone, for less than the outage setting. Nobody may be removed.
	outages climate = "outages"
	// harsh does anything to anyone. Only the promises of agreement hold.
	harsh climate = "harsh"
)

var climates = []climate{mild, mild, stops, stops, minority, outages, harsh, harsh, harsh, harsh}

// strike brings one fault upon p, if the climate allows that.
func (w *world) strike(p *process) {
	if p.dead {
		return
	}
	switch w.climate {
	case mild:
		w.strikeMildly(p)
	case stops:
		pick(w, w.strikeMildly, w.stop, w.stop)(p)
	case minority:
		if p.exposed && w.coreHasJoined() {
			pick(w, w.kill, w.stop, w.suspend, w.cutOffExposed, w.move, w.blockAll)(p)
		}
	case outages:
		pick(w, w.blackOut, w.blackOut, w.move, w.occupy)(p)
	case harsh:
		pick(w, w.strikeMildly, w.strikeMildly, w.strikeMildly, w.stop, w.suspend, w.cutOff, w.cutOff,
			w.blockAll, w.blockSome, w.unplug, w.abort, w.heal, w.plot, w.plot)(p)
	}
}

func (w *world) strikeMildly(p *process) {
	pick(w, w.kill, w.kill, w.kill, w.kill, w.hiccup, w.loseMulticast, w.loseGossip, w.move, w.occupy, w.stopIfResigned)(p)
}

func (w *world) note(fault string, p *process) {
	w.tell("%s: %v", fault, p.host)
	w.tally[fault]++
}

func (w *world) kill(p *process) {
	if p.dead {
		return
	}
	w.note("kills", p)
	// An end that resets connections proves too little to one that has been away for its grace. Nor does
	// it prove anything if a knock crosses it, and a stopped process that has unread knocks ends that way.
	// Nobody has a connection to one that has just moved.
	// Nor has everybody a connection to one that is being admitted, which matters once the steward is stopped.
	now := w.net.Now()
	unproved := now < max(w.quietAt, w.awayUntil) && (p.resets || p.exposed) || now < w.movingUntil
	joining := p.federate == nil || p.federate.handle == 0
	if w.core == 0 && (unproved || joining && w.climate == stops) {
		w.exposeAll()
	}
	w.killedAt = now
	p.dead = true
	p.host.Kill()
	w.reach(atTakeover, w.oldest())
	if w.oneIn(2) {
		w.start(w.upTo(pick(w, 5*time.Millisecond, time.Second)))
	}
}

func (w *world) exposeAll() {
	w.exposed = true
	for _, p := range w.processes {
		p.exposed = true
	}
}

// isQuiet reports whether no timed fault is under way. Two in a row could add up to a grace.
func (w *world) isQuiet() bool { return w.net.Now() >= w.quietAt }

func (w *world) lasts(d time.Duration) time.Duration {
	w.tell("that lasts %v", d)
	w.quietAt = max(w.quietAt, w.net.Now()+d)
	return d
}

func (w *world) hiccup(p *process) {
	if w.isQuiet() {
		w.note("short pauses", p)
		p.host.Pause(w.lasts(w.upTo(grace / 3)))
		w.awayUntil = w.quietAt + grace/4
	}
}

// stop may outlast the outage setting, so that whoever waits for p gives up.
func (w *world) stop(p *process) {
	w.note("stops", p)
	p.exposed = true
	// A federate that has just been away has no lease to knock on, and one that has just moved has no connection.
	if w.climate == stops && w.net.Now() < max(w.awayUntil, w.movingUntil) {
		w.exposeAll()
	}
	p.host.Pause(w.lasts(w.upTo(pick(w, 2*grace, 2*outage))))
}

func (w *world) stopIfResigned(p *process) {
	if p.resting && w.isQuiet() {
		w.note("stops of a resigned peer", p)
		p.host.Pause(w.lasts(w.upTo(2 * grace)))
	}
}

func (w *world) occupy(p *process) {
	// The proof of an end would be read too late to count, if it is a reset.
	if w.isQuiet() && w.net.Now() > w.killedAt+grace/8 {
		w.note("busy spells", p)
		p.host.Occupy(w.lasts(w.upTo(3 * grace)))
		w.awayUntil = w.quietAt + grace/4
	}
}

func (w *world) suspend(p *process) {
	w.note("sleeps", p)
	p.host.Suspend(w.lasts(w.upTo(3 * grace)))
}

// move needs gossip, and a process that runs. The proof of an end that is still on its way would go to the old address.
func (w *world) move(p *process) {
	if w.climate == harsh || w.isQuiet() && !w.gossipLost && w.net.Now() > w.killedAt+grace/8 {
		w.note("address changes", p)
		w.lasts(grace / 4)
		w.movingUntil = w.quietAt
		p.host.Move()
	}
}

func (w *world) loseMulticast(p *process) {
	w.note("losses of multicast", p)
	w.net.BlockMulticast(p.host, true)
}

func (w *world) loseGossip(p *process) {
	if w.isQuiet() {
		w.note("losses of gossip", p)
		w.gossipLost = true
		w.net.BlockGossip(p.host, true)
	}
}

func (w *world) cutOff(p *process) {
	w.partition(p, pick(w, p, pick(w, w.processes...)))
}

func (w *world) cutOffExposed(p *process) {
	other := pick(w, w.processes...)
	if !other.exposed {
		other = p
	}
	w.partition(p, other)
}

func (w *world) partition(p, with *process) {
	w.note("partitions", p)
	w.tell("it is cut off with %v", with.host)
	w.net.Partition([]*sim.Host{p.host, with.host})
	w.later(func() { w.reach(atTakeover, p) }, grace)
}

func (w *world) unplug(p *process) {
	w.note("pulled cables", p)
	p.host.Unplug(true)
	w.later(func() { p.host.Unplug(false) }, w.lasts(w.upTo(3*grace)))
}

// abort has the host of p give up its connections to another, at times just as it is cut off.
func (w *world) abort(p *process) {
	other := pick(w, w.processes...)
	if other.dead || other.machine == p.machine {
		return
	}
	if w.oneIn(2) {
		w.cutOff(p)
	}
	w.note("aborted connections", p)
	p.host.Abort(other.host)
}

func (w *world) heal(*process) {
	w.tell("the network heals")
	w.net.Heal()
}

func (w *world) blockAll(p *process)  { w.blockOneWay(p, true) }
func (w *world) blockSome(p *process) { w.blockOneWay(p, false) }

func (w *world) blockOneWay(p *process, all bool) {
	deaf := w.oneIn(2)
	for _, other := range w.processes {
		if other == p || !all && w.oneIn(2) {
			continue
		}
		from := p.host
		to := other.host
		if deaf {
			from, to = to, from
		}
		w.tell("%v cannot reach %v", from, to)
		w.net.Block(from, to)
		w.tally["one-way blocks"]++
	}
}

// coreHasJoined reports whether the first processes, which are voters and never resign, are all in one execution.
func (w *world) coreHasJoined() bool {
	if len(w.processes) < w.core {
		return false
	}
	first := w.processes[0].federate
	return !slices.ContainsFunc(w.processes[:w.core], func(p *process) bool {
		return p.federate == nil || !p.federate.member() || p.federate.execution != first.execution
	})
}

// blackOut switches the network off for everyone. Its ports then come back one by one, within a quarter of the grace.
func (w *world) blackOut(p *process) {
	if !w.isQuiet() || !w.coreHasJoined() {
		return
	}
	w.note("outages", p)
	length := w.upTo(outage - 2*grace)
	w.lasts(length + 2*grace)
	for _, each := range w.processes {
		each.host.Unplug(true)
		w.later(func() { each.host.Unplug(false) }, length+w.upTo(grace/4))
	}
}

// plot keeps p away while the others may remove it, and then does something to all of them that p could take for a quorum.
func (w *world) plot(p *process) {
	w.note("plots", p)
	away := grace/2 + w.upTo(3*grace)
	w.lasts(away + 3*grace)
	switch w.random.IntN(4) {
	case 0:
		p.host.Pause(away + grace/8)
	case 1:
		p.host.Suspend(away + grace/8)
	case 2:
		w.net.Partition([]*sim.Host{p.host})
	case 3:
		w.net.Block(p.host, pick(w, w.processes...).host)
		w.later(func() { w.net.Partition([]*sim.Host{p.host}) }, away*3/4)
	}
	cutOff := func(*process) { w.net.Partition([]*sim.Host{p.host}) }
	stop := func(other *process) { other.host.Pause(w.lasts(3 * grace)) }
	fate := pick(w, w.kill, w.kill, stop, cutOff)
	w.later(func() {
		w.net.Heal()
		for _, other := range w.processes {
			if other != p {
				fate(other)
			}
		}
	}, away)
}
