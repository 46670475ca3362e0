package contacts

// mostWindowBytes makes the window wide enough for datagrams that wait in different sockets.
const mostWindowBytes = 4096

// replayWindow lets each nonce pass once. It is a ring with one bit for each recent nonce.
// The ring grows with the nonces that it has to cover, since most peers of a crowd send little.
type replayWindow struct {
	// floor and every nonce below it are refused. highest is the highest nonce that has passed.
	floor, highest uint64
	// The length of seen is a power of two.
	seen []byte
}

func newReplayWindow(floor uint64) *replayWindow {
	const firstBytes = 128
	return &replayWindow{floor: floor, highest: floor, seen: make([]byte, firstBytes)}
}

// byteAt returns the bits of the 8 nonces that begin at 8*index.
func (w *replayWindow) byteAt(index uint64) *byte { return &w.seen[index&uint64(len(w.seen)-1)] }

// pass reports whether nonce is new, and remembers it. A nonce that is too old to be in the window is refused.
func (w *replayWindow) pass(nonce uint64) bool {
	index := nonce / 8
	highestIndex := w.highest / 8
	if nonce <= w.floor || index+mostWindowBytes <= highestIndex {
		return false
	}

	if index > highestIndex {
		w.advanceTo(index)
	}
	w.highest = max(w.highest, nonce)

	bits := w.byteAt(index)
	bit := byte(1) << (nonce % 8)
	isNew := *bits&bit == 0
	*bits |= bit
	return isNew
}

// advanceTo makes room for the bytes up to a new highest one.
func (w *replayWindow) advanceTo(index uint64) {
	needed := min(index-w.floor/8+1, mostWindowBytes)
	for uint64(len(w.seen)) < needed {
		w.double()
	}

	highestIndex := w.highest / 8
	for i := range min(index-highestIndex, mostWindowBytes) {
		*w.byteAt(index - i) = 0
	}
}

// double is called only while the ring covers every nonce above the floor.
func (w *replayWindow) double() {
	old := *w
	w.seen = make([]byte, 2*len(old.seen))
	for index := w.floor / 8; index <= w.highest/8; index++ {
		*w.byteAt(index) = *old.byteAt(index)
	}
}
