package service

import (
	"context"
	"slices"
	"sync"
	"time"
)

// answers remembers when a service last answered, so that a call does not time out while it only
// waits its turn. Calls queue for an HTTP connection, and within a server that has few threads.
type answers struct {
	mu sync.Mutex
	// recent is sorted by both fields, because an answer is dropped once an older call has been answered after it.
	recent []answer
}

// answer says when a call began, and when its answer came.
type answer struct{ began, came time.Time }

// note records the answer to a call, and forgets those that are too old to put off a timeout.
func (a *answers) note(began time.Time, timeout time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	a.recent = append(a.before(began), answer{began: began, came: now})
	for now.Sub(a.recent[0].came) > timeout {
		a.recent = a.recent[1:]
	}
}

// before returns the answers to the calls that began before a moment.
func (a *answers) before(moment time.Time) []answer {
	byStart := func(x answer, moment time.Time) int { return x.began.Compare(moment) }
	count, _ := slices.BinarySearchFunc(a.recent, moment, byStart)
	return a.recent[:count]
}

// remaining returns how much longer a call may wait, for the sake of those that were ahead of it.
func (a *answers) remaining(began time.Time, timeout time.Duration) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	// Calls that begin at nearly the same time may reach the queue in any order.
	ahead := a.before(began.Add(timeout / 10))
	if len(ahead) == 0 {
		return 0
	}
	return timeout - time.Since(ahead[len(ahead)-1].came)
}

// limit returns a context that ends once the timeout has passed with no answer to a call ahead.
func (a *answers) limit(ctx context.Context, began time.Time, timeout time.Duration) (context.Context, context.CancelFunc) {
	limited, cancel := context.WithCancel(ctx)
	timer := time.AfterFunc(timeout, func() {
		defer cancel()
		for limited.Err() == nil {
			remaining := a.remaining(began, timeout)
			if remaining <= 0 {
				return
			}
			select {
			case <-time.After(remaining):
			case <-limited.Done():
			}
		}
	})
	return limited, func() {
		timer.Stop()
		cancel()
	}
}
