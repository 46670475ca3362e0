package saves

import (
	"sync/atomic"
	"time"
)

// pollEvery is how often the peer looks whether its files are done.
const pollEvery = 2 * time.Millisecond

// job is file work, which runs on a task of its own, outside the lock.
type job struct {
	done atomic.Bool
	err  error
	then func(error)
}

// startJob runs work outside the lock. It passes the result to then under the lock, if this peer is still the same federate.
func (p *Part) startJob(work func() error, then func(error)) {
	j := &job{then: then}
	p.jobs = append(p.jobs, j)
	p.config.Host.Go(func() {
		j.err = work()
		j.done.Store(true)
	})
	p.scheduler.SetAlarm(p.scheduler.Now() + pollEvery)
}

// startPhaseJob runs this federate's file work for a phase, and reports on the phase afterwards.
func (p *Part) startPhaseJob(round *roundState, work func() error) {
	p.startJob(work, func(err error) {
		switch {
		case p.current != round:
			// The round has failed meanwhile.
		case err != nil:
			p.proposeFailure(round, unable, err)
		case round.phase == checking:
			p.reportUnsaved(round)
			p.report(round)
		default:
			p.report(round)
		}
	})
}

func (p *Part) pollJobs(now time.Duration) {
	var finished, running []*job
	for _, j := range p.jobs {
		if j.done.Load() {
			finished = append(finished, j)
		} else {
			running = append(running, j)
		}
	}
	p.jobs = running

	for _, j := range finished {
		j.then(j.err)
	}
	if len(p.jobs) > 0 {
		p.scheduler.SetAlarm(now + pollEvery)
	}
}
