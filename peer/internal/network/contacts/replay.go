package contacts

// windowWords makes the window wide enough for datagrams that wait in different sockets.
const windowWords = 512

// replayWindow lets each nonce pass once. It is a ring with one bit for each recent nonce.
type replayWindow struct {
	// floor and every nonce below it are refused. highest is the highest nonce that has passed.
	floor, highest uint64
	seen           [windowWords]uint64
}

func newReplayWindow(floor uint64) *replayWindow { return &replayWindow{floor: floor, highest: floor} }

// pass reports whether nonce is new, and remembers it. A nonce that is too old to be in the window is refused.
func (w *replayWindow) pass(nonce uint64) bool {
	word := nonce / 64
	highestWord := w.highest / 64
	if nonce <= w.floor || word+windowWords <= highestWord {
		return false
	}

	if nonce > w.highest {
		for i := min(word-highestWord, windowWords); i > 0; i-- {
			w.seen[(highestWord+i)%windowWords] = 0
		}
		w.highest = nonce
	}

	bits := &w.seen[word%windowWords]
	bit := uint64(1) << (nonce % 64)
	isNew := *bits&bit == 0
	*bits |= bit
	return isNew
}
