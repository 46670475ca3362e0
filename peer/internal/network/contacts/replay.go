package contacts

// mostWindowWords makes the window wide enough for datagrams that wait in different sockets.
const mostWindowWords = 512

// replayWindow lets each nonce pass once. It is a ring with one bit for each recent nonce.
// The ring grows with the nonces that it has to cover, since most peers of a crowd send little.
type replayWindow struct {
	// floor and every nonce below it are refused. highest is the highest nonce that has passed.
	floor, highest uint64
	// The length of seen is a power of two.
	seen []uint64
}

func newReplayWindow(floor uint64) *replayWindow {
	const firstWords = 16
	return &replayWindow{floor: floor, highest: floor, seen: make([]uint64, firstWords)}
}

// wordAt returns the bits of the 64 nonces that begin at 64*word.
func (w *replayWindow) wordAt(word uint64) *uint64 { return &w.seen[word&uint64(len(w.seen)-1)] }

// pass reports whether nonce is new, and remembers it. A nonce that is too old to be in the window is refused.
func (w *replayWindow) pass(nonce uint64) bool {
	word := nonce / 64
	highestWord := w.highest / 64
	if nonce <= w.floor || word+mostWindowWords <= highestWord {
		return false
	}

	if word > highestWord {
		w.advanceTo(word)
	}
	w.highest = max(w.highest, nonce)

	bits := w.wordAt(word)
	bit := uint64(1) << (nonce % 64)
	isNew := *bits&bit == 0
	*bits |= bit
	return isNew
}

// advanceTo makes room for the words up to a new highest one.
func (w *replayWindow) advanceTo(word uint64) {
	needed := min(word-w.floor/64+1, mostWindowWords)
	for uint64(len(w.seen)) < needed {
		w.double()
	}

	highestWord := w.highest / 64
	for i := range min(word-highestWord, mostWindowWords) {
		*w.wordAt(word - i) = 0
	}
}

// double is called only while the ring covers every nonce above the floor.
func (w *replayWindow) double() {
	old := *w
	w.seen = make([]uint64, 2*len(old.seen))
	for word := w.floor / 64; word <= w.highest/64; word++ {
		*w.wordAt(word) = *old.wordAt(word)
	}
}
