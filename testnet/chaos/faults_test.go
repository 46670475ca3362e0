package chaos_test

import (
	"slices"
	"time"

	"github.com/meshrti/meshrti/testnet/sim"
)

// A profile is the kind of faults that a run has. It decides who may be removed.
type profile string

const (
	// mild has kills, and faults for which no running federate may be removed.
	mild profile = "mild"
	// stops adds pauses of any length. A federate that was never paused may not be removed.
	stops profile = "stops"
	// minority does anything to fewer than half of the voters. The rest may not be removed.
	minority profile = "minority"
	// outages cuts everyone off from everyone, for less than the outage setting. Nobody may be removed.
	outages profile = "outages"
	// harsh does anything to anyone. Only the promises of agreement hold.
	harsh profile = "harsh"
)

// profiles lists each as often as it is to come in ten runs.
var profiles = []profile{mild, mild, stops, stops, minority, outages, harsh, harsh, harsh, harsh}

// A fault does something to one process, or to the network around it.
type fault func(*process)

// injectFault does one of the faults of the run's profile to p.
func (w *world) injectFault(p *process) {
	if p.dead {
		return
	}
	switch w.profile {
	case mild:
		w.injectMildFault(p)
	case stops:
		w.injectOneOf(p, w.injectMildFault, w.stop, w.stop)
	case minority:
		if p.removable && w.coreHasJoined() {
			w.injectOneOf(p, w.kill, w.stop, w.suspend, w.cutOffRemovable, w.move, w.blockAll)
		}
	case outages:
		w.injectOneOf(p, w.switchOff, w.switchOff, w.move, w.occupy)
	case harsh:
		w.injectOneOf(p, w.injectMildFault, w.injectMildFault, w.injectMildFault, w.stop, w.suspend, w.cutOff, w.cutOff,
			w.blockAll, w.blockSome, w.unplug, w.abort, w.heal, w.offerFalseQuorum, w.offerFalseQuorum)
	}
}

func (w *world) injectMildFault(p *process) {
	w.injectOneOf(p, w.kill, w.kill, w.kill, w.kill,
		w.pauseBriefly, w.loseMulticast, w.loseGossip, w.move, w.occupy, w.stopIfResigned)
}

func (w *world) injectOneOf(p *process, faults ...fault) {
	inject := pick(w, faults...)
	inject(p)
}

func (w *world) recordFault(fault string, p *process) {
	w.logf("%s: %v", fault, p.host)
	w.tally[fault]++
}

func (w *world) kill(p *process) {
	if p.dead {
		return
	}
	w.recordFault("kills", p)
	if w.core == 0 && w.endMayLackProof(p) {
		w.makeAllRemovable()
	}

	w.killedAt = w.net.Now()
	p.dead = true
	p.host.Kill()
	w.reach(atTakeover, w.oldest())
	if w.oneIn(2) {
		longest := pick(w, 5*time.Millisecond, time.Second)
		w.startProcess(w.upTo(longest))
	}
}

// endMayLackProof reports whether the others might get no proof if p ended now, and so might lose their quorum.
func (w *world) endMayLackProof(p *process) bool {
	now := w.net.Now()
	// An end that resets connections proves too little to a peer that has been away for its grace. It proves
	// nothing if a note crosses it. A stopped process that has unread notes always ends with a reset.
	mayReset := p.resets || p.removable
	someoneIsAway := now < max(w.quietAt, w.awayUntil)
	// Nobody has a connection to a process that has just moved.
	someoneIsMoving := now < w.movingUntil
	// Not everybody has a connection to one that is being admitted, which matters once the steward is stopped.
	isJoining := p.federate == nil || p.federate.handle == 0
	return mayReset && someoneIsAway || someoneIsMoving || isJoining && w.profile == stops
}

func (w *world) makeAllRemovable() {
	w.newAreRemovable = true
	for _, p := range w.processes {
		p.removable = true
	}
}

// isQuiet reports whether no timed fault is under way. Two in a row could add up to a grace.
func (w *world) isQuiet() bool { return w.net.Now() >= w.quietAt }

// noteDuration records how long the fault that starts now will last.
func (w *world) noteDuration(d time.Duration) {
	w.logf("that lasts %v", d)
	w.quietAt = max(w.quietAt, w.net.Now()+d)
}

// chooseDuration chooses and records how long the fault that starts now will last.
func (w *world) chooseDuration(longest time.Duration) time.Duration {
	d := w.upTo(longest)
	w.noteDuration(d)
	return d
}

// hasRecentKill reports whether the proof of an end may still be on its way.
func (w *world) hasRecentKill() bool { return w.net.Now() <= w.killedAt+grace/8 }

func (w *world) pauseBriefly(p *process) {
	if w.isQuiet() {
		w.recordFault("short pauses", p)
		d := w.chooseDuration(grace / 3)
		p.host.Pause(d)
		w.awayUntil = w.quietAt + grace/4
	}
}

// stop may outlast the outage setting, so that whoever waits for p gives up.
func (w *world) stop(p *process) {
	w.recordFault("stops", p)
	p.removable = true
	// A federate that has just been away cannot prove a stop, and one that has just moved has no connection.
	if w.profile == stops && w.net.Now() < max(w.awayUntil, w.movingUntil) {
		w.makeAllRemovable()
	}
	longest := pick(w, 2*grace, 2*outage)
	d := w.chooseDuration(longest)
	p.host.Pause(d)
}

func (w *world) stopIfResigned(p *process) {
	if p.isKeeper && w.isQuiet() {
		w.recordFault("stops of a resigned peer", p)
		d := w.chooseDuration(2 * grace)
		p.host.Pause(d)
	}
}

// occupy keeps p busy with other work, so that it runs but reads no datagrams.
func (w *world) occupy(p *process) {
	// The proof of an end would be read too late to count, if it is a reset.
	if w.isQuiet() && !w.hasRecentKill() {
		w.recordFault("busy periods", p)
		d := w.chooseDuration(3 * grace)
		p.host.Occupy(d)
		w.awayUntil = w.quietAt + grace/4
	}
}

func (w *world) suspend(p *process) {
	w.recordFault("sleeps", p)
	d := w.chooseDuration(3 * grace)
	p.host.Suspend(d)
}

// move gives p a new address.
func (w *world) move(p *process) {
	// A harmless move needs gossip and a process that runs. The proof of a recent end would go to the old address.
	isHarmless := w.isQuiet() && !w.gossipLost && !w.hasRecentKill()
	if isHarmless || w.profile == harsh {
		w.recordFault("address changes", p)
		w.noteDuration(grace / 4)
		w.movingUntil = w.quietAt
		p.host.Move()
	}
}

func (w *world) loseMulticast(p *process) {
	w.recordFault("losses of multicast", p)
	w.net.BlockMulticast(p.host, true)
}

func (w *world) loseGossip(p *process) {
	if w.isQuiet() {
		w.recordFault("losses of gossip", p)
		w.gossipLost = true
		w.net.BlockGossip(p.host, true)
	}
}

// cutOff cuts p off from the rest, alone or with one other process.
func (w *world) cutOff(p *process) {
	anyone := pick(w, w.processes...)
	other := pick(w, p, anyone)
	w.partition(p, other)
}

func (w *world) cutOffRemovable(p *process) {
	other := pick(w, w.processes...)
	if !other.removable {
		other = p
	}
	w.partition(p, other)
}

func (w *world) partition(p, with *process) {
	w.recordFault("partitions", p)
	w.logf("it is cut off with %v", with.host)
	w.net.Partition([]*sim.Host{p.host, with.host})
	w.after(grace, func() { w.reach(atTakeover, p) })
}

func (w *world) unplug(p *process) {
	w.recordFault("pulled cables", p)
	p.host.Unplug(true)
	d := w.chooseDuration(3 * grace)
	w.after(d, func() { p.host.Unplug(false) })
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
	w.recordFault("aborted connections", p)
	p.host.Abort(other.host)
}

func (w *world) heal(*process) {
	w.logf("the network heals")
	w.net.Heal()
}

func (w *world) blockAll(p *process) {
	w.blockOneWay(p, func() bool { return true })
}

func (w *world) blockSome(p *process) {
	w.blockOneWay(p, func() bool { return !w.oneIn(2) })
}

// blockOneWay blocks either what p sends or what it receives. isChosen is asked once for each other process.
func (w *world) blockOneWay(p *process, isChosen func() bool) {
	inbound := w.oneIn(2)
	for _, other := range w.processes {
		if other == p || !isChosen() {
			continue
		}
		from := p.host
		to := other.host
		if inbound {
			from, to = to, from
		}
		w.logf("%v cannot reach %v", from, to)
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
		return p.federate == nil || !p.federate.isMember() || p.federate.execution != first.execution
	})
}

// switchOff switches the network off for everyone. Its ports then come back one by one, within a quarter of the grace.
func (w *world) switchOff(p *process) {
	if !w.isQuiet() || !w.coreHasJoined() {
		return
	}
	w.recordFault("outages", p)
	length := w.upTo(outage - 2*grace)
	w.noteDuration(length + 2*grace)
	for _, each := range w.processes {
		each.host.Unplug(true)
		extra := w.upTo(grace / 4)
		w.after(length+extra, func() { each.host.Unplug(false) })
	}
}

// offerFalseQuorum keeps p away while the others may remove it. It then kills, stops or cuts off all of them,
// which p must not take for a quorum.
func (w *world) offerFalseQuorum(p *process) {
	w.recordFault("false quorums", p)
	away := grace/2 + w.upTo(3*grace)
	w.noteDuration(away + 3*grace)

	isolate := func() { w.net.Partition([]*sim.Host{p.host}) }
	pause := func() { p.host.Pause(away + grace/8) }
	suspend := func() { p.host.Suspend(away + grace/8) }
	blockThenIsolate := func() {
		other := pick(w, w.processes...)
		w.net.Block(p.host, other.host)
		w.after(away*3/4, isolate)
	}
	keepAway := pick(w, pause, suspend, isolate, blockThenIsolate)
	keepAway()

	cutOff := func(*process) { isolate() }
	stop := func(other *process) {
		w.noteDuration(3 * grace)
		other.host.Pause(3 * grace)
	}
	inject := pick(w, w.kill, w.kill, stop, cutOff)
	w.after(away, func() {
		w.net.Heal()
		for _, other := range w.processes {
			if other != p {
				inject(other)
			}
		}
	})
}
