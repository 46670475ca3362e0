package slots

import "math/bits"

// Encode writes s as members.EncodeSet does, for the callers that have not moved to that yet.
func (s Set) Encode(w interface{ Byte(byte) }) {
	words := s.Words()
	size := 0
	for i, word := range words {
		if word != 0 {
			size = i*8 + (bits.Len64(word)+7)/8
		}
	}
	w.Byte(byte(size))
	for i := range size {
		w.Byte(byte(words[i/8] >> (i % 8 * 8)))
	}
}
