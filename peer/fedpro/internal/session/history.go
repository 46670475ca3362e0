package session

import "github.com/meshrti/meshrti/peer/fedpro/internal/frame"

// history holds the frames for a client, back to back. First come those that were written and may have to be
// written again, and then those that wait. No byte moves while any is lent, so a write needs no lock.
type history struct {
	frames []byte
	// memory is the array that frames moves through, if it is to be used again.
	memory []byte
	// lent counts the results of take that are still being written.
	lent int
	// written is how many bytes of frames were handed to the socket.
	written int
	// dropped is the number of the frame before the first in frames, and last that of the newest.
	dropped, last frame.Number
	// count is how many frames were ever added. Unlike last, it does not wrap.
	count uint64
}

func (h *history) add(header frame.Header, body []byte, words ...uint32) {
	size := frame.HeaderSize + 4*len(words) + len(body)
	if cap(h.frames)-len(h.frames) < size {
		h.makeRoom(len(h.frames) + size)
	}
	h.last = h.last.Next()
	h.count++
	header.Number = h.last
	h.frames = frame.Append(h.frames, header, body, words...)
}

// The sizes of a history's memory. A greater one is given up once it is full.
const (
	leastMemory = 32 << 10
	mostMemory  = 16 << 20
)

func (h *history) makeRoom(size int) {
	memory := h.memory
	// Moving the frames within their memory pays only if that leaves as much room as it copies.
	if h.lent > 0 || cap(memory) < len(h.frames)+size {
		memory = make([]byte, 0, max(2*size, leastMemory))
	}
	h.frames = append(memory, h.frames...)
	h.memory = memory
	if cap(memory) > mostMemory {
		h.memory = nil
	}
}

// place returns what count was when the latest frame numbered n was added, or 0 if there was none.
func (h *history) place(n frame.Number) uint64 {
	if !n.Valid() {
		return 0
	}
	return h.count - min(uint64(h.last.Since(n)), h.count)
}

func (h *history) waiting() int { return len(h.frames) - h.written }

// take lends the next bytes to write, up to most. Of the frames that were written, it keeps about keep bytes.
func (h *history) take(most, keep int) []byte {
	for h.written > keep && h.written-frame.Size(h.frames) > keep {
		h.drop()
	}
	next := h.frames[h.written:][:min(h.waiting(), most)]
	h.written += len(next)
	h.lent++
	return next
}

// acknowledge forgets the frames up to n, and reports whether all later ones are still held.
func (h *history) acknowledge(n frame.Number) bool {
	if !n.Valid() || n.Since(h.dropped) > h.last.Since(h.dropped) {
		return false
	}
	for h.dropped != n && frame.Size(h.frames) <= h.written {
		h.drop()
	}
	return h.dropped == n
}

func (h *history) drop() {
	size := frame.Size(h.frames)
	h.frames = h.frames[size:]
	h.written -= size
	h.dropped = h.dropped.Next()
}
