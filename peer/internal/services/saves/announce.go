package saves

import (
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
	"github.com/meshrti/meshrti/peer/internal/services/timing"
)

// announce queues the first callback of a round. From its turn on, the federate can call few
// services and gets no other callbacks, so the state that it saves is of one moment.
//
// A round may hold a whole file. So neither this callback nor its last keeps the round once it has ended.
func (p *Part) announce(round *roundState, firstCallback func() delivery.Notice) {
	if !p.hasFile() {
		return
	}
	id := round.id
	round.own.firstCallback = firstCallback
	p.callbacks.NotifyLater(func() delivery.Notice {
		if !p.InProgress(id) {
			return nil
		}
		p.setAnnounced(p.current)
		return p.current.own.firstCallback()
	})
}

func (p *Part) setAnnounced(round *roundState) {
	p.announced = round
	p.queue.Suspend(round != nil)
	p.updatePause()
}

// endRound ends a round, and queues its last callback, if it has one.
func (p *Part) endRound(round *roundState, lastCallback delivery.Notice) {
	if p.scheduled == round {
		p.scheduled = nil
	} else {
		p.current = nil
		p.mustReport = false
		p.config.Services.EndTransfer()
	}
	p.updatePause()

	wasAnnounced := p.announced == round
	hasRestored := round.phase == resuming
	turn := func() delivery.Notice {
		if wasAnnounced {
			p.setAnnounced(nil)
		}
		if hasRestored {
			p.restores++
		}
		return lastCallback
	}
	if p.announced != nil {
		p.queue.Interject(&delivery.Deferred{Turn: turn})
	} else if p.hasFile() {
		p.callbacks.NotifyLater(turn)
	}
	p.endPhaseIfDone(p.scheduled)
}

// updatePause holds logical time back as the rounds need.
func (p *Part) updatePause() {
	if !p.hasFile() {
		return
	}
	isSaving := p.current != nil && !p.current.isRestore
	pause := timing.Pause{Frozen: p.announced != nil || isSaving}
	if p.scheduled != nil {
		pause.Timed = true
		pause.At = p.scheduled.at
	}
	p.config.Timing.SetPause(pause)
}

// announcedSave returns the save that the federate knows of, or nil. It fails if the federate knows of a restore.
func (p *Part) announcedSave() (*roundState, error) {
	if p.announced != nil && p.announced.isRestore {
		return nil, p.announced.refusal()
	}
	return p.announced, nil
}

// announcedRestore returns the restore that the federate knows of, or nil. It fails if the federate knows of a save.
func (p *Part) announcedRestore() (*roundState, error) {
	if p.announced != nil && !p.announced.isRestore {
		return nil, p.announced.refusal()
	}
	return p.announced, nil
}
