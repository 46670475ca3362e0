package ledger

import "github.com/meshrti/meshrti/peer/internal/base/wire"

// AdvanceTo applies the entries up to a position that some member has reached.
func (l *Ledger) AdvanceTo(position uint64) {
	ranksMayHaveChanged := false
	for l.position < position && len(l.pending) > 0 && l.Running() {
		e := takeFirst(&l.pending)
		l.apply(&e)
		if e.kind != entryPlain {
			ranksMayHaveChanged = true
		}
	}
	if ranksMayHaveChanged && l.ended == nil {
		l.watchNeighbours()
	}
}

// takeFirst removes the first entry of a queue, and lets go of its payload there.
func takeFirst(queue *[]entry) entry {
	first := (*queue)[0]
	(*queue)[0] = entry{}
	*queue = (*queue)[1:]
	return first
}

func (l *Ledger) apply(e *entry) {
	steward := l.Steward()
	wasChangingView := l.isChangingView()
	if e.kind != entryPlain {
		// What was written for the old membership must carry the old position.
		l.link.Flush()
	}
	l.position++
	l.link.SetPosition(l.position)
	l.stats.Entries++

	switch e.kind {
	case entryAdmit:
		admitted := l.applyAdmission(e)
		// During a view change the removal that follows takes the admitted peers out again.
		if steward == l.Self && !wasChangingView {
			l.welcome(admitted)
		}
	case entryRemove:
		l.applyRemoval(e)
	case entryPlain, entryVoter, entryTool, entryRetire, entryLeave:
		l.applyRequest(e)
	default:
		l.cannotRead("entry", byte(e.kind), wire.ErrUnknownKind)
	}

	if l.ended != nil || e.kind == entryPlain {
		return
	}
	if wasChangingView || l.Steward() != steward {
		// The next steward has none of the requests, so they are sent again. It ignores those that were applied.
		l.requestsSent = 0
		l.steward.forgetProgress()
		if l.Steward() != l.Self {
			l.steward.dropRequests()
		}
	}
}

// applyRequest applies an entry that a member proposed.
func (l *Ledger) applyRequest(e *entry) {
	origin := l.ByNumber(e.origin)
	if origin == nil {
		return
	}
	origin.lastRequest = e.request
	var own *Request
	if origin == l.Self && len(l.requests) > 0 {
		own = l.takeOldestRequest()
	}

	var err error
	switch {
	case e.kind != entryLeave:
		err = l.app.Apply(origin, e.payload)
	case origin == l.Self:
		l.End(ErrLeft)
	default:
		l.drop(origin)
	}
	if own != nil {
		own.finish(err)
	}
}
