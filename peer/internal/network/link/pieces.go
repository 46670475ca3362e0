package link

import (
	"math/bits"
	"slices"
	"time"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A fragment keeps the size that it was cut to, since other receivers may have it already.
// If its path has narrowed since, it goes in pieces, which the receiver joins again.
const (
	// pieceHeaderRoom is the most that a piece's header and seal take of a datagram.
	pieceHeaderRoom = 112
	// largestSplit and mostPieces are well above what the largest datagram needs on the narrowest path.
	largestSplit = 16 << 10
	mostPieces   = 64
	// mostSplit is how many datagrams of one sender can be incomplete. A newer one displaces an older.
	mostSplit = 512
)

// splitter is the sending side of pieces.
type splitter struct {
	// count numbers the datagrams that were split, and content is the one being split.
	count   uint64
	content []byte
}

// splitDatagram is a datagram of which some pieces have come.
type splitDatagram struct {
	number uint64
	// pieces has a bit for each piece that has come.
	pieces uint64
	block  *wire.Block
}

// emitPieces is emit for a datagram that is too large for its route.
func (l *Link) emitPieces(head, payload []byte) {
	s := &l.splitter
	s.count++
	s.content = append(s.content[:0], head[1:]...) // Open expects the content without wire.ForLink.
	s.content = append(s.content, payload...)

	count := divideUp(len(s.content), l.bundle.limit-pieceHeaderRoom)
	pieceSize := divideUp(len(s.content), count)
	index := 0
	for piece := range slices.Chunk(s.content, pieceSize) {
		w := l.startHeader(kindPiece, Control, l.epoch, l.bundle.to)
		w.Uint(s.count)
		w.Len(len(s.content))
		w.Len(count)
		w.Len(index)
		l.emitWhole(w.B, piece)
		index++
	}
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// onPiece keeps a piece, and handles its datagram once that is whole.
func (l *Link) onPiece(p *remote, r *wire.Reader, now time.Duration) {
	number := r.Uint()
	size := r.Uint()
	count := r.Uint()
	index := r.Uint()
	if !r.OK() || size > largestSplit || count > mostPieces || index >= count {
		r.Fail()
		return
	}

	pieceSize := divideUp(int(size), int(count))
	offset := int(index) * pieceSize
	piece := r.Rest()
	if len(piece) != min(pieceSize, int(size)-offset) {
		r.Fail()
		return
	}

	d := p.splitDatagram(number, int(size))
	copy(d.block.B[offset:], piece)
	d.pieces |= 1 << index
	if bits.OnesCount64(d.pieces) < int(count) {
		return
	}

	whole := d.block
	*d = splitDatagram{}
	defer whole.Release()
	envelope, ok := Open(whole.B)
	if !ok {
		r.Fail()
		return
	}
	l.handle(p, &envelope, now)
}

// splitDatagram returns the place where the pieces of a datagram are collected.
func (p *remote) splitDatagram(number uint64, size int) *splitDatagram {
	if p.split == nil {
		p.split = new([mostSplit]splitDatagram)
	}
	d := &p.split[number%mostSplit]
	if d.block != nil && d.number == number && len(d.block.B) == size {
		return d
	}

	if d.block != nil {
		d.block.Release()
	}
	*d = splitDatagram{number: number, block: wire.NewBlock(size)}
	d.block.B = d.block.B[:size]
	clear(d.block.B)
	return d
}
