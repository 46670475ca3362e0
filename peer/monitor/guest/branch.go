package guest

import (
	"io"
	"math"
	"slices"
	"time"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A recording holds all that happened, and so also what restores undid. The branch
// that stood is the events which led to the state that the federation had at the end.

// span is the events from one number up to another, which is left out.
type span struct {
	from, to int
	// parent is the span before it in its branch, or nil.
	parent *span
}

// branch is spans in the order of the file.
type branch []span

// findBranch returns the branch that stood. The restore of a save that the file does not have starts a branch anew.
func findBranch(file io.ReadSeeker) (branch, error) {
	r, err := newReader(file)
	if err != nil {
		return nil, err
	}
	saves := map[uint64]*span{}
	last := span{to: math.MaxInt}
	for number := 0; ; number++ {
		kind, _, rest, err := r.next()
		if err != nil {
			break // The outline finds out whether the file is whole.
		}
		switch kind {
		case eventSave:
			save := readSave(&rest)
			saves[save.ID] = &span{from: last.from, to: number + 1, parent: last.parent}
		case eventRestore:
			save := readSave(&rest)
			last.from = number
			last.parent = saves[save.ID]
		}
	}
	var stood branch
	for s := &last; s != nil; s = s.parent {
		stood = append(stood, *s)
	}
	slices.Reverse(stood)
	return stood, nil
}

// branchReader reads the events of a branch, and those that hold for every branch.
type branchReader struct {
	file *reader
	left branch
	// read counts the events of the file that were read.
	read int
	// previous is when the last of them came, and skipped is how long the events outside the branch took.
	previous, skipped time.Duration
}

func (b branch) open(file io.ReadSeeker) (*branchReader, error) {
	r, err := newReader(file)
	return &branchReader{file: r, left: b}, err
}

// next is reader.next, with times that leave out what was undone.
func (r *branchReader) next() (kind eventKind, at time.Duration, rest wire.Reader, err error) {
	for {
		kind, at, rest, err = r.file.next()
		if err != nil {
			return 0, 0, rest, err
		}
		if r.read == r.left[0].to {
			r.left = r.left[1:]
		}
		from := r.left[0].from
		stood := r.read >= from
		// A span starts with its restore, and the wait for that was undone too.
		if r.read <= from {
			r.skipped += at - r.previous
		}
		r.read++
		r.previous = at
		if stood || kind == eventStart || kind == eventModel {
			return kind, at - r.skipped, rest, nil
		}
	}
}

// restoreSigns is what gives away a restore in a file of version 1, which marks none.
type restoreSigns struct {
	// undone holds the numbers of the removals after which their object was updated.
	undone map[int]bool
	// wentBack says that a sender's serial numbers went back.
	wentBack bool

	removals map[peer.ObjectInstanceHandle]int
	serials  map[peer.FederateHandle]uint64
}

func newRestoreSigns() restoreSigns {
	return restoreSigns{
		undone:   map[int]bool{},
		removals: map[peer.ObjectInstanceHandle]int{},
		serials:  map[peer.FederateHandle]uint64{},
	}
}

// discovered notes that an object is back in the ordinary way, by a retraction.
func (s *restoreSigns) discovered(object peer.ObjectInstanceHandle) { delete(s.removals, object) }

func (s *restoreSigns) note(number int, m *message) {
	if removal, removed := s.removals[m.object]; removed {
		s.undone[removal] = true
		delete(s.removals, m.object)
	}
	if m.kind == eventRemoval {
		s.removals[m.object] = number
	}
	if m.serial != 0 {
		s.wentBack = s.wentBack || m.serial < s.serials[m.sender]
		s.serials[m.sender] = m.serial
	}
}

// found reports whether there was a restore.
// The results of microservices come in any order, so with those the serial numbers prove nothing.
func (s *restoreSigns) found(model *omt.Model) bool {
	hasServices := slices.ContainsFunc(model.ObjectClasses, func(c *omt.ObjectClass) bool {
		service, _ := c.Microservice() // A class with an error is no microservice.
		return service != nil
	})
	return len(s.undone) > 0 || (s.wentBack && !hasServices)
}
