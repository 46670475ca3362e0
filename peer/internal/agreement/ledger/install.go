package ledger

import (
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// installation is a steward's log that ends with a removal. It takes the place of every member's pending entries.
type installation struct {
	// number counts the installations of this member.
	number uint64
	// cut are the members that it removes.
	cut members.Set
	// holders are the members that have confirmed it.
	holders members.Set
}

// installAndCommit is for a steward that has all final votes, and a quorum.
func (l *Ledger) installAndCommit() {
	c := &l.change
	if c.installation.cut != c.cut {
		l.holdRemoval()
		if l.ended != nil {
			return // The App could not read the reports, so another steward must make the account.
		}
		l.sendInstallation()
	}
	unconfirmed := l.link.Present().Minus(c.installation.holders)
	if unconfirmed.Empty() {
		l.commit(l.lastIndex())
	}
}

// holdRemoval puts the entry that removes the members which are cut off at the end of the log.
func (l *Ledger) holdRemoval() {
	c := &l.change
	reports := [][]byte{l.app.Report(l.list(c.cut))}
	for slot := range l.link.Present().All() {
		reports = append(reports, c.votes[slot].report)
	}
	account := l.app.Merge(reports)

	lost := l.numbersOf(c.cut)
	// A peer whose admission was under way has not voted. It is removed under the number that it will get, and must apply again.
	for i := range l.beingAdmitted() {
		lost = append(lost, l.lastNumber+members.Number(i)+1)
	}

	var payload wire.Buffer
	wire.PutList(&payload, lost)
	payload.Bytes(account)
	l.hold(entry{kind: entryRemove, payload: payload.B})
}

func (l *Ledger) sendInstallation() {
	c := &l.change
	c.installation = installation{number: c.installation.number + 1, cut: c.cut}

	var record wire.Buffer
	record.Uint(c.installation.number)
	wire.PutList(&record, l.numbersOf(c.cut))
	record.Uint(l.position)
	for _, e := range l.pending {
		e.encode(&record)
	}
	l.sendBytes(l.link.Present(), recordInstall, record.B)

	former := l.formerSteward()
	if former != l.Self && former.role != Keeper {
		l.stats.Takeovers++
	}
}

func (l *Ledger) onInstall(from *Member, r *wire.Reader) {
	number := r.Uint()
	cut := wire.List[members.Number](r)
	index := r.Uint()
	var unapplied []entry
	for r.More() {
		e := decodeEntry(r)
		index++
		if index > l.position {
			unapplied = append(unapplied, e)
		}
	}
	// If this member has cut off more since it voted, the steward will install again.
	if r.OK() && l.setOf(cut) == l.change.cut && from == l.Steward() {
		l.replacePending(unapplied)
		l.change.owesInstalled = number
	}
}

func (l *Ledger) confirmInstallation(steward *Member) {
	c := &l.change
	if c.owesInstalled != 0 {
		l.sendNumber(members.Of(steward.Slot), recordInstalled, c.owesInstalled)
		c.owesInstalled = 0
	}
}

func (l *Ledger) onInstalled(from *Member, r *wire.Reader) {
	number := r.Uint()
	latest := &l.change.installation
	if number == latest.number {
		latest.holders = latest.holders.With(from.Slot)
	}
}

func (l *Ledger) applyRemoval(e *entry) {
	r := wire.Read(e.payload)
	numbers := wire.List[members.Number](&r)
	account := r.Bytes()
	if !r.OK() {
		l.cannotRead("entry", byte(e.kind), r.Err())
		return
	}

	lost := l.list(l.setOf(numbers))
	l.stats.ViewChanges++
	if slices.Contains(lost, l.Self) {
		l.End(ErrRemoved)
		return
	}

	// What the App sends on account of one lost member must not wait for another.
	for _, m := range lost {
		l.link.Remove(m.Slot)
	}
	for _, m := range lost {
		l.app.Lost(m, account)
		l.drop(m)
	}
}
