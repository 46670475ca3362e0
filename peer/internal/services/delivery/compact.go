package delivery

import (
	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A message for a distant time would keep the whole block that it came in, long after the others in it have gone.
// So from time to time the queue is compacted: the small messages that wait are copied together into one new block.
const (
	// That is done when the blocks since the last time exceed compactFactor times what waits now, plus compactSlack.
	compactFactor = 4
	compactSlack  = 8 << 20
	// largestMoved is the size of the largest record that is copied.
	largestMoved = 16 << 10
)

// pinning counts the bytes of the blocks that timestamped messages came in, since the last compaction.
type pinning struct {
	last  *wire.Block
	bytes int
}

func (q *Queue) notePinned(block *wire.Block) {
	p := &q.pinning
	if block == nil || block == p.last {
		return
	}
	p.last = block
	p.bytes += cap(block.B)
	if p.bytes > compactFactor*q.stampedBytes+compactSlack {
		q.compact()
		p.bytes = 0
	}
}

func (i *Item) movable() bool { return i.Block != nil && len(i.Record) <= largestMoved }

func (q *Queue) compact() {
	size := 0
	q.stamped.Each(func(_ lbts.Time, _ lbts.Rank, item *Item) (more bool) {
		if item.movable() {
			size += len(item.Record)
		}
		return true
	})

	together := wire.NewBlock(size)
	defer together.Release()
	q.paid = nil
	q.stamped.Each(func(_ lbts.Time, _ lbts.Rank, item *Item) (more bool) {
		if item.movable() {
			together.Raw(item.Record)
			together.Hold()
			item.Release()
			item.Block = together
			item.Record = together.B[len(together.B)-len(item.Record):]
		}
		return true
	})
}
