package saves

import (
	"strings"
	"testing"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

func TestEachTierOfRankIsReadAsOlderSavesSpellIt(t *testing.T) {
	for _, c := range []struct {
		text   string
		number uint64
		want   lbts.Rank
	}{
		{text: "alice", number: 3, want: lbts.Rank{Name: "alice", Number: 3}},
		{text: "\x00alice\x00\x00\x00\x00\x00\x00\x00\x01\x02", number: 1<<32 - 7, want: lbts.Rank{Tier: lbts.First, Name: "alice", Number: 258}},
		{text: strings.Repeat("\xff", hla.MaxName+1), want: lbts.Rank{Tier: lbts.Last}},
	} {
		var w wire.Buffer
		w.Text(c.text)
		w.Uint(c.number)
		saveRank(&w, c.want)

		r := wire.Read(w.B)
		older := loadRank(&r)
		newer := loadRank(&r)
		if older != c.want || newer != c.want || r.More() {
			t.Errorf("got %+v and %+v, want %+v", older, newer, c.want)
		}
	}
}
