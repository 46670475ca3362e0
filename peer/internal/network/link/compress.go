package link

import "github.com/meshrti/meshrti/peer/internal/base/wire"

const (
	// smallestCompressed is the size from which a batch is worth compressing.
	smallestCompressed = 4096
	// compressionSample is how much of a large batch is tried first.
	compressionSample = 32 << 10
	// mostSkipped bounds the backoff of a compressor, in batches.
	mostSkipped = 256
)

// compressor compresses batches while that saves a quarter. After each failure it skips about twice as many batches.
type compressor struct {
	// backoff is how many batches were to be skipped after the last failure, and skip is how many of those are left.
	backoff, skip int
}

// compress returns a new block with the compressed batch, or else plain itself.
func (c *compressor) compress(plain *wire.Block) *wire.Block {
	if len(plain.B) < smallestCompressed {
		return plain
	}
	if c.skip > 0 {
		c.skip--
		return plain
	}

	if looksCompressible(plain.B) {
		compressed := wire.Compress(plain.B)
		if savesEnough(plain.B, compressed.B) {
			c.backoff = 0
			return compressed
		}
		compressed.Release()
	}
	c.backoff = min(2*c.backoff+1, mostSkipped)
	c.skip = c.backoff
	return plain
}

// looksCompressible tries a sample from the middle of a large batch, which tells cheaply whether the whole is worth the work.
func looksCompressible(data []byte) bool {
	if len(data) <= 2*compressionSample {
		return true
	}
	sample := data[len(data)/2:][:compressionSample]
	compressed := wire.Compress(sample)
	defer compressed.Release()
	return savesEnough(sample, compressed.B)
}

func savesEnough(plain, compressed []byte) bool { return len(compressed) < len(plain)*3/4 }
