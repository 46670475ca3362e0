package bench

import "crypto/rand"

// repeatDistance is far beyond any batch, so a compressor never sees the same bytes twice.
const repeatDistance = 1 << 20

// payloads gives incompressible values at no cost, as a window that moves over random bytes.
type payloads struct {
	random     []byte
	size, next int
}

func newPayloads(size int) payloads {
	random := make([]byte, repeatDistance+2*size)
	rand.Read(random)
	return payloads{random: random, size: size}
}

func (p *payloads) fresh() []byte {
	if p.next+p.size > len(p.random) {
		p.next = 0
	}
	p.next += p.size
	return p.random[p.next-p.size : p.next]
}
