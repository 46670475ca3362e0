package recording

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
)

// Kind is a kind of event. The numbers are part of the format.
type Kind uint8

// The kinds of event. Each comment names the fields that it has beside At and Number.
const (
	// Joined has the Federate, and its type as the Label. It also tells of those that were there before the recorder.
	Joined Kind = iota + 1
	// Left has the Federate, and Lost.
	Left
	// Discovered has the Object, its Class, the Federate that registered it, the Attributes which that owns, and Regional.
	Discovered
	// Updated has the Object, its Class, the Values, and the fields of a message.
	Updated
	// Interacted has the Class, the Values, and the fields of a message. A directed interaction has an Object.
	Interacted
	// Removed has the Object, its Class, and the fields of a message.
	Removed
	// Retracted has the Federate and the Serial of an earlier message.
	Retracted
	// Transferred has an Object, its Class, Attributes, and the Federate that now owns them, which is empty for none.
	Transferred
	// Placed has an Object, its Class, Attributes, and the Regions in which the Federate now sends those.
	Placed
	// Requested has the Federate that asked for values, the Class, and the Object unless it asked for all.
	Requested
	// PointRegistered has the Federate, the Label, the Tag, and the Federates of the point unless it is for all.
	PointRegistered
	// PointSynchronized has the Label.
	PointSynchronized
	// Saved has the Label and the SaveID of a complete save.
	Saved
	// Restored has the Label, the SaveID, and Rewinds.
	Restored
	// Ended is the last event. Its Label is empty, or says what made the recorder stop.
	Ended
	// Missing has a Gap. It is not stored, and no Query leaves it out.
	Missing
)

var kindNames = [...]string{
	Joined: "joined", Left: "left", Discovered: "discovered", Updated: "updated", Interacted: "interacted", Removed: "removed",
	Retracted: "retracted", Transferred: "transferred", Placed: "placed", Requested: "requested",
	PointRegistered: "point registered", PointSynchronized: "point synchronized",
	Saved: "saved", Restored: "restored", Ended: "ended", Missing: "missing",
}

// String returns the kind in small letters.
func (k Kind) String() string {
	if k < Joined || k > Missing {
		return fmt.Sprintf("kind %d", k)
	}
	return kindNames[k]
}

// MarshalText makes the kind a string in JSON.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Event is one thing that happened. Its Kind says which fields it has. Its handles are those of the recording's Model.
type Event struct {
	Kind Kind
	// Number counts the events of the file from 0.
	Number uint64
	// At is when the recorder received it, after the recording began. It is a whole number of microseconds.
	At time.Duration
	// Federate is the name of the federate that did it, and Handle is the handle that it had then.
	Federate string
	Handle   hla.FederateHandle

	Object hla.ObjectInstanceHandle
	// Name is the Object's. It is empty if the object's discovery is in a gap.
	Name string
	// Class is the handle of an interaction class if the Kind is Interacted, and else that of an object class.
	Class      uint32
	Attributes []omt.AttributeHandle

	// A message is an update, an interaction or a removal, and has the fields from here to Values.

	// Time is the timestamp, if the sender gave one.
	Time hla.Time
	// Serial is not 0 if the message was sent in timestamp order.
	Serial uint64
	// Transportation is 0 in a file of version 1 or 2.
	Transportation omt.Transportation
	Tag            []byte
	// Regions is empty for the default region.
	Regions ddm.Region
	Values  []Value

	Label     string
	SaveID    uint64
	Federates []string
	// Lost says that the federate did not resign.
	Lost bool
	// Regional says that the object was registered with regions, so that a Placed event follows.
	Regional bool
	// Rewinds says that the save is in the recording. If it is not, the discoveries after the restore give the new state.
	Rewinds bool

	// The reader works out the remaining fields.

	// Undone says that a later restore undid the event, and that no restore brought it back.
	Undone bool
	// Retracted says that the sender later retracted the message.
	Retracted bool
	Gap       *Gap
}

// Value is the encoded value of an attribute or a parameter.
type Value struct {
	Handle uint32
	Data   []byte
}

// retraction identifies a message that was sent in timestamp order.
type retraction struct {
	sender hla.FederateHandle
	serial uint64
}

func (e *Event) retraction() retraction { return retraction{e.Handle, e.Serial} }

func (e *Event) isInOrder() bool { return e.Serial != 0 && e.Time.IsSet() }

// Gap is a part of the run that the file lacks.
type Gap struct {
	// Offset and Size are the bytes of the file that cannot be read.
	Offset int64 `json:"offset"`
	Size   int64 `json:"size"`
	// From is the time of the last event before the gap, and To that of the first after it, if there is one.
	From time.Duration `json:"from_ns"`
	To   time.Duration `json:"to_ns"`
	// Events is how many events are missing, unless the gap is Final.
	Events uint64 `json:"events"`
	// Final says that the recording stops here, before its end.
	Final bool `json:"final"`
	// Cause is set if the recorder stopped because of an error.
	Cause string `json:"cause,omitempty"`
}

// String says where the gap is, and what it has cost.
func (g Gap) String() string {
	from := g.From.Seconds()
	switch {
	case g.Cause != "":
		return fmt.Sprintf("the recorder stopped at %.3f s: %s", from, g.Cause)
	case g.Final:
		return fmt.Sprintf("the file is cut off or damaged at byte %d, and has nothing after %.3f s", g.Offset, from)
	}

	damage := fmt.Sprintf("%d %s", g.Size, english.PluralWord(int(g.Size), "byte", ""))
	if g.Events == 0 {
		return fmt.Sprintf("the file is damaged for %s from byte %d on, at %.3f s, but lacks no event", damage, g.Offset, from)
	}
	return fmt.Sprintf("the file is damaged for %s from byte %d on, and lacks %d %s between %.3f s and %.3f s",
		damage, g.Offset, g.Events, english.PluralWord(int(g.Events), "event", ""), from, g.To.Seconds())
}

// isEarlier compares two logical times, which may be of different types.
func isEarlier(a, b hla.Time) bool {
	x := a.Float()
	y := b.Float()
	if x != y {
		return x < y
	}
	return a.Int() < b.Int() // Large integers can be the same float.
}

// earliest returns the earlier of two times, of which either may be unset.
func earliest(a, b hla.Time) hla.Time {
	if !a.IsSet() || (b.IsSet() && isEarlier(b, a)) {
		return b
	}
	return a
}

// latest is like earliest.
func latest(a, b hla.Time) hla.Time {
	if !a.IsSet() || (b.IsSet() && isEarlier(a, b)) {
		return b
	}
	return a
}
