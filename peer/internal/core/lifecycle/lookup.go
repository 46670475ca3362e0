package lifecycle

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
	"github.com/meshrti/meshrti/peer/internal/core/waiting"
)

const (
	// holderRetry is the mean pause before asking again while another peer of this host holds the name.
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
	// holder is the other peer of this host that holds the name, if one was seen.
	holder netip.AddrPort
	warnAt time.Duration
}

// search finds one execution, or lists all.
func (ms *Memberships) search(ctx context.Context, purpose directory.Purpose, name string) (*directory.Search, error) {
	l := ms.beginLookup(purpose, name)
	defer ms.endLookup(l)
	err := ms.completeLookup(ctx, l)
	return l.Search, err
}

// beginLookup must be followed by endLookup. A claim stands until then.
func (ms *Memberships) beginLookup(purpose directory.Purpose, name string) *lookup {
	search := ms.directory.Start(purpose, name)
	l := &lookup{Search: search, purpose: purpose, name: name, warnAt: ms.host.Now() + slowLookup}
	ms.lookups = append(ms.lookups, l)

	// The search has timers, of which a listener that is parked already does not know.
	ms.loop.NoteCall()
	return l
}

func (ms *Memberships) endLookup(l *lookup) {
	ms.directory.End(l.Search)
	ms.lookups = slices.DeleteFunc(ms.lookups, func(other *lookup) bool { return other == l })
	if l.purpose == directory.Claim {
		ms.releaseName(l.name)
	}
}

// completeLookup waits for the answer of a lookup. If a claim finds nothing, this peer then holds the name.
func (ms *Memberships) completeLookup(ctx context.Context, l *lookup) error {
	for {
		if err := ms.awaitSearch(ctx, l); err != nil {
			return err
		}
		if l.purpose == directory.List || len(l.Found()) > 0 || ms.byName(l.name) != nil {
			return nil
		}
		isFree, err := ms.checkWithHost(l)
		if err != nil || isFree {
			return err
		}

		// The pause varies, so that two claimants do not keep seeing each other.
		jitter := time.Duration(ms.host.Random() % uint64(holderRetry))
		if err := ms.loop.Sleep(ctx, holderRetry/2+jitter); err != nil {
			return err
		}
		ms.directory.End(l.Search)
		l.Search = ms.directory.Start(l.purpose, l.name)
	}
}

// checkWithHost reports whether no other peer of this host holds the name.
func (ms *Memberships) checkWithHost(l *lookup) (isFree bool, err error) {
	// Of two peers that hold the name and then look for another holder, at least one sees the other.
	if l.purpose == directory.Claim {
		if err := ms.host.HoldName(l.name); err != nil {
			return false, fmt.Errorf("%w: cannot reserve %q on this host: %w", hla.ErrConnectionFailed, l.name, err)
		}
	}
	holder, found := ms.host.OtherHolder(l.name)
	if !found {
		return true, nil
	}

	ms.releaseName(l.name)
	if !holder.IsValid() {
		return false, fmt.Errorf("%w: cannot see whether another peer of this host keeps %q; the process may be out of files",
			hla.ErrConnectionFailed, l.name)
	}
	l.holder = holder
	return false, nil
}

func (ms *Memberships) awaitSearch(ctx context.Context, l *lookup) error {
	for {
		if ms.host.Now() >= l.warnAt {
			ms.warnOfSlowLookup(l)
		}
		err := ms.loop.Await(ctx, l.warnAt, func() bool { return l.Done() })
		if !errors.Is(err, waiting.ErrDeadline) {
			return err
		}
	}
}

// warnOfSlowLookup warns once, as soon as there is someone to name.
func (ms *Memberships) warnOfSlowLookup(l *lookup) {
	waits := ms.lookupWaits(l)
	if len(waits) == 0 {
		l.warnAt = ms.host.Now() + slowLookup
		return
	}
	l.warnAt = host.Forever
	ms.shared.Log.Warn("cannot tell yet whether a federation exists", "federation", l.name, "waiting_for", describe(waits))
}

// releaseName lets go of a name, unless a membership still has it.
func (ms *Memberships) releaseName(name string) {
	if !ms.index.hasName(name) {
		ms.host.ReleaseName(name)
	}
}
