package ledger

import "github.com/meshrti/meshrti/peer/host"

// Observe takes what the host has found out about a member.
func (l *Ledger) Observe(m *Member, e host.Event) {
	if l.ended != nil {
		return
	}
	l.checkForStall(l.host.Now())
	l.onEvent(m, e)
}

// catchUpOn takes what the host reported of a peer before it was known as a member. The peer counts on its having been read.
func (l *Ledger) catchUpOn(m *Member, earlier []host.Event) {
	for _, e := range earlier {
		l.onEvent(m, e)
		if e.Kind == host.Reset {
			// Nothing tells whether this peer was stalled at the time.
			m.notes.doubted = l.stamp()
		}
	}
}

func (l *Ledger) onEvent(m *Member, e host.Event) {
	now := l.host.Now()
	switch e.Kind {
	case host.Found:
		m.silence.isSuspected = false
	case host.Suspected:
		m.silence.isSuspected = true
	case host.Busy:
		m.silence.busyAt = now
	case host.Gone:
		// A member gives notice before it opposes another, and an orderly end comes after every notice.
		if e.InOrder && !m.gaveNotice() {
			l.DeclareDead(m)
		} else {
			l.onGone(m)
		}
	case host.Aborted:
		l.onAbort(m, now)
	case host.Reset:
		l.onReset(m, now)
	case host.Posted:
		l.onPosted(m, e.Note, now)
	case host.Delivered:
		l.onDelivered(m, e.Note, now)
	case host.Read:
		l.onRead(m, e.Note, now)
	}
}
