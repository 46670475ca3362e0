package encoding_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/omt/internal/corpus"
	"github.com/meshrti/meshrti/omt/internal/random"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func wantError(t *testing.T, err, kind error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !errors.Is(err, kind) || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want %q with %q", err, kind, part)
		}
	}
}

func unhex(s string) []byte { return must(hex.DecodeString(strings.ReplaceAll(s, " ", ""))) }

func planOf(dataTypes string) *encoding.Plan {
	module := must(omt.Read("m", []byte("<objectModel><dataTypes><all>"+dataTypes+"</all></dataTypes></objectModel>")))
	return encoding.NewPlan(must(omt.Standard().Merge(module)))
}

var (
	sampleModel = must(omt.Load("../testdata/encodings.xml", "../testdata/harbour.xml"))
	samplePlan  = encoding.NewPlan(sampleModel)
)

func sample(name string) *encoding.Layout { return must(samplePlan.Layout(name)) }

// both checks the conversion in each direction.
func both(t *testing.T, l *encoding.Layout, text, digits string) {
	t.Helper()
	equal(t, text, hex.EncodeToString(must(l.FromJSON([]byte(text)))), hex.EncodeToString(unhex(digits)))
	equal(t, digits, string(must(l.ToJSON(unhex(digits)))), text)
}

func TestEncodings(t *testing.T) {
	for _, c := range []struct{ dataType, json, bytes string }{
		{"Numbers", `{"Tiny":-2,"Real":0.1,"Wide":18446744073709551614,"Token":""}`, "fe000000 cdcccc3d feffffffffffffff"},
		{"HLAfloat32BE", `"-Infinity"`, "ff800000"},
		{"HLAfloat32BE", `"NaN"`, "7fc00000"},
		{"HLAfloat64BE", `1e+300`, "7e37e43c8800759c"},
		{"Rank", `"Cadet"`, "ffff"},
		{"Rank", `"Pilot"`, "feff"},
		{"Rank", `6`, "0600"},
		{"Grids", `[[1,2,3,4,5,-6]]`, "00000001 0102030405fa"},
		{"Marking", `"ab"`, "61620000"},
		{"WideMarking", `"😀"`, "d83dde00 0000"},
		{"Id", `"ab"`, "616200"},
		{"Rest", `[]`, ""},
		{"Rest", `[{"A":1,"B":true},{"A":2,"B":false}]`, "00000001 01000000 00000002 00"},
		{"Padded", `{"Id":"a","Last":9}`, "61000000 09000000"},
		{"Series", `{"Order":1,"Terms":[1,2,3,4],"After":5}`, "0100 0001000200030004 05"},
		{"Duty", `{"discriminant":6,"value":7}`, "06000000 00000007"},
		{"Duty", `{"discriminant":"Master"}`, "02000000"},
		{"Duty", `{"discriminant":9,"value":"abcd"}`, "09000000 61626364"},
		{"Extendable", `{"discriminant":true,"value":[1,2,3]}`, "01000000 00000006 000100020003"},
		{"Extendable", `{"discriminant":false}`, "00000000 00000000"},
		{"Extended", `{"discriminant":1,"value":{"A":2,"B":true}}`, "00000001 00000005 0000000201"},
		{"Extended", `{"discriminant":3}`, "00000003 00000000"},
	} {
		both(t, sample(c.dataType), c.json, c.bytes)
	}
}

func TestUnknownAlternativeIsSkipped(t *testing.T) {
	l := must(planOf(`<fixedRecordData name="R"><field name="V" dataType="V"/><field name="Next" dataType="HLAoctet"/></fixedRecordData>
		<variantRecordData name="V" dataType="HLAoctet" encoding="HLAextendableVariantRecord"/>`).Layout("R"))
	equal(t, "value", string(must(l.ToJSON(unhex("05000000 00000003 aabbcc 07")))), `{"V":{"discriminant":5},"Next":7}`)
}

func TestMalformedBytesNameTheField(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for _, c := range []struct{ dataType, bytes, want string }{
		{"Position", "3ff0000000000000 40", "Position.North: malformed value: it ends after 9 bytes, but at least 16"},
		{"Task", "0100000000000000 00000001 00000000 3ff0000000000000 00000000", "Task.Route[0].North:"},
		{"Task", "0100000000000000 7fffffff", "Task.Route: malformed value: it ends after 12 bytes"},
		{"Task", "", "Task.Job:"},
		{"HLAunicodeString", "7fffffff 0041", "at least 4294967298"},
		{"HLAopaqueData", "ffffffff", "-1 elements"},
		{"HLAfloat32BE", "40240000 00000000", "4 bytes follow its end"},
		{"Odd", "00000001 01 000001", "3 bytes follow its end"},
		{"Grids", "00000004", "4 elements, want 1 to 3"},
		{"Id", "6162", "no terminating zero"},
		{"Rest", "00000001 01000000 0001", "Rest[1].A:"},
		{"Series", "7f00 0001", "Series.Terms:"},
		{"Extended", "00000001 7fffffff", "at least 2147483655"},
		{"Extended", "00000001 00000004 0000000201", "Extended.Odd.B:"},
	} {
		_, err := sample(c.dataType).ToJSON(unhex(c.bytes))
		wantError(t, err, encoding.ErrMalformed, c.want)
	}
	runtime.ReadMemStats(&after)
	equal(t, "under 1 MiB allocated", after.TotalAlloc-before.TotalAlloc < 1<<20, true)
}

func TestUnfitJSONNamesTheField(t *testing.T) {
	for _, c := range []struct{ dataType, json, want string }{
		{"Odd", `{"A":1`, "bad JSON"},
		{"Odd", `{"A":1,"B":true} 2`, "text follows"},
		{"Odd", `[1,true]`, "Odd: value does not fit: want an object, found [1,true]"},
		{"Odd", `{"A":1}`, `Odd.B: value does not fit: "B" is missing`},
		{"Odd", `{"A":1,"B":true,"C":0}`, `"C" does not belong`},
		{"Odd", `{"A":2147483648,"B":true}`, "Odd.A: value does not fit: 2147483648 is not an integer in the range"},
		{"Odd", `{"A":1.5,"B":true}`, "1.5 is not an integer"},
		{"Odd", `{"A":null,"B":true}`, "want an integer, found null"},
		{"Rest", `[{"A":1,"B":true},{"A":1,"B":1}]`, "Rest[1].B: value does not fit: want true or false"},
		{"Real", `1e39`, "beyond a float of 32 bits"},
		{"Rank", `"Admiral"`, `"Admiral" is not an enumerator of Rank`},
		{"Grid", `[1]`, "1 elements, want 6"},
		{"Digest", `"abc"`, "hexadecimal"},
		{"Marking", `"abcde"`, "5 elements, want 4"},
		{"Marking", `"é"`, "cannot hold 'é'"},
		{"Id", `"a\u0000"`, `cannot hold '\x00'`},
		{"Series", `{"Order":1,"Terms":[1],"After":5}`, "Series.Terms: value does not fit: 1 elements, want 4"},
		{"Duty", `{"discriminant":"Cadet"}`, `Duty.Watch: value does not fit: "value" is missing`},
		{"Duty", `{"discriminant":"Master","value":1}`, `"value" does not belong`},
	} {
		_, err := sample(c.dataType).FromJSON([]byte(c.json))
		wantError(t, err, encoding.ErrValue, c.want)
	}
}

func TestDatatypesWithNoLayout(t *testing.T) {
	// chain defines T and n more datatypes, each of which is made of the next.
	chain := func(n int, format string) (xml string) {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, i, i+1)
		}
		return strings.Replace(b.String(), `"T0"`, `"T"`, 1) + fmt.Sprintf(`<fixedRecordData name="T%d"/>`, n)
	}
	const rest = `<arrayData name="Rest" dataType="HLAoctet" encoding="RPRlengthlessArray"/>`
	for cause, xml := range map[string]string{
		"no module defines the datatype U": `<simpleData name="T" representation="U"/>`,
		"24 bits":                          `<basicData name="T" size="24"/>`,
		`"SparseArray" is unknown`:         `<arrayData name="T" dataType="HLAoctet" encoding="SparseArray"/>`,
		`cardinality "Dynamic"`:            `<arrayData name="T" dataType="HLAoctet" cardinality="Dynamic" encoding="HLAfixedArray"/>`,
		"contains itself":                  `<arrayData name="T" dataType="T" encoding="HLAvariableArray"/>`,
		"can take no bytes":                `<arrayData name="T" dataType="HLAtoken" encoding="HLAvariableArray"/>`,
		"more than 268435456 bytes": `<arrayData name="T" dataType="HLAfloat64BE"
			cardinality="99999,99999" encoding="HLAfixedArray"/>`,
		"where one element ends": `<arrayData name="T" dataType="Rest" encoding="HLAvariableArray"/>` + rest,
		"where the field a ends": `<fixedRecordData name="T">
			<field name="a" dataType="Rest"/><field name="b" dataType="HLAoctet"/></fixedRecordData>` + rest,
		"are called a": `<fixedRecordData name="T">
			<field name="a" dataType="HLAoctet"/><field name="a" dataType="HLAoctet"/></fixedRecordData>`,
		"names no enumerator": `<variantRecordData name="T" dataType="HLAboolean">
			<alternative enumerator="Maybe"/></variantRecordData>`,
		"selects both a and b": `<variantRecordData name="T" dataType="HLAoctet">
			<alternative name="a" enumerator="1"/><alternative name="b" enumerator="1"/></variantRecordData>`,
		"discriminant values": `<enumeratedData name="E" representation="HLAoctet">
			<enumerator name="a" values="` + strings.Repeat("1,", 2000) + `"/></enumeratedData>
			<variantRecordData name="T" dataType="E">
			<alternative enumerator="` + strings.Repeat("a,", 2000) + `"/></variantRecordData>`,
		"nested more than 64": chain(20000, `<simpleData name="T%d" representation="T%d"/>`),
		"too many parts": chain(50, `<fixedRecordData name="T%d">
			<field name="a" dataType="T%d"/><field name="b" dataType="T%[2]d"/></fixedRecordData>`),
	} {
		plan := planOf(xml)
		_, err := plan.Layout("T")
		wantError(t, err, encoding.ErrNoLayout, cause)
		must(plan.Layout("HLAunicodeString"))
	}
}

// roundTrips checks random values of every datatype of m, and returns how many have no layout.
func roundTrips(t *testing.T, m *omt.Model) (without int) {
	rng := rand.New(rand.NewPCG(1, 2))
	plan := encoding.NewPlan(m)
	for _, dataType := range m.DataTypes {
		l, err := plan.Layout(dataType.Name)
		if err != nil {
			without++
			continue
		}
		for range 10 {
			text := random.Of(rng, l).JSON
			data := must(l.FromJSON([]byte(text)))
			equal(t, dataType.Name, string(must(l.ToJSON(data))), text)
			equal(t, dataType.Name+" has its least size", len(data) >= l.MinSize, true)
		}
	}
	return without
}

func TestRandomValuesRoundTrip(t *testing.T) {
	equal(t, "datatypes with no layout", roundTrips(t, sampleModel), 0)
}

func TestCorpusValuesRoundTrip(t *testing.T) {
	// These use encodings that they describe only in prose, or a datatype that they never define.
	without := map[string]int{
		"restaurant-2000":            7,
		"restaurant-2010":            1,
		"restaurant-2010-after-mim":  1,
		"portico-restaurant-modules": 1,
		"netn4-merged-2010":          9,
	}
	for _, c := range corpus.Cases(t) {
		equal(t, c.Name+": datatypes with no layout", roundTrips(t, corpus.Load(t, c.Files...)), without[c.Name])
	}
}

func TestPlainCodecs(t *testing.T) {
	type count struct {
		Class []byte
		Count int32
	}
	counts := encoding.VariableArray(encoding.FixedRecord("HLAobjectClassBasedCount",
		encoding.PartOf("HLAobjectClass", encoding.OpaqueData, func(c *count) *[]byte { return &c.Class }),
		encoding.PartOf("HLAcount", encoding.Integer32BE, func(c *count) *int32 { return &c.Count })))
	// Padding counts from the start of the value, not of the buffer.
	data := counts.Append([]byte{0xff}, []count{{Class: []byte{1}, Count: 2}, {Count: 3}})[1:]
	const asJSON = `[{"HLAobjectClass":"01","HLAcount":2},{"HLAobjectClass":"","HLAcount":3}]`
	both(t, sample("HLAobjectClassBasedCounts"), asJSON, hex.EncodeToString(data))
	_, err := counts.Decode(data[:len(data)-1])
	wantError(t, err, encoding.ErrMalformed, "[1].HLAcount")
	decoded := must(counts.Decode(data))
	clear(data)
	equal(t, "a decoded value is a copy", fmt.Sprint(decoded), "[{[1] 2} {[] 3}]")

	equal(t, "ASCII", hex.EncodeToString(must(encoding.EncodeASCIIString("UFO"))), "0000000355464f")
	equal(t, "ASCII", must(encoding.DecodeASCIIString(unhex("0000000355464f"))), "UFO")
	_, err = encoding.EncodeASCIIString("é")
	wantError(t, err, encoding.ErrValue, "HLAASCIIstring")
}

// Whatever decodes gives JSON that encodes and decodes to itself, unless its ASCII text was not ASCII.
func FuzzToJSON(f *testing.F) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i, dataType := range sampleModel.DataTypes {
		l := sample(dataType.Name)
		f.Add(uint8(i), must(l.FromJSON([]byte(random.Of(rng, l).JSON))))
	}
	f.Fuzz(func(t *testing.T, i uint8, data []byte) {
		l := sample(sampleModel.DataTypes[int(i)%len(sampleModel.DataTypes)].Name)
		text, err := l.ToJSON(data)
		if err != nil {
			wantError(t, err, encoding.ErrMalformed, l.Type.Name)
			return
		}
		data, err = l.FromJSON(text)
		if err != nil {
			wantError(t, err, encoding.ErrValue, "ASCII text cannot hold")
			return
		}
		equal(t, l.Type.Name, string(must(l.ToJSON(data))), string(text))
	})
}

// Whatever encodes can be decoded.
func FuzzFromJSON(f *testing.F) {
	rng := rand.New(rand.NewPCG(5, 6))
	for i, dataType := range sampleModel.DataTypes {
		f.Add(uint8(i), []byte(random.Of(rng, sample(dataType.Name)).JSON))
	}
	f.Fuzz(func(t *testing.T, i uint8, text []byte) {
		l := sample(sampleModel.DataTypes[int(i)%len(sampleModel.DataTypes)].Name)
		data, err := l.FromJSON(text)
		if err != nil {
			wantError(t, err, encoding.ErrValue, l.Type.Name)
			return
		}
		must(l.ToJSON(data))
	})
}
