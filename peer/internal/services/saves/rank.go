package saves

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// A save holds the rank of a waiting message as a text and a 32-bit number. For a federate's own message, those are its name
// and handle. The format has no field for the tier, so the other two tiers are spelled in ways that no federate can be:
//
//	First  "\x00", the name, "\x00" and the number in 8 bytes  any number above math.MaxInt32
//	Last   a text that is longer than any name                 0

// firstTierFrame is how many bytes the text of the first tier has besides the name.
const firstTierFrame = 1 + 1 + 8

func saveRank(w *wire.Buffer, rank lbts.Rank) {
	switch rank.Tier {
	case lbts.First:
		w.Bytes(binary.BigEndian.AppendUint64([]byte("\x00"+rank.Name+"\x00"), rank.Number))
		w.Uint(math.MaxUint32)
	case lbts.Last:
		w.Text(strings.Repeat("\xff", hla.MaxName+1))
		w.Uint(0)
	default:
		w.Text(rank.Name)
		w.Uint(rank.Number)
	}
}

func loadRank(r *wire.Reader) lbts.Rank {
	text := r.Bytes()
	number := r.Uint()
	switch {
	case number > math.MaxInt32 && len(text) >= firstTierFrame:
		name := text[1:][:len(text)-firstTierFrame]
		return lbts.Rank{Tier: lbts.First, Name: string(name), Number: binary.BigEndian.Uint64(text[len(text)-8:])}
	case len(text) > hla.MaxName:
		return lbts.Rank{Tier: lbts.Last}
	}
	return lbts.Rank{Name: string(text), Number: number}
}
