package delivery

import "github.com/meshrti/meshrti/lbts"

// These are about what each thing takes of the heap.
const (
	// itemCost is for an Item, with its share of the spare room of a line.
	itemCost = 96
	// noticeCost is for the handler of a callback that is no message, and a few arguments.
	noticeCost = 96
	// blockCost is for a block, besides its bytes.
	blockCost = 48
	// stampCost is for a time in the timestamp queue.
	stampCost = 112
)

func (i *Item) cost() int { return int(i.Size) + itemCost*i.count() }

// charge adds to a new item's Size. A message keeps the whole block that it came in, whatever else
// that holds. So the first message of a block pays for all of it, and those that follow it in line pay nothing.
func (q *Queue) charge(item *Item) {
	switch item.Block {
	case nil:
		item.Size += int32(noticeCost + cap(item.Record))
		q.Unpaced += item.cost()
	case q.paid:
	default:
		item.Size += int32(blockCost + cap(item.Block.B))
		q.paid = item.Block
	}
}

// chargeStamped is charge for a message that may outlast the first of its block.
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
