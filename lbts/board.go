package lbts

import "github.com/meshrti/meshrti/lbts/slots"

// regulator is what a board knows of one regulating federate. One that has not been heard yet has the bound 0.
type regulator struct {
	slot slots.Slot
	last Report
	// quiescent says that it waits for its next message, and has had every message that was reported as sent to it.
	quiescent bool
	// proved is the best bound that has been proved for it in this epoch.
	proved Bound
	// earlier holds, for each slot that is not among the Receivers of its last report, the last report that had it.
	// It is nil until a report leaves out a receiver of the one before, which in lockstep none does.
	earlier *[slots.Max]uint64
}

// lastReportFor returns the number of its last report that followed a message to the receiver, or 0.
func (r *regulator) lastReportFor(receiver slots.Slot) uint64 {
	if r.last.Receivers.Has(receiver) {
		return r.last.Number
	}
	if r.earlier == nil {
		return 0
	}
	return r.earlier[receiver]
}

func (r *regulator) setEarlier(receiver slots.Slot, number uint64) {
	if r.earlier == nil {
		r.earlier = new([slots.Max]uint64)
	}
	r.earlier[receiver] = number
}

// hasSeen returns the number of the last report that r says it had from the sender, or 0.
func (r *regulator) hasSeen(sender slots.Slot) uint64 {
	if int(sender) >= len(r.last.Seen) {
		return 0
	}
	return r.last.Seen[sender]
}

// Board holds the latest report of every regulator, and derives their bounds.
type Board struct {
	scale      Scale
	epoch      uint64
	regulators []*regulator
	bySlot     [slots.Max]*regulator
	// stale says that something has changed since the bounds were last derived.
	stale bool
}

// NewBoard returns a board with no regulator.
func NewBoard(scale Scale) *Board { return &Board{scale: scale} }

// Epoch names the present set of regulators.
func (b *Board) Epoch() uint64 { return b.epoch }

// Add adds a regulator, which holds everyone back until it is heard. All boards must get the same epochs in the same order.
func (b *Board) Add(slot slots.Slot, epoch uint64) {
	b.Remove(slot, epoch)
	r := &regulator{slot: slot}
	b.bySlot[slot] = r
	b.regulators = append(b.regulators, r)
}

// Remove removes a regulator. Its messages must have arrived or be lost for good.
func (b *Board) Remove(slot slots.Slot, epoch uint64) {
	b.epoch = epoch
	b.stale = true
	kept := b.regulators[:0]
	for _, r := range b.regulators {
		// What was proved from the old set does not hold against a new regulator.
		r.proved = r.last.Bound
		if r.slot != slot {
			kept = append(kept, r)
		}
	}
	b.regulators = kept
	b.bySlot[slot] = nil
}

// Regulates reports whether the federate at a slot is a regulator.
func (b *Board) Regulates(slot slots.Slot) bool { return b.bySlot[slot] != nil }

// Post records the next report of a regulator. It copies the report, so the caller may reuse that.
func (b *Board) Post(slot slots.Slot, report *Report) {
	r := b.bySlot[slot]
	if r == nil {
		return
	}

	// In lockstep every report has the same receivers, and this set is empty.
	dropped := r.last.Receivers.Minus(report.Receivers)
	if !dropped.Empty() {
		for receiver := range dropped.All() {
			r.setEarlier(receiver, r.last.Number)
		}
	}

	seen := r.last.Seen[:0]
	seen = append(seen, report.Seen...)
	r.last = *report
	r.last.Seen = seen
	b.stale = true
}

// Reported returns the bound in the last report of a regulator.
func (b *Board) Reported(slot slots.Slot) Bound { return b.bySlot[slot].last.Bound }

// Row returns the last report of a regulator and, for each slot, the last of its reports that followed a message there.
// With SetRow it brings a newcomer's board up to date.
func (b *Board) Row(slot slots.Slot) (last *Report, reportFor []uint64) {
	r := b.bySlot[slot]
	reportFor = make([]uint64, slots.Max)
	for receiver := range reportFor {
		reportFor[receiver] = r.lastReportFor(slots.Slot(receiver))
	}
	return &r.last, reportFor
}

// SetRow takes what Row returned on the regulator's own board.
func (b *Board) SetRow(slot slots.Slot, last *Report, reportFor []uint64) {
	r := b.bySlot[slot]
	if r == nil {
		return
	}
	b.Post(slot, last)
	for receiver, number := range reportFor[:min(len(reportFor), slots.Max)] {
		r.setEarlier(slots.Slot(receiver), number)
	}
}

// appendSeen appends, by slot, the number of the last report from each regulator.
func (b *Board) appendSeen(numbers []uint64) []uint64 {
	for _, r := range b.regulators {
		for len(numbers) <= int(r.slot) {
			numbers = append(numbers, 0)
		}
		numbers[r.slot] = r.last.Number
	}
	return numbers
}

// isQuiescent reports whether r waits, and its last report took account of all that was reported as sent to it.
func (b *Board) isQuiescent(r *regulator) bool {
	if !r.last.Waiting || r.last.Epoch != b.epoch {
		return false
	}
	for _, sender := range b.regulators {
		if sender != r && r.hasSeen(sender.slot) < sender.lastReportFor(r.slot) {
			return false
		}
	}
	return true
}

// derive works out the best bound of each regulator from the reports.
func (b *Board) derive() {
	if !b.stale {
		return
	}
	b.stale = false

	// The earliest message that anybody can still send is the first that could wake a quiescent regulator.
	earliest := Never
	for _, r := range b.regulators {
		r.quiescent = b.isQuiescent(r)
		if r.quiescent {
			earliest = min(earliest, r.last.IfUndisturbed)
		} else {
			earliest = min(earliest, r.last.Bound)
		}
	}

	for _, r := range b.regulators {
		r.proved = max(r.proved, r.last.Bound)
		if r.quiescent {
			position := wakePosition(earliest, r.last.Available)
			ifWoken := b.scale.Add(position, r.last.Lookahead)
			r.proved = max(r.proved, min(r.last.IfUndisturbed, ifWoken))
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
func (b *Board) GALT(self slots.Slot) (galt Bound, defined bool) {
	b.derive()
	galt = Never
	for _, r := range b.regulators {
		if r.slot != self {
			galt = min(galt, r.proved)
			defined = true
		}
	}
	return galt, defined
}

// Standing is what a board knows of one regulator.
type Standing struct {
	Slot  slots.Slot
	Bound Bound
	// Heard is false until its first report. Waiting says that it waits for others itself.
	Heard, Waiting bool
}

// Standings describes every regulator, oldest first.
func (b *Board) Standings() []Standing {
	b.derive()
	all := make([]Standing, len(b.regulators))
	for i, r := range b.regulators {
		all[i] = Standing{Slot: r.slot, Bound: r.proved, Heard: r.last.Number > 0, Waiting: r.quiescent}
	}
	return all
}
