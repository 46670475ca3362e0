package delivery

import "github.com/meshrti/meshrti/peer/internal/base/wire"

// line is callbacks that wait in turn. A run of messages takes one place in it, until each one's turn comes.
type line struct {
	items wire.Ring[Item]
	// length counts the callbacks, and bytes is about what they cost.
	length, bytes int
}

func (l *line) push(item *Item) {
	*l.items.Push() = *item
	l.length += item.count()
	l.bytes += item.cost()
}

// take moves the first callback to item.
func (l *line) take(item *Item) {
	first := l.items.At(0)
	l.length--
	if first.Run == 0 {
		*item = *first
		l.bytes -= item.cost()
		l.items.Drop()
		return
	}
	item.Handler = first.Handler
	item.Block = first.Block
	item.From = first.From
	item.InOrder = false
	item.merges = false
	item.Size = 0
	if first.Block == nil {
		item.Kind = 0
		item.Record = nil
	} else {
		item.Kind, item.Record, first.Record = wire.CutRecord(first.Record)
	}
	first.Run--
	if first.Run == 0 {
		item.Size = first.Size // the memory of a run is in use until its last callback
		l.items.Drop()
	} else if first.Block != nil {
		first.Block.Hold()
	}
	l.bytes -= itemCost + int(item.Size)
}

// moveTo puts all of l at the end of other.
func (l *line) moveTo(other *line) {
	for ; l.items.Len() > 0; l.items.Drop() {
		other.push(l.items.At(0))
	}
	l.length = 0
	l.bytes = 0
}

// each shows the callbacks one by one, with those that visit adds.
func (l *line) each(visit func(*Item)) {
	var item Item
	for range l.length { // going round once takes the runs apart
		l.take(&item)
		l.push(&item)
	}
	for i := 0; i < l.items.Len(); i++ {
		visit(l.items.At(i))
	}
}
