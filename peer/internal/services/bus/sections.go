package bus

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Section tags one part's share of a snapshot or of a departure report. The numbers are part of the wire format.
//
// The sections of a snapshot are restored in ascending order, so a part may rely on the state of those with lower tags.
// A peer skips a section that it does not know if the tag is wire.FirstOptional or more. Otherwise it cannot stay a member.
type Section byte

// The sections. They are spaced so that a new one can be restored between two old ones.
const (
	SectionFederation Section = 8
	SectionObjects    Section = 16
	SectionPoints     Section = 24
	SectionTime       Section = 32
	SectionOwnership  Section = 40
	SectionAdvisories Section = 48
	SectionCalls      Section = 56
	SectionManagement Section = 64
	SectionSaves      Section = 72
	SectionPause      Section = 80
)

// sections holds the bodies of the sections of one snapshot or report.
type sections map[Section][]byte

// taggedParts returns the parts that have a section, in the order of their tags.
func (m *Membership) taggedParts() []Hooks {
	var tagged []Hooks
	for _, p := range m.registry.hooks {
		if p.Section != 0 {
			tagged = append(tagged, p)
		}
	}
	slices.SortFunc(tagged, func(p, q Hooks) int { return cmp.Compare(p.Section, q.Section) })
	return tagged
}

// readSections reads sections up to the end of r. It fails at one that is neither known nor optional.
func (m *Membership) readSections(r *wire.Reader) (sections, error) {
	found := sections{}
	for r.More() {
		tag, body := r.Section()
		if !r.OK() {
			break
		}
		known := slices.ContainsFunc(m.registry.hooks, func(p Hooks) bool { return tag != 0 && p.Section == Section(tag) })
		if !known && tag < wire.FirstOptional {
			return nil, fmt.Errorf("section %d: %w", tag, wire.ErrUnknownKind)
		}
		found[Section(tag)] = body
	}
	return found, r.Err()
}

// FindSection returns the body of one section of a snapshot, or nil.
func FindSection(snapshot []byte, wanted Section) []byte {
	r := wire.Read(snapshot)
	for r.More() {
		tag, body := r.Section()
		if Section(tag) == wanted {
			return body
		}
	}
	return nil
}

// Snapshot writes each part's state for a new member.
func (m *Membership) Snapshot(w *wire.Buffer) {
	for _, p := range m.taggedParts() {
		if p.Snapshot != nil {
			w.Section(byte(p.Section), p.Snapshot)
		}
	}
}

// Restore reads what Snapshot wrote, which must be all that is left in r.
func (m *Membership) Restore(r *wire.Reader) error {
	found, err := m.readSections(r)
	if err != nil {
		return err
	}

	for _, p := range m.taggedParts() {
		body, present := found[p.Section]
		if p.Restore == nil || (!present && p.Section >= wire.FirstOptional) {
			continue
		}
		section := wire.Read(body)
		p.Restore(&section)
		if !section.OK() {
			return fmt.Errorf("section %d: %w", p.Section, section.Err())
		}
	}
	return nil
}

// A departure report is the Since of the federate that leaves, and then a section for each part that has something to say.
type departureReport struct {
	since    uint64
	sections sections
}

// readReport reads what Report or Merge wrote. A member that does not know of the federate sends an empty report.
// If the report cannot be read, this peer leaves the execution.
func (m *Membership) readReport(encoded []byte) departureReport {
	if len(encoded) == 0 {
		return departureReport{}
	}
	r := wire.Read(encoded)
	since := r.Uint()
	found, err := m.readSections(&r)
	if err != nil {
		m.entries.End(wire.Incompatible(fmt.Errorf("the report on a federate that has left: %w", err)))
	}
	return departureReport{since: since, sections: found}
}

// Report returns what each part knows of a federate that is leaving.
func (m *Membership) Report(f *Federate, action hla.ResignAction) []byte {
	var w wire.Buffer
	w.Uint(f.Since)
	for _, p := range m.taggedParts() {
		if p.Report != nil && m.roster.self != nil {
			w.Section(byte(p.Section), func(w *wire.Buffer) { p.Report(f, action, w) })
		}
	}
	return w.B
}

// Merge makes one account of several reports on one federate. Only the reports with the latest Since count,
// because the others tell of what a restore has replaced.
func (m *Membership) Merge(encoded [][]byte) []byte {
	reports := make([]departureReport, len(encoded))
	var since uint64
	for i := range encoded {
		reports[i] = m.readReport(encoded[i])
		since = max(since, reports[i].since)
	}

	var w wire.Buffer
	w.Uint(since)
	for _, p := range m.taggedParts() {
		if p.Merge == nil {
			continue
		}
		shares := make([][]byte, len(reports))
		for i, report := range reports {
			if report.since == since {
				shares[i] = report.sections[p.Section]
			}
		}
		merged := p.Merge(shares)
		w.Section(byte(p.Section), func(w *wire.Buffer) { w.Raw(merged) })
	}
	return w.B
}
