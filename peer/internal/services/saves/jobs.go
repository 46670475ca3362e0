package saves

import (
	"slices"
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

// start runs work, and afterwards then under the lock, if this peer is still the same federate.
func (p *Part) start(work func() error, then func(error)) {
	j := &job{then: then}
	p.jobs = append(p.jobs, j)
	p.config.Host.Go(func() {
		j.err = work()
		j.done.Store(true)
	})
	p.scheduler.SetAlarm(p.scheduler.Now() + pollEvery)
}

// work is start for this federate's share of a phase.
func (p *Part) work(o *round, share func() error) {
	p.start(share, func(err error) {
		switch {
		case p.current != o:
		case err != nil:
			p.giveUp(o, unable, err)
		case o.phase == checking:
			p.reportUnsaved(o)
			p.report(o)
		default:
			p.report(o)
		}
	})
}

func (p *Part) pollJobs(now time.Duration) {
	p.jobs = slices.DeleteFunc(p.jobs, func(j *job) bool {
		done := j.done.Load()
		if done {
			j.then(j.err)
		}
		return done
	})
	if len(p.jobs) > 0 {
		p.scheduler.SetAlarm(now + pollEvery)
	}
}
