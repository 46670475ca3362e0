package wire

import (
	"math/bits"
	"sync"

	"github.com/klauspost/compress/s2"
)

// MaxMessage bounds a message, before and after compression.
const MaxMessage = 288 << 20

// Blocks of up to 1<<largestPooled bytes are reused.
const smallestPooled, largestPooled = 8, 23

var pools [largestPooled + 1]sync.Pool

// Block is a buffer that is reused once its last holder has released it.
// All holders must be under one lock.
type Block struct {
	Buffer
	holders int
}

// NewBlock returns an empty block with room for size bytes, and one holder.
func NewBlock(size int) *Block {
	class := max(bits.Len(uint(max(size, 1)-1)), smallestPooled)
	if class <= largestPooled {
		if b, ok := pools[class].Get().(*Block); ok {
			b.holders = 1
			return b
		}
		size = 1 << class
	}
	return &Block{Buffer: Buffer{make([]byte, 0, size)}, holders: 1}
}

// CopyBlock returns a block that holds a copy of data.
func CopyBlock(data []byte) *Block {
	b := NewBlock(len(data))
	b.Raw(data)
	return b
}

// Hold adds a holder.
func (b *Block) Hold() { b.holders++ }

// Release takes a holder away.
func (b *Block) Release() {
	if b.holders--; b.holders > 0 {
		return
	}
	if b.holders < 0 {
		panic("wire: block released twice")
	}
	if class := bits.Len(uint(cap(b.B))) - 1; class <= largestPooled {
		b.B = b.B[:0]
		pools[class].Put(b)
	}
}

// Compress returns data in compressed form.
func Compress(data []byte) *Block {
	b := NewBlock(s2.MaxEncodedLen(len(data)))
	b.B = s2.EncodeSnappy(b.B[:cap(b.B)], data)
	return b
}

// Expand undoes Compress. It refuses a result above limit before it allocates.
func Expand(data []byte, limit int) (*Block, error) {
	// One Snappy operation of three bytes yields at most 64.
	const bestRatio = 22
	size, err := s2.DecodedLen(data)
	if err != nil || size > limit || size/bestRatio > len(data) {
		return nil, ErrMalformed
	}
	b := NewBlock(size)
	plain, err := s2.Decode(b.B[:size], data)
	if err != nil {
		b.Release()
		return nil, ErrMalformed
	}
	b.B = plain
	return b, nil
}
