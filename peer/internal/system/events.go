package system

import (
	"sync"
	"sync/atomic"

	"github.com/meshrti/meshrti/gossip"
	"github.com/meshrti/meshrti/peer/host"
)

var eventKinds = map[gossip.Kind]host.EventKind{
	gossip.Found: host.Found, gossip.Settled: host.Settled, gossip.Suspected: host.Suspected, gossip.Gone: host.Gone,
	gossip.Blind: host.Blind, gossip.Moved: host.Moved,
}

// eventQueue carries events from gossip's goroutines to the peer.
type eventQueue struct {
	// waiting spares the common, empty case the lock.
	waiting atomic.Bool
	mu      sync.Mutex
	events  []host.Event
}

func (q *eventQueue) put(event host.Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.events = append(q.events, event)
	q.waiting.Store(true)
}

func (q *eventQueue) take() (event host.Event, ok bool) {
	if !q.waiting.Load() {
		return event, false
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if ok = len(q.events) > 0; ok {
		event, q.events = q.events[0], q.events[1:]
	}
	q.waiting.Store(len(q.events) > 0)
	return event, ok
}

func (q *eventQueue) clear() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.events = nil
	q.waiting.Store(false)
}
