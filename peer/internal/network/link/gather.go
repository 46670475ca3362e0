package link

import (
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

const (
	// batchSize is about what one system call sends.
	batchSize = 58 << 10
	// A record above worthSharing is sent once to all its receivers, never copied to several batches.
	worthSharing = 1024
	// A batch above worthSplitting is sent rather than copied when only some of its receivers get more.
	worthSplitting = 2048
	// A best-effort record above largestLossy is sent reliably: it would seldom arrive whole.
	largestLossy = 32 << 10
	// headerRoom is what a usual header and the seal take of a datagram.
	headerRoom = 96
)

// batch is the records gathered for one set of receivers.
type batch struct {
	to       members.Set
	block    *wire.Block
	promoted bool
}

// gathering is the open batches of a lane. No receiver is in two, which keeps its records in order.
type gathering struct {
	open []batch
	// streaming says that the last batch left because it was full. The next then starts at full size.
	streaming bool
}

// openRecord is the record between Begin and End.
type openRecord struct {
	lane   Lane
	to     members.Set
	batch  int
	buffer *wire.Buffer
	// shared says that the batch does not have just the record's receivers. Only then is to set.
	shared              bool
	start, body, length int // where the record and its body start, and how wide its length is
}

// Begin starts a record of about size bytes, at most, which the caller appends to the
// result before it calls End. Nothing else may be called in between.
func (l *Link) Begin(lane Lane, to members.Set, kind byte, size int) *wire.Buffer {
	to = to.Common(l.present)
	limit := batchSize
	promoted := lane == BestEffort && size > largestLossy
	switch {
	case promoted:
		l.FlushBestEffort()
		lane = Data
	case lane == BestEffort:
		limit = l.sizeFor(to) - headerRoom // so that one loss takes few records with it
	}
	g := &l.gathering[lane]
	index := 0
	for index < len(g.open) && g.open[index].to != to {
		index++
	}
	if index == len(g.open) || len(g.open[index].block.B)+size > limit {
		g.streaming = index < len(g.open)
		if g.streaming {
			l.fullBatches++
		}
		index = l.partition(lane, to, size, limit)
	}
	b := &g.open[index]
	b.promoted = b.promoted || promoted
	if need := len(b.block.B) + size + maxLengthBytes + 1; need > cap(b.block.B) {
		grown := wire.NewBlock(max(need, min(8*len(b.block.B), limit)))
		grown.Raw(b.block.B)
		b.block.Release()
		b.block = grown
	}
	w := &b.block.Buffer
	r := &l.record
	r.lane, r.batch, r.buffer, r.start, r.length = lane, index, w, len(w.B), lengthBytes(size)
	r.shared = b.to != to || to.Empty()
	if r.shared {
		r.to = to
	}
	w.B = w.B[:r.start+1+r.length]
	w.B[r.start], r.body = kind, len(w.B)
	return w
}

const maxLengthBytes = 5

func lengthBytes(size int) int {
	switch {
	case size < 1<<7:
		return 1
	case size < 1<<14:
		return 2
	}
	return maxLengthBytes
}

// partition arranges that some open batches have exactly the receivers to, between them,
// and room for size more bytes. It returns one of those.
func (l *Link) partition(lane Lane, to members.Set, size, limit int) int {
	g := &l.gathering[lane]
	rest := to
	for i := 0; i < len(g.open); i++ {
		b := g.open[i]
		if !b.to.Meets(to) {
			continue
		}
		others := b.to.Minus(to)
		if size > worthSharing || len(b.block.B)+size > limit || !others.Empty() && len(b.block.B) > worthSplitting {
			g.open = slices.Delete(g.open, i, i+1)
			i--
			l.closeBatch(lane, b)
			continue
		}
		if !others.Empty() {
			g.open[i].to = b.to.Common(to)
			g.open = append(g.open, batch{others, wire.CopyBlock(b.block.B), b.promoted})
		}
		rest = rest.Minus(b.to)
	}
	if rest.Empty() && !to.Empty() {
		return slices.IndexFunc(g.open, func(b batch) bool { return b.to.Meets(to) })
	}
	if g.streaming {
		size = max(size, limit)
	}
	g.open = append(g.open, batch{to: rest, block: wire.NewBlock(size + maxLengthBytes + 1)})
	return len(g.open) - 1
}

// End finishes the record that Begin started.
func (l *Link) End() {
	r := &l.record
	g := &l.gathering[r.lane]
	w := r.buffer
	size := len(w.B) - r.body
	if size >= 1<<(7*r.length) {
		w.B = slices.Insert(w.B, r.body, make([]byte, maxLengthBytes-r.length)...)
		r.length = maxLengthBytes
	}
	// The length is a varint, padded to the width that was left for it.
	length := w.B[r.start+1:][:r.length]
	for i := range len(length) - 1 {
		length[i] = byte(size) | 0x80
		size >>= 7
	}
	length[len(length)-1] = byte(size)
	if r.shared {
		for i := range g.open {
			if other := &g.open[i]; i != r.batch && other.to.Meets(r.to) {
				other.block.Raw(w.B[r.start:])
			}
		}
	}
	if len(w.B) >= batchSize || r.shared && r.to.Empty() {
		full := g.open[r.batch]
		g.open = slices.Delete(g.open, r.batch, r.batch+1)
		l.closeBatch(r.lane, full)
	}
}

// Gathering reports whether records wait for a Flush.
func (l *Link) Gathering() bool {
	return len(l.gathering[Control].open)+len(l.gathering[Urgent].open)+
		len(l.gathering[Data].open)+len(l.gathering[BestEffort].open) > 0
}

// Flush sends all records, as far as the windows allow.
func (l *Link) Flush() {
	for lane := range BestEffort + 1 {
		l.flushLane(lane)
	}
}

// FlushBestEffort sends the best-effort records, so that later reliable ones follow them.
func (l *Link) FlushBestEffort() { l.flushLane(BestEffort) }

func (l *Link) flushLane(lane Lane) {
	g := &l.gathering[lane]
	for _, b := range g.open {
		l.closeBatch(lane, b)
	}
	clear(g.open)
	g.open = g.open[:0]
}

func (l *Link) closeBatch(lane Lane, b batch) {
	if b.to.Empty() {
		b.block.Release()
		return
	}
	if lane == BestEffort {
		l.flushLane(Data) // a registration must not come after an update
	}
	if lane >= Data {
		l.flushLane(Urgent)
	}
	some, rest := l.nameable(b.to)
	if rest.Empty() && lane >= Data && l.lanes[Urgent].live.Len() > 0 {
		// A message names only one urgent message to follow.
		_, _, rest = l.lastUrgent(b.to)
		some = b.to.Minus(rest)
	}
	if !rest.Empty() {
		b.block.Hold()
		l.closeBatch(lane, batch{some, b.block, b.promoted})
		l.closeBatch(lane, batch{rest, b.block, b.promoted})
		return
	}
	out := &l.lanes[min(lane, Data)]
	m := out.newMessage()
	m.to = b.to
	m.lossy = lane == BestEffort
	m.position = l.Position
	if lane == Urgent {
		l.orderUrgent(m)
	} else if lane >= Data {
		l.orderData(m)
	}
	m.block = l.packer.pack(b.block, l.Stats)
	m.size = len(m.block.B)
	if m.block != b.block {
		m.flags |= flagCompressed
		b.block.Release()
	}
	if m.lossy || b.promoted {
		l.lossyCount++
		m.lossyNumber = l.lossyCount
	}
	if b.promoted {
		m.flags |= flagPromoted
	}
	l.enqueue(min(lane, Data), m)
}

// packer compresses batches while that pays, and tries ever more seldom while it does not.
type packer struct{ skip, backoff int }

func (p *packer) pack(plain *wire.Block, stats *Stats) *wire.Block {
	const smallest, mostSkipped, sample = 4096, 256, 32 << 10
	size := len(plain.B)
	if size < smallest {
		return plain
	}
	if p.skip > 0 {
		p.skip--
		return plain
	}
	// A piece from the middle tells cheaply whether a large message is worth the work.
	if size <= 2*sample || pays(plain.B[size/2:size/2+sample]) {
		packed := wire.Compress(plain.B)
		if len(packed.B) < size*3/4 {
			p.backoff = 0
			stats.BytesSaved += uint64(size - len(packed.B))
			return packed
		}
		packed.Release()
	}
	p.backoff = min(2*p.backoff+1, mostSkipped)
	p.skip = p.backoff
	return plain
}

func pays(data []byte) bool {
	packed := wire.Compress(data)
	defer packed.Release()
	return len(packed.B) < len(data)*3/4
}

// FullBatches counts the batches that were closed because the next record did not fit.
// A caller compares the counts before and after its writes, to learn whether it is sending in bulk.
func (l *Link) FullBatches() uint64 { return l.fullBatches }

// HasPriorityRecords reports whether records wait for a Flush on the control lane or the urgent lane.
func (l *Link) HasPriorityRecords() bool {
	return len(l.gathering[Control].open)+len(l.gathering[Urgent].open) > 0
}
