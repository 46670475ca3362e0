package observe

import (
	"encoding/hex"
	"testing"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

func TestATimeKeepsTheFormThatRecordingsHave(t *testing.T) {
	for stored, time := range map[string]hla.Time{
		"00":                 {},
		"0100":               hla.Int(0),
		"01ac02":             hla.Int(300),
		"020000000000000000": hla.Float(0),
		"02000000000000f83f": hla.Float(1.5),
	} {
		var w wire.Buffer
		WriteTime(&w, time)
		r := wire.Read(w.B)
		read := ReadTime(&r)
		if hex.EncodeToString(w.B) != stored || read != time {
			t.Errorf("%v is written as %x and read as %v; want %s", time, w.B, read, stored)
		}
	}
}
