package federation

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/agreement/directory"
	"github.com/meshrti/meshrti/peer/internal/agreement/ledger"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// Namesakes deals with other executions that have this one's name, as happens when two networks are connected.
// If one of two has never had a second federate, it gives way. Otherwise both go on, and their federates are told of the clash.
type Namesakes struct {
	federation *Part
	callbacks  *bus.Callbacks
	// clashes are the addresses of the stewards whose executions go on beside this one.
	clashes []netip.AddrPort
	// yielding is the latest request that this execution give way.
	yielding *ledger.Request
}

// NewNamesakes adds the part to an execution.
func NewNamesakes(registry *bus.Registry, callbacks *bus.Callbacks, federation *Part) *Namesakes {
	n := &Namesakes{federation: federation, callbacks: callbacks}
	registry.Add(bus.Hooks{Status: func(s *hla.Status) { s.Clashes = slices.Clone(n.clashes) }})
	return n
}

// Meet acts on the announcement of another execution, whose steward is at addr. Only a steward proposes to give way.
func (n *Namesakes) Meet(ours, theirs directory.Announcement, addr netip.AddrPort, isSteward bool) {
	if ours.Joins > 1 && theirs.Joins > 1 {
		n.reportClash(ours.Name, addr)
		return
	}

	isYielding := n.yielding != nil && !n.yielding.Done()
	if isSteward && !isYielding && givesWay(ours, theirs) {
		n.yielding = n.federation.Yield(addr)
	}
}

// givesWay picks the execution with fewer joins, or else the one with the lower ID.
// Since the counts only grow, and a yield is void after a join, the two never both give way.
func givesWay(ours, theirs directory.Announcement) bool {
	return cmp.Or(cmp.Compare(ours.Joins, theirs.Joins), cmp.Compare(ours.ID, theirs.ID)) < 0
}

func (n *Namesakes) reportClash(name string, addr netip.AddrPort) {
	if slices.Contains(n.clashes, addr) {
		return
	}
	n.clashes = append(n.clashes, addr)

	cause := fmt.Errorf("%w: another %q runs at %v, and the two stay apart", hla.ErrFederationExecutionAlreadyExists, name, addr)
	n.federation.logger.Error("two executions have one name", "cause", cause)
	n.callbacks.Notify(func(callbacks *hla.Callbacks) {
		if callbacks.ReportFederationNameClash != nil {
			callbacks.ReportFederationNameClash(cause)
		}
	})
}
