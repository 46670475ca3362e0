package lbts

import "math/bits"

// Place is a federate's index. It may be given again once its holder has left.
type Place uint8

const places = 256

// Places is a set of places, as a bitmap.
type Places [places / 64]uint64

func (s *Places) has(p Place) bool { return s[p/64]>>(p%64)&1 != 0 }

// Report is what a regulating federate tells all others.
type Report struct {
	// Number counts the federate's reports from 1.
	Number uint64
	// Bound covers all that the federate will send after this report.
	Bound Bound
	// Touched is who was sent a timestamped message since the report before.
	Touched Places

	// Waiting says that the federate waits for its next message. The rest is set only then.
	Waiting bool
	// IfUndisturbed is its bound should no further message wake it.
	IfUndisturbed Bound
	Lookahead     Time
	// Available says that once woken it may send at its own time, given no lookahead.
	Available bool
	// Epoch names the set of regulators that Seen covers.
	Epoch uint64
	// Seen holds, by place, the number of the last report that it had from each regulator.
	Seen []uint64
}

// regulator is what is known of one regulating federate. One not yet heard has bound 0.
type regulator struct {
	place Place
	last  Report
	// settled says that it waits and has counted every message reported as sent to it.
	settled bool
	// effective is the best bound proved for it in this epoch.
	effective Bound
	// earlier holds, for the places that its last report did not touch, the last report that did.
	earlier *[places]uint64
}

// touched returns the last of its reports that followed a message to p.
func (r *regulator) touched(p Place) uint64 {
	if r.last.Touched.has(p) {
		return r.last.Number
	}
	return r.earlier[p]
}

// Board holds the latest report of every regulator, and derives their bounds.
//
// A waiting federate's own bound is only what it could prove alone, and repeating that
// would creep forward by one lookahead per round. Instead, everyone finds the earliest
// time at which anybody could send if nothing were in flight, which bounds every wake-up.
type Board struct {
	scale      Scale
	epoch      uint64
	regulators []*regulator
	byPlace    [places]*regulator
	stale      bool
}

// NewBoard returns a board with no regulator.
func NewBoard(scale Scale) *Board { return &Board{scale: scale} }

// Epoch names the present set of regulators.
func (b *Board) Epoch() uint64 { return b.epoch }

// Add makes p a regulator that is not yet heard. All boards must get the same epochs in the same order.
func (b *Board) Add(p Place, epoch uint64) {
	b.Remove(p, epoch)
	b.byPlace[p] = &regulator{place: p, earlier: new([places]uint64)}
	b.regulators = append(b.regulators, b.byPlace[p])
}

// Remove ends the regulation of p. Its messages must have arrived or be lost for good.
func (b *Board) Remove(p Place, epoch uint64) {
	b.epoch = epoch
	b.stale = true
	kept := b.regulators[:0]
	for _, r := range b.regulators {
		// What was proved from the old set does not hold against a new regulator.
		r.effective = r.last.Bound
		if r.place != p {
			kept = append(kept, r)
		}
	}
	b.regulators = kept
	b.byPlace[p] = nil
}

// Regulates reports whether p is a regulator.
func (b *Board) Regulates(p Place) bool { return b.byPlace[p] != nil }

// Post records the next report of p, and keeps nothing of it.
func (b *Board) Post(p Place, report *Report) {
	r := b.byPlace[p]
	if r == nil {
		return
	}
	// In lockstep each report touches the same places, and this does nothing.
	for i, word := range r.last.Touched {
		for word &^= report.Touched[i]; word != 0; word &= word - 1 {
			r.earlier[i*64+bits.TrailingZeros64(word)] = r.last.Number
		}
	}
	seen := append(r.last.Seen[:0], report.Seen...)
	r.last = *report
	r.last.Seen = seen
	b.stale = true
}

// Row returns the last report of regulator p and, by place, which of its reports last touched there.
// With SetRow it brings a newcomer's board up to date.
func (b *Board) Row(p Place) (*Report, []uint64) {
	r := b.byPlace[p]
	touched := make([]uint64, places)
	for to := range touched {
		touched[to] = r.touched(Place(to))
	}
	return &r.last, touched
}

// SetRow takes what Row returned at p itself.
func (b *Board) SetRow(p Place, report *Report, touched []uint64) {
	if r := b.byPlace[p]; r != nil {
		b.Post(p, report)
		copy(r.earlier[:], touched)
	}
}

// seen appends, by place, the number of the last report from each regulator.
func (b *Board) seen(numbers []uint64) []uint64 {
	for _, r := range b.regulators {
		for len(numbers) <= int(r.place) {
			numbers = append(numbers, 0)
		}
		numbers[r.place] = r.last.Number
	}
	return numbers
}

// isSettled reports whether the last report of r took account of all that was reported as sent to it.
func (b *Board) isSettled(r *regulator) bool {
	if !r.last.Waiting || r.last.Epoch != b.epoch {
		return false
	}
	for _, sender := range b.regulators {
		touched := sender.touched(r.place)
		if sender != r && touched > 0 && (int(sender.place) >= len(r.last.Seen) || r.last.Seen[sender.place] < touched) {
			return false
		}
	}
	return true
}

func (b *Board) derive() {
	if !b.stale {
		return
	}
	b.stale = false
	earliest := Never
	for _, r := range b.regulators {
		r.settled = b.isSettled(r)
		if r.settled {
			earliest = min(earliest, r.last.IfUndisturbed)
		} else {
			earliest = min(earliest, r.last.Bound)
		}
	}
	for _, r := range b.regulators {
		r.effective = max(r.effective, r.last.Bound)
		if r.settled {
			woken := b.scale.Add(wakePosition(earliest, r.last.Available), r.last.Lookahead)
			r.effective = max(r.effective, min(r.last.IfUndisturbed, woken))
		}
	}
}

// wakePosition is the earliest position of a federate that is woken by a message which bound allows.
func wakePosition(bound Bound, available bool) Bound {
	if available {
		return bound
	}
	return After(bound.Time())
}

// GALT returns the least bound of the regulators other than self, and whether there is one.
func (b *Board) GALT(self Place) (galt Bound, defined bool) {
	b.derive()
	galt = Never
	for _, r := range b.regulators {
		if r.place != self {
			galt = min(galt, r.effective)
			defined = true
		}
	}
	return galt, defined
}

// Standing is what a board knows of one regulator.
type Standing struct {
	Place Place
	Bound Bound
	// Heard is false until its first report. Waiting says that it waits for others itself.
	Heard, Waiting bool
}

// Standings describes every regulator, oldest first.
func (b *Board) Standings() []Standing {
	b.derive()
	all := make([]Standing, len(b.regulators))
	for i, r := range b.regulators {
		all[i] = Standing{r.place, r.effective, r.last.Number > 0, r.settled}
	}
	return all
}
