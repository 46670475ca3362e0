package session

import "github.com/meshrti/meshrti/peer/fedpro/internal/frame"

// history holds the frames for a client, back to back: first those that were written and may have
// to be written again, then those that wait. Bytes in it stay put while any are lent, so they are written unlocked.
type history struct {
	frames  []byte
	memory  []byte       // the array that frames moves through, if it is to be used again
	lent    int          // results of take that are still being written
	written int          // bytes of frames handed to the socket
	dropped frame.Number // of the frame before frames
	last    frame.Number // of the newest frame
	count   uint64       // of all frames ever added, which unlike last does not wrap
}

func (h *history) add(header frame.Header, body []byte, words ...uint32) {
	if need := frame.HeaderSize + 4*len(words) + len(body); cap(h.frames)-len(h.frames) < need {
		h.makeRoom(len(h.frames) + need)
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
	if h.lent > 0 || cap(memory) < len(h.frames)+size { // which leaves as much room as is copied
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

// take lends the next bytes to write, and forgets old ones beyond keep.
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
	h.frames, h.written, h.dropped = h.frames[size:], h.written-size, h.dropped.Next()
}
