package core

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/host"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
)

const (
	// holderRetry is the pause before asking again while a peer of this host holds the name.
	holderRetry = 100 * time.Millisecond
	// A lookup that takes slowLookup says why in the log.
	slowLookup = 2 * time.Second
)

// lookup is a search that takes "nobody has it" for an answer only if the operating system agrees.
// A peer of this host that is stopped answers no search, but it still holds its executions' names.
type lookup struct {
	*directory.Search
	purpose directory.Purpose
	name    string
	// holder is the peer of this host that holds the name, if one was seen.
	holder netip.AddrPort
	warnAt time.Duration
}

// search finds one execution, or lists all.
func (c *Core) search(ctx context.Context, purpose directory.Purpose, name string) (*directory.Search, error) {
	l := c.beginLookup(purpose, name)
	defer c.endLookup(l)
	err := c.complete(ctx, l)
	return l.Search, err
}

// beginLookup must be followed by endLookup. A claim stands until then.
func (c *Core) beginLookup(purpose directory.Purpose, name string) *lookup {
	l := &lookup{Search: c.directory.Start(purpose, name), purpose: purpose, name: name, warnAt: c.host.Now() + slowLookup}
	c.lookups = append(c.lookups, l)
	return l
}

func (c *Core) endLookup(l *lookup) {
	c.directory.End(l.Search)
	c.lookups = slices.DeleteFunc(c.lookups, func(other *lookup) bool { return other == l })
	if l.purpose == directory.Claim {
		c.releaseName(l.name)
	}
}

// complete waits for the answer of a lookup. If a claim finds nothing, this peer holds the name.
func (c *Core) complete(ctx context.Context, l *lookup) error {
	for {
		if err := c.awaitSearch(ctx, l); err != nil {
			return err
		}
		if l.purpose == directory.List || len(l.Found) > 0 || c.byName(l.name) != nil {
			return nil
		}
		// Of two peers that hold the name and then look for another holder, at least one sees the other.
		if l.purpose == directory.Claim {
			if err := c.host.HoldName(l.name); err != nil {
				return fmt.Errorf("%w: cannot reserve %q on this host: %w", hla.ErrConnectionFailed, l.name, err)
			}
		}
		holder, found := c.host.OtherHolder(l.name)
		if !found {
			return nil
		}
		if !holder.IsValid() {
			c.releaseName(l.name)
			return fmt.Errorf("%w: cannot see whether another peer of this host keeps %q; the process may be out of files", hla.ErrConnectionFailed, l.name)
		}
		l.holder = holder
		c.releaseName(l.name)
		// The pause varies, so that two claimants do not keep seeing each other.
		pause := holderRetry/2 + time.Duration(c.host.Random()%uint64(holderRetry))
		if err := c.await(ctx, c.host.Now()+pause, never); !errors.Is(err, errDeadline) {
			return err
		}
		c.directory.End(l.Search)
		l.Search = c.directory.Start(l.purpose, l.name)
	}
}

func (c *Core) awaitSearch(ctx context.Context, l *lookup) error {
	for {
		if c.host.Now() >= l.warnAt {
			l.warnAt = c.host.Now() + slowLookup
			if waits := c.waitsOf(l); len(waits) > 0 {
				l.warnAt = host.Forever
				c.config.Log.Warn("cannot tell yet whether a federation exists", "federation", l.name, "waiting_for", describe(waits))
			}
		}
		err := c.await(ctx, l.warnAt, func() bool { return l.Done })
		if !errors.Is(err, errDeadline) {
			return err
		}
	}
}

// releaseName lets go of a name, unless an execution still has it.
func (c *Core) releaseName(name string) {
	isListed := slices.ContainsFunc(c.executions, func(x *Execution) bool { return x.Name == name && !x.closed })
	if !isListed && c.idle.named(name) == nil {
		c.host.ReleaseName(name)
	}
}
