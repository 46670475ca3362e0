// Package record is the wire form of an update, an interaction and a deletion. Nothing else encodes or decodes one.
// A save keeps waiting messages in this form too, so it must not change in a way that older records cannot be read.
//
// The body of a record has these fields, of which those in brackets are there only if their flag is set:
//
//	flags [time] [serial] subject [target] [tag] [regions] values
//
// The flags and the time have fixed places. So a receiver can queue a message with [Peek],
// and need not decode it before its callback's turn has come.
package record

import (
	"github.com/meshrti/meshrti/ddm"
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/services/delivery"
)

// Flags says how a message was sent, and which fields its record has.
type Flags byte

// The flags.
const (
	// Timed means that the sender gave a time.
	Timed Flags = 1 << iota
	// InOrder means that the message was sent in timestamp order, and so has a serial number.
	InOrder
	// BestEffort means that the receiver is to be told of best-effort transportation.
	BestEffort
	// tagged and inRegions are set by the encoder, if it is given a tag or regions.
	tagged
	inRegions
	// Directed marks an interaction that has a target.
	Directed
	// Cached marks an update of which the sender keeps some value as a last value.
	Cached
)

// Has reports whether any of some flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// Header is the start of a record.
type Header struct {
	Flags Flags
	Time  lbts.Time
	// Serial numbers the messages that a federate sends in timestamp order. A retraction names it.
	Serial uint64
	// Subject is the object of an update or a deletion, or the class of an interaction.
	Subject uint64
	// Target is the object of a directed interaction.
	Target hla.ObjectInstanceHandle
}

// Object returns the subject of an update or a deletion.
func (h *Header) Object() hla.ObjectInstanceHandle { return hla.ObjectInstanceHandle(h.Subject) }

// Message is a decoded record. Its tag and values point into the record's bytes.
type Message struct {
	Header
	Tag []byte
	// Regions is empty for the default region.
	Regions ddm.Region
	// Attributes is set for an update, and Parameters for an interaction.
	Attributes []hla.Value[omt.AttributeHandle]
	Parameters []hla.Value[omt.ParameterHandle]
}

// Holder is the handler of a queued message, which a save keeps as a record.
type Holder interface {
	// RecordOf returns the body of the record that item stands for now, or nil if it was retracted.
	RecordOf(item *delivery.Item) []byte
}
