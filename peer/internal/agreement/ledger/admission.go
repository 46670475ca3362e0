package ledger

import (
	"errors"
	"slices"

	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// ErrFull means that an execution has members.Max members.
var ErrFull = errors.New("the execution has no room for another peer")

// Admit asks, at the steward, that a peer become a member.
func (l *Ledger) Admit(a Applicant) error {
	if len(l.members) == members.Max {
		return ErrFull
	}
	s := &l.steward
	s.applicants = slices.DeleteFunc(s.applicants, func(earlier Applicant) bool { return earlier.ID == a.ID })
	if len(s.applicants) < members.Max && !slices.Contains(l.beingAdmitted(), a) {
		s.applicants = append(s.applicants, a)
	}
	return nil
}

// appendAdmission puts all waiting applicants in one entry.
func (l *Ledger) appendAdmission() {
	s := &l.steward
	if len(s.applicants) == 0 || !l.mayAppend() {
		return
	}
	var payload wire.Buffer
	for _, a := range s.applicants {
		a.Encode(&payload)
	}
	s.applicants = nil
	l.appendEntry(entry{kind: entryAdmit, payload: payload.B})
}

// beingAdmitted returns the applicants of the entries that are held but not applied.
func (l *Ledger) beingAdmitted() []Applicant {
	var applicants []Applicant
	for _, e := range l.pending {
		if e.kind == entryAdmit {
			listed, _ := applicantsOf(&e) // A malformed entry is dealt with when it is applied.
			applicants = append(applicants, listed...)
		}
	}
	return applicants
}

func applicantsOf(admission *entry) ([]Applicant, error) {
	var applicants []Applicant
	r := wire.Read(admission.payload)
	for r.More() {
		a := DecodeApplicant(&r)
		if r.OK() {
			applicants = append(applicants, a)
		}
	}
	return applicants, r.Err()
}

// applyAdmission gives each applicant the next number and the first free slot, and returns the new members.
func (l *Ledger) applyAdmission(e *entry) members.Set {
	var admitted members.Set
	applicants, err := applicantsOf(e)
	if err != nil {
		l.cannotRead("entry", byte(e.kind), err)
		return admitted
	}

	for _, a := range applicants {
		freeSlot := slices.Index(l.bySlot[:], nil)
		if freeSlot < 0 || l.ByID(a.ID) != nil {
			continue
		}
		m := &Member{Applicant: a, Number: l.lastNumber + 1, Slot: members.Slot(freeSlot)}
		// A newcomer promises everyone as it enters, and it could not enter until this member held the entry.
		l.add(m, e.heldAt)
		admitted = admitted.With(m.Slot)
	}
	return admitted
}

// welcome sends new members their snapshot.
func (l *Ledger) welcome(admitted members.Set) {
	if admitted.Empty() {
		return
	}
	for _, m := range l.list(admitted) {
		l.app.Welcome(m)
	}
	var snapshot wire.Buffer
	l.writeSnapshot(&snapshot)
	l.sendBytes(admitted, recordSnapshot, snapshot.B)
}
