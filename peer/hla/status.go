package hla

import (
	"fmt"
	"net/netip"
	"strings"
	"time"
)

// Status is a snapshot of one peer and of its view of the execution that it has joined.
type Status struct {
	Federation string         `json:"federation"`
	Execution  uint64         `json:"execution,string"`
	Self       FederateHandle `json:"self"`
	// FeatureLevel says which features of the wire the execution may use. A build that does not know the level cannot join.
	FeatureLevel int `json:"feature_level"`

	Time        Time `json:"time"`
	Requested   Time `json:"requested"`
	Lookahead   Time `json:"lookahead"`
	GALT        Time `json:"galt"`
	Regulating  bool `json:"regulating"`
	Constrained bool `json:"constrained"`

	Federates []FederateStatus `json:"federates"`
	// Waits lists whom this federate is waiting for, and why.
	Waits []Wait `json:"waits"`
	// Clashes lists the addresses at which another execution of this name was seen.
	Clashes  []netip.AddrPort `json:"clashes"`
	Counters Counters         `json:"counters"`
}

// FederateStatus is one federate, as this peer sees it.
type FederateStatus struct {
	Handle  FederateHandle `json:"handle"`
	Name    string         `json:"name"`
	Type    string         `json:"type"`
	Addr    netip.AddrPort `json:"addr"`
	Steward bool           `json:"steward"`
	// NewestFeatureLevel is the newest feature level that its build knows. The execution's level cannot rise above it.
	NewestFeatureLevel int `json:"newest_feature_level"`
	// Bound is the earliest time that it may still send for. It is set only for a regulator that was heard.
	Bound Time `json:"bound"`
	// Multicast says whether this peer's multicast reaches it.
	Multicast     bool          `json:"multicast"`
	RoundTrip     time.Duration `json:"round_trip_ns"`
	BytesSent     uint64        `json:"bytes_sent"`
	BytesReceived uint64        `json:"bytes_received"`
}

// WaitKind is what a federate can be waited for.
type WaitKind string

// The kinds of Wait.
const (
	WaitTime            WaitKind = "time"
	WaitSynchronization WaitKind = "synchronization point"
	WaitSave            WaitKind = "save"
	WaitRestore         WaitKind = "restore"
	WaitQueue           WaitKind = "full queue"
	WaitAnswer          WaitKind = "answer"
	// WaitSubscription is for a change to a federate's subscriptions, of which word has come first. Sends wait for it.
	WaitSubscription WaitKind = "subscription"
	// WaitCallbacks is for this federate itself, which has callbacks to run before the one that ends the wait.
	WaitCallbacks WaitKind = "callbacks"
	// WaitNetwork is for no federate. The peer cannot look for others, and the wait's Name says why.
	WaitNetwork WaitKind = "network"
)

// Wait names a federate that holds this one up. For a peer that is no federate, Federate is zero and Name gives its address.
type Wait struct {
	Kind     WaitKind       `json:"kind"`
	Federate FederateHandle `json:"federate"`
	Name     string         `json:"name"`
	// Bound is the time at which it holds time back, and Label that of the point or save.
	Bound Time   `json:"bound"`
	Label string `json:"label,omitempty"`
}

// String names the federate and what it is waited for.
func (w Wait) String() string {
	switch {
	case w.Kind == WaitNetwork:
		return fmt.Sprintf("the network (%s)", w.Name)
	case w.Bound.IsSet():
		return fmt.Sprintf("%q (%s, bound %v)", w.Name, w.Kind, w.Bound)
	case w.Label != "":
		return fmt.Sprintf("%q (%s %q)", w.Name, w.Kind, w.Label)
	}
	return fmt.Sprintf("%q (%s)", w.Name, w.Kind)
}

// WaitError is a wait that ended early, with whom it was for.
type WaitError struct {
	// Cause is the context's error, or wraps ErrStuck.
	Cause error
	Waits []Wait
}

// Error gives the cause and the waits.
func (e *WaitError) Error() string {
	names := make([]string, len(e.Waits))
	for i, w := range e.Waits {
		names[i] = w.String()
	}
	return fmt.Sprintf("%v: waiting for %s", e.Cause, strings.Join(names, ", "))
}

// Unwrap returns the cause.
func (e *WaitError) Unwrap() error { return e.Cause }

// Counters count what a peer has done since it connected.
type Counters struct {
	UpdatesSent          uint64 `json:"updates_sent"`
	InteractionsSent     uint64 `json:"interactions_sent"`
	Reflections          uint64 `json:"reflections"`
	InteractionsReceived uint64 `json:"interactions_received"`
	// Filtered counts, per update or interaction, the subscribers that regions ruled out.
	Filtered uint64 `json:"filtered"`
	// Rematched counts the times that an object's update regions were matched against the others' subscriptions.
	Rematched uint64 `json:"rematched"`
	Grants    uint64 `json:"grants"`
	// TimeReports counts the bounds sent.
	TimeReports uint64 `json:"time_reports"`
	// QueuedBytes is what now waits for callbacks.
	QueuedBytes uint64 `json:"queued_bytes"`

	DatagramsSent     uint64 `json:"datagrams_sent"`
	DatagramsReceived uint64 `json:"datagrams_received"`
	BytesSent         uint64 `json:"bytes_sent"`
	BytesReceived     uint64 `json:"bytes_received"`
	// BytesSaved is what compression took off.
	BytesSaved uint64 `json:"bytes_saved"`
	// Multicasts counts the datagrams sent to a group, and Unwanted those received that were for others.
	Multicasts uint64 `json:"multicasts"`
	Unwanted   uint64 `json:"unwanted"`
	// Repairs counts the datagrams sent again, and NAKs the requests made for that.
	Repairs    uint64 `json:"repairs"`
	NAKs       uint64 `json:"naks"`
	Probes     uint64 `json:"probes"`
	Duplicates uint64 `json:"duplicates"`

	// Unreadable counts the datagrams with another key or version, and the altered, cut or random.
	Unreadable uint64 `json:"unreadable"`
	Replayed   uint64 `json:"replayed"`
	// Unverified counts those whose sender had not answered a challenge.
	Unverified uint64 `json:"unverified"`
	Malformed  uint64 `json:"malformed"`

	LedgerEntries uint64 `json:"ledger_entries"`
	ViewChanges   uint64 `json:"view_changes"`
	// Takeovers counts the times that this peer took the place of a lost steward.
	Takeovers uint64 `json:"takeovers"`
}
