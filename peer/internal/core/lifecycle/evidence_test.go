package lifecycle

import (
	"slices"
	"testing"

	"github.com/meshrti/meshrti/peer/host"
)

func note(from host.ID, execution, stamp uint64) host.Event {
	return host.Event{Kind: host.Posted, ID: from, Note: host.Note{Execution: execution, Stamp: stamp}}
}

func TestEvidenceKeepsTheLatestOfEachSortInOrder(t *testing.T) {
	reset := host.Event{Kind: host.Reset, ID: 1}
	notice := note(1, 7, 2)
	notice.Note.Notice = true

	var v evidence
	for _, e := range []host.Event{note(1, 7, 1), notice, reset, note(2, 7, 1), note(1, 8, 1), note(1, 7, 3)} {
		v.add(e)
	}
	want := []host.Event{notice, reset, note(1, 8, 1), note(1, 7, 3)}
	if got := v.of(1); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEvidenceDropsTheOldestAtItsBound(t *testing.T) {
	var v evidence
	for peer := range host.ID(mostEvidence + 1) {
		v.add(note(peer, 7, 1))
	}
	if len(v.of(0)) != 0 || len(v.of(1)) != 1 || len(v.bySort) != mostEvidence {
		t.Errorf("the two oldest have %v and %v, and %d sorts are kept", v.of(0), v.of(1), len(v.bySort))
	}
}
