package delivery

import (
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Handler turns an Item into a callback. Callbacks never overlap, so a handler may keep one's arguments in itself.
type Handler interface {
	// Prepare runs under the lock when the item's turn has come, and reports whether to call Invoke.
	Prepare(*Item) bool
	// Invoke runs outside the lock.
	Invoke(*hla.Callbacks)
}

// Finisher is a Handler that has work to do after its callback has returned. That callback must not be of a message.
type Finisher interface {
	// Finish runs under the lock.
	Finish()
}

// Item is one waiting callback, or a run of them.
type Item struct {
	Handler Handler
	// Record is the encoded message that causes the callback, if one does. Block holds its bytes, unless they were copied.
	Block  *wire.Block
	Record []byte
	// From is the sender of the record, and Kind is its kind.
	From hla.FederateHandle
	Kind byte
	// InOrder says that the message is received in timestamp order.
	InOrder bool
	// merges says that Merge added the item.
	merges bool
	// Run, if it is not 0, makes the item stand for that many callbacks of its handler.
	// Record then holds all their records, framed as they came in Block.
	Run int32
	// Size is the memory that the item keeps in use. The queue adds that of the record.
	Size int32
}

// count returns how many callbacks the item stands for.
func (i *Item) count() int { return max(int(i.Run), 1) }

// Release lets go of the item's record.
func (i *Item) Release() {
	if i.Block != nil {
		i.Block.Release()
	}
}

// Notice is the Handler of a callback whose arguments are fixed.
type Notice func(*hla.Callbacks)

// Prepare implements Handler.
func (Notice) Prepare(*Item) bool { return true }

// Invoke implements Handler.
func (n Notice) Invoke(c *hla.Callbacks) { n(c) }

// Deferred is the Handler of a callback that changes state when its turn comes.
type Deferred struct {
	// Turn runs under the lock, and returns the callback. It returns nil if there is none after all.
	Turn   func() Notice
	notice Notice
}

// Prepare implements Handler.
func (d *Deferred) Prepare(*Item) bool {
	d.notice = d.Turn()
	return d.notice != nil
}

// Invoke implements Handler.
func (d *Deferred) Invoke(c *hla.Callbacks) { d.notice(c) }
