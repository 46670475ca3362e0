package bus

import (
	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/network/link"
)

// Cursor is a place among the records of a received message. The zero value has no records.
type Cursor struct {
	message *link.Message
	rest    []byte
	// record is kept here so that no reader is allocated for each record.
	record wire.Reader
}

// Start puts the cursor before the first record of a message.
func (c *Cursor) Start(m *link.Message) {
	c.message = m
	c.rest = m.Block.B
}

// Finish lets go of the message.
func (c *Cursor) Finish() {
	c.message = nil
	c.rest = nil
}

// More reports whether a record is left.
func (c *Cursor) More() bool { return len(c.rest) > 0 }

// Next moves to the next record. The reader is valid until the next call. The kind is 0 if the message is malformed.
func (c *Cursor) Next() (kind byte, r *wire.Reader) {
	kind, record, rest := wire.CutRecord(c.rest)
	c.rest = rest
	c.record.Reset(record)
	return kind, &c.record
}
