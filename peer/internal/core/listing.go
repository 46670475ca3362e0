package core

import (
	"fmt"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/contacts"
	"github.com/meshrti/meshrti/peer/internal/directory"
)

const announceEvery = time.Second

func (c *Core) held() (listings []directory.Listing) {
	for _, x := range c.executions {
		if x.Ledger.Running() {
			listings = append(listings, x.listing())
		}
	}
	return listings
}

// announce has a steward tell outsiders of its execution, in case they hold another of that name.
func (c *Core) announce() {
	if c.now < c.announceDue {
		return
	}
	c.announceDue = c.now + announceEvery
	for _, x := range c.executions {
		if !x.Ledger.Running() || x.Ledger.Steward() != x.Ledger.Self {
			continue
		}
		for _, contact := range c.book.All() {
			if contact.Live && x.senders[contact] == nil {
				c.directory.Announce(contact, x.listing())
			}
		}
	}
}

func (c *Core) clash(ours, _ directory.Listing, at *contacts.Contact) {
	x := c.byID(ours.ID)
	if slices.Contains(x.clashes, at.Addr) {
		return
	}
	x.clashes = append(x.clashes, at.Addr)
	cause := fmt.Errorf("%w: another %q runs at %v, and the two stay apart", hla.ErrFederationExecutionAlreadyExists, x.Name, at.Addr)
	c.config.Log.Error("two executions have one name", "cause", cause)
	x.Notify(func(callbacks *hla.Callbacks) {
		if callbacks.ReportFederationNameClash != nil {
			callbacks.ReportFederationNameClash(cause)
		}
	})
}
