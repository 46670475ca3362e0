package core

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/network/contacts"
)

const announceEvery = time.Second

// heldExecutions is a Core as its directory sees it.
type heldExecutions struct{ core *Core }

func (h heldExecutions) Held(first string) iter.Seq[directory.Listing] { return h.core.held(first) }

func (h heldExecutions) Announced(ours directory.Listing, theirs directory.Announcement, from *contacts.Contact) {
	h.core.onAnnouncement(ours, theirs, from)
}

// held yields the running executions in the order of their names, starting at first.
func (c *Core) held(first string) iter.Seq[directory.Listing] {
	return func(yield func(directory.Listing) bool) {
		var active []directory.Listing
		for _, x := range c.executions {
			if x.Ledger.Running() && x.Name >= first {
				active = append(active, x.listing())
			}
		}
		slices.SortFunc(active, func(a, b directory.Listing) int { return cmp.Compare(a.Name, b.Name) })
		for idle := range c.idle.from(first) {
			for ; len(active) > 0 && active[0].Name < idle.Name; active = active[1:] {
				if !yield(active[0]) {
					return
				}
			}
			if !yield(idle.listing()) {
				return
			}
		}
		slices.Values(active)(yield)
	}
}

// announce has a steward tell outsiders of its execution, in case they hold another of that name. Idle executions take turns.
func (c *Core) announce() {
	if c.now < c.announceDue {
		return
	}
	c.announceDue = c.now + announceEvery
	c.activate(c.idle.nextToAnnounce())
	for _, x := range c.executions {
		// An execution that may be about to end must make no other give way.
		if !x.Ledger.Running() || x.Ledger.Steward() != x.Ledger.Self || !x.Ledger.InTouch() {
			continue
		}
		for _, contact := range c.book.All() {
			if contact.Live && x.senders[contact] == nil {
				c.book.Challenge(contact)
				c.directory.Announce(contact, x.announcement())
			}
		}
	}
}

func (x *Execution) announcement() directory.Announcement {
	return directory.Announcement{Listing: x.listing(), Joins: x.Federation.Joins}
}

// onAnnouncement deals with a steward that takes this peer for an outsider, though it holds an execution of that name.
func (c *Core) onAnnouncement(held directory.Listing, theirs directory.Announcement, from *contacts.Contact) {
	x := c.byID(held.ID)
	ours := x.announcement()
	switch {
	case ours.ID == theirs.ID:
		// This peer may have been removed while it was away, and the steward may be one that it has never met.
		c.sayNumber(from, kindInquire, x, x.Ledger.Self.Number)
	case ours.Joins > 1 && theirs.Joins > 1:
		c.reportClash(x, from)
	case yields(ours, theirs) && x.Ledger.Steward() == x.Ledger.Self && (x.yielding == nil || x.yielding.Done):
		x.yielding = x.Federation.Yield(from.Addr)
	}
}

// yields reports which of two executions gives way, if one never had a second federate. Since
// the counts only grow, and a yield is void after a join, the two never both do.
func yields(ours, theirs directory.Announcement) bool {
	return cmp.Or(cmp.Compare(ours.Joins, theirs.Joins), cmp.Compare(ours.ID, theirs.ID)) < 0
}

func (c *Core) reportClash(x *Execution, at *contacts.Contact) {
	if slices.Contains(x.clashes, at.Addr) {
		return
	}
	x.clashes = append(x.clashes, at.Addr)
	cause := fmt.Errorf("%w: another %q runs at %v, and the two stay apart", hla.ErrFederationExecutionAlreadyExists, x.Name, at.Addr)
	c.config.Log.Error("two executions have one name", "cause", cause)
	x.Callbacks.Notify(func(callbacks *hla.Callbacks) {
		if callbacks.ReportFederationNameClash != nil {
			callbacks.ReportFederationNameClash(cause)
		}
	})
}
