package waiting

import (
	"time"

	"github.com/meshrti/meshrti/peer/host"
)

// firstBackoff is how long a listener lets the second batch of a stream grow. It doubles for each further one, up to a tick.
const firstBackoff = 40 * time.Microsecond

// flushMode says what becomes of the next send. The package comment gives the transitions.
type flushMode uint8

const (
	flushAtOnce flushMode = iota
	flushInBatches
)

// flushing decides when batches leave.
//
// The sender of a batch may go on to wait where the peer cannot see it, such as on a channel that a callback feeds.
// So if there is a listener, it flushes for the sender: the first batch at once, and later ones after a growing backoff.
type flushing struct {
	mode flushMode
	// batchedSends counts the sends that were batched behind a listener since one last parked.
	batchedSends int
	// backoff is how long the listener parks before it flushes. While it is zero, the listener has no timer for that.
	backoff time.Duration
}

// NoteSend says that a call has left a batch open, and reports whether the caller must flush it now.
func (l *Loop) NoteSend() (mustFlush bool) {
	f := &l.flushing
	switch {
	case f.mode == flushAtOnce:
		f.mode = flushInBatches
		return true
	case l.listener != nil:
		f.batchedSends++
		if f.batchedSends == 1 && f.backoff == 0 {
			l.listener.Wake()
		}
	case l.background.state == tickingSlowly:
		l.background.wake()
	}
	return false
}

// KeepBatching has the next send batched. A send that has waited for room is part of a stream, although it follows a wait.
func (l *Loop) KeepBatching() { l.flushing.mode = flushInBatches }

// armFlushTimer returns when a listener that is about to park must wake to flush.
func (l *Loop) armFlushTimer() time.Duration {
	f := &l.flushing
	if f.batchedSends == 0 {
		f.backoff = 0
		return host.Forever
	}
	f.batchedSends = 0
	f.backoff = min(max(2*f.backoff, firstBackoff), tick)
	return l.host.Now() + f.backoff
}
