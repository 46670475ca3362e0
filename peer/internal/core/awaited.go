package core

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
)

// addMembershipWaits adds the peers that hold up a lookup, an admission or a ledger. They need not be federates.
func (c *Core) addMembershipWaits(waits []hla.Wait) []hla.Wait {
	var more []hla.Wait
	for _, l := range c.lookups {
		more = append(more, c.waitsOf(l)...)
	}
	for _, a := range c.admissions {
		more = append(more, a.waits()...)
	}
	for _, x := range c.executions {
		more = append(more, x.awaited()...)
	}
	for _, w := range more {
		if !slices.Contains(waits, w) {
			waits = append(waits, w)
		}
	}
	return waits
}

func (c *Core) waitsOf(l *lookup) (waits []hla.Wait) {
	if reason := c.directory.Blind(); reason != "" {
		waits = append(waits, hla.Wait{Kind: hla.WaitNetwork, Name: reason})
	}
	if l.holder.IsValid() {
		name := fmt.Sprintf("the peer of this host with gossip port %d, which keeps the federation and may be stopped", l.holder.Port())
		waits = append(waits, hla.Wait{Kind: hla.WaitAnswer, Name: name})
	}
	for _, contact := range l.Awaited() {
		waits = append(waits, hla.Wait{Kind: hla.WaitAnswer, Name: peerAt(contact.Addr)})
	}
	return waits
}

func (a *admission) waits() (waits []hla.Wait) {
	if a.asked == nil || a.execution != nil {
		return nil
	}
	names := a.awaited
	if len(names) == 0 {
		names = []string{cmp.Or(a.steward, peerAt(a.asked.Addr))}
	}
	for _, name := range names {
		waits = append(waits, hla.Wait{Kind: hla.WaitAnswer, Name: name})
	}
	return waits
}

func (x *Execution) awaited() (waits []hla.Wait) {
	if x.Ledger.Ended != nil {
		return nil
	}
	for _, m := range x.Ledger.Awaited() {
		waits = append(waits, x.waitFor(m))
	}
	return waits
}

func (x *Execution) waitFor(m *ledger.Member) hla.Wait {
	if f := x.Roster.At(m.Slot); f != nil {
		return f.Wait(hla.WaitAnswer, "")
	}
	return hla.Wait{Kind: hla.WaitAnswer, Name: peerAt(m.Addr)}
}

func peerAt(addr netip.AddrPort) string { return "the peer at " + addr.String() }

func describe(waits []hla.Wait) string {
	texts := make([]string, len(waits))
	for i, w := range waits {
		texts[i] = w.String()
	}
	return strings.Join(texts, ", ")
}
