package encoding_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/omt/internal/corpus"
)

func TestTrailingZerosAreIgnored(t *testing.T) {
	for _, c := range []struct{ dataType, bytes, json string }{
		{"Odd", "00000002 01 000000 00000000", `{"A":2,"B":true}`},
		{"Rank", "0200 0000", `"Master"`},
		{"Id", "6100 000000", `"a"`},
		{"HLAfloat64BE", "4024000000000000 00", "10"},
		{"HLAunicodeString", "00000000 00000000", `""`},
		{"Rest", "00000001 01000000 0000", `[{"A":1,"B":true}]`},
		{"Shorts", "0001 0000 00", "[1,0]"},
	} {
		equal(t, c.dataType, string(must(sample(c.dataType).ToJSON(unhex(c.bytes)))), c.json)
		endsInOne := strings.TrimSuffix(c.bytes, "0") + "1"
		_, err := sample(c.dataType).ToJSON(unhex(endsInOne))
		wantError(t, err, encoding.ErrMalformed, c.dataType)
	}
	equal(t, "a plain codec", must(encoding.Integer16BE.Decode(unhex("0007 00000000"))), 7)
}

func TestAFloat64IsNotTakenForAFloat32AndZeros(t *testing.T) {
	ten := encoding.Float64BE.Encode(10)
	_, err := encoding.Float32BE.Decode(ten)
	wantError(t, err, encoding.ErrMalformed, "4 bytes follow its end")
	_, err = sample("HLAfloat32BE").ToJSON(ten)
	wantError(t, err, encoding.ErrMalformed, "4 bytes follow its end")
}

func TestIsPartOfDecodesWithFourMoreZeros(t *testing.T) {
	plan := encoding.NewPlan(corpus.Load(t, "rpr2-merged/RPR_FOM_v2.0_1516-2010.xml"))
	l := must(plan.Layout("IsPartOfStruct"))
	equal(t, "the value", string(must(l.ToJSON(make([]byte, 24)))), string(must(l.ToJSON(make([]byte, 20)))))
}

func TestRPRExtendedVariantsHaveNoPaddingAroundTheLength(t *testing.T) {
	for _, c := range []struct{ dataType, json, bytes string }{
		{"Packed", `{"discriminant":1,"value":258}`, "01 00000002 0102"},
		{"Packed", `{"discriminant":2,"value":{"Id":"a","Last":9}}`, "02 00000008 61000000 09000000"},
		{"Packed", `{"discriminant":3,"value":{"discriminant":true,"value":7}}`, "03 00000006 01 00000001 07"},
		{"Packed", `{"discriminant":4}`, "04 00000000"},
		// A record that holds one is still aligned to the largest of the discriminant and the alternatives.
		{"Parcel", `{"Before":6,"Small":{"discriminant":true,"value":7},"After":8}`, "06 01 00000001 07 00 0008"},
	} {
		both(t, sample(c.dataType), c.json, c.bytes)
	}
	equal(t, "an unknown alternative", string(must(sample("Parcel").ToJSON(unhex("06 00 00000002 aabb 0008")))),
		`{"Before":6,"Small":{"discriminant":false},"After":8}`)

	whole := unhex("01 00000002 0102")
	for size := range whole {
		_, err := sample("Packed").ToJSON(slices.Clip(whole[:size]))
		wantError(t, err, encoding.ErrMalformed, "it ends after")
	}
}
