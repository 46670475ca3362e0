package delivery

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// These are estimates, in bytes, of what each thing takes of the heap.
const (
	// itemCost is for an Item, with its share of the spare room of a line.
	itemCost = 96
	// noticeCost is for the handler of a callback that is not of a message, and a few arguments.
	noticeCost = 96
	// blockCost is for a block, besides its bytes.
	blockCost = 48
	// stampCost is for a time in the timestamp queue.
	stampCost = 112
)

// costs is what the queue knows of its memory, besides the sums that its lines keep.
type costs struct {
	limit   int
	unpaced int
	implied int
	// paid is the block that the latest message was charged for. It is nil once any item has left the queue,
	// since that may have been the one that paid.
	paid *wire.Block
	// lastStamp is the time of the latest timestamped message.
	lastStamp lbts.Time
}

// Bytes returns about how much memory the queue holds.
func (q *Queue) Bytes() int {
	return q.ready.bytes + q.postponed.bytes + q.held.bytes + q.stampedBytes + q.interjected.bytes
}

// Limit returns how many Bytes make the queue full.
func (q *Queue) Limit() int { return q.limit }

// SetLimit sets the Limit.
func (q *Queue) SetLimit(bytes int) { q.limit = bytes }

// Unpaced returns the bytes that were ever added by callbacks with no block. Unlike a send, their causes did not wait for room.
func (q *Queue) Unpaced() int { return q.unpaced }

// AddImplied changes the number of further callbacks that waiting items will turn into. Those take
// no memory yet, but they will take time, so they help to make the queue Crowded. Count may be negative.
func (q *Queue) AddImplied(count int) { q.implied += count }

func (i *Item) cost() int { return int(i.Size) + itemCost*i.count() }

// charge adds to a new item's Size. A message keeps the whole block that it came in, whatever else
// that holds. So the first message of a block pays for all of it, and those that follow it in line pay nothing.
func (q *Queue) charge(item *Item) {
	switch item.Block {
	case nil:
		item.Size += int32(noticeCost + cap(item.Record))
		q.unpaced += item.cost()
	case q.paid: // An earlier message has paid for this one.
	default:
		item.Size += int32(blockCost + cap(item.Block.B))
		q.paid = item.Block
	}
}

// chargeStamped is charge for a timestamped message. That may outlast the first of its block, so it pays for its own record at least.
func (q *Queue) chargeStamped(t lbts.Time, item *Item) {
	if item.Block != nil && item.Block == q.paid {
		item.Size += int32(len(item.Record))
	}
	q.charge(item)
	if t != q.lastStamp {
		item.Size += stampCost
		q.lastStamp = t
	}
}
