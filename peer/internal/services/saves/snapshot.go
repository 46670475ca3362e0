package saves

import (
	"bytes"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/internal/base/members"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

func (p *Part) snapshot(w *wire.Buffer) {
	writeRound(w, p.scheduled)
	writeRound(w, p.current)
}

func (p *Part) restore(r *wire.Reader) {
	p.scheduled = readRound(r)
	p.current = readRound(r)
}

// writeRound writes what all members know of a round, which may be nil.
func writeRound(w *wire.Buffer, round *roundState) {
	w.Bool(round != nil)
	if round == nil {
		return
	}
	w.Fixed(round.id)
	w.Bool(round.isRestore)
	w.Text(round.label)
	w.Bool(round.timed)
	w.Fixed(uint64(round.at))
	w.Byte(byte(round.requester))
	w.Fixed(round.saveID)
	w.Bytes(round.manifest)
	w.Byte(byte(round.phase))
	members.EncodeSet(w, round.begun)
	members.EncodeSet(w, round.done)
	w.Bool(round.sawActivity)
}

func readRound(r *wire.Reader) *roundState {
	isPresent := r.Bool()
	if !isPresent {
		return nil
	}
	round := &roundState{}
	round.id = r.Fixed()
	round.isRestore = r.Bool()
	round.label = r.Text()
	round.timed = r.Bool()
	round.at = lbts.Time(r.Fixed())
	round.requester = members.Slot(r.Byte())
	round.saveID = r.Fixed()
	round.manifest = bytes.Clone(r.Bytes())
	round.phase = phase(r.Byte())
	round.begun = members.DecodeSet(r)
	round.done = members.DecodeSet(r)
	round.sawActivity = r.Bool()
	return round
}
