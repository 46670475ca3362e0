package peer_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer/internal/base/wire"
	"github.com/meshrti/meshrti/peer/internal/core"
	"github.com/meshrti/meshrti/peer/internal/services/bus"
)

// The files in testdata/wire pin the wire format. A sample is a line with its kind, and then indented lines with its fields:
//
//	name=0a14      These bytes.
//	name="text"    A length and this text.
//	name~e807      Any number, such as a timestamp. The value is an example.
//	name~"text"    A length and any bytes.
//	name*0a14      Any bytes of this length, such as a random identity.
//	name...        The rest, which other samples pin.
//
// Real peers must send each sample in the conversations, and their receivers must read it and carry on.

const theRule = `Peers of earlier builds depend on this. Read "Adding to the wire" in docs/formats.md.`

type sample struct {
	kind, about string
	fields      []sampleField
}

type sampleField struct{ name, operator, value string }

var fieldPattern = regexp.MustCompile(`^(\w+)(?:([=~*])("(?:[^"\\]|\\.)*"|[0-9a-f]+)|(\.\.\.))(?: |$)`)

func readSamples(t *testing.T) (samples []*sample) {
	for _, path := range must(filepath.Glob("testdata/wire/*.txt")) {
		for line := range strings.Lines(string(must(os.ReadFile(path)))) {
			text := strings.TrimSpace(line)
			switch {
			case text == "" || text[0] == '#':
			case line[0] == '\t':
				latest := samples[len(samples)-1]
				latest.fields = append(latest.fields, parseFields(t, text)...)
			default:
				kind, about, _ := strings.Cut(text, ": ")
				samples = append(samples, &sample{kind: kind, about: about})
			}
		}
	}
	return samples
}

func parseFields(t *testing.T, text string) (fields []sampleField) {
	for text != "" {
		match := fieldPattern.FindStringSubmatch(text)
		if match == nil {
			t.Fatalf("cannot read the field %q", text)
		}
		fields = append(fields, sampleField{name: match[1], operator: match[2] + match[4], value: match[3]})
		text = text[len(match[0]):]
	}
	return fields
}

func (f sampleField) isText() bool { return strings.HasPrefix(f.value, `"`) }

func (f sampleField) encoded() []byte {
	if !f.isText() {
		return must(hex.DecodeString(f.value))
	}
	var w wire.Buffer
	w.Text(must(strconv.Unquote(f.value)))
	return w.B
}

// cut takes the field off the start of content.
func (f sampleField) cut(content []byte) (rest []byte, matches bool) {
	r := wire.Read(content)
	switch {
	case f.operator == "...":
		return nil, true
	case f.operator == "=":
		return bytes.CutPrefix(content, f.encoded())
	case f.operator == "*":
		for range f.encoded() {
			r.Byte()
		}
	case f.isText():
		r.Bytes()
	default:
		r.Uint()
	}
	return r.Rest(), r.OK()
}

// compare returns how many of the sample's fields content starts with, and whether it is the sample and no more.
func (s *sample) compare(content []byte) (fields int, matches bool) {
	for i, field := range s.fields {
		content, matches = field.cut(content)
		if !matches {
			return i, false
		}
	}
	return len(s.fields), len(content) == 0
}

// check returns an error that describes the nearest miss, unless one of the contents is the sample.
func (s *sample) check(contents [][]byte) error {
	err := fmt.Errorf("no peer sent a %s", s.kind)
	most := -1
	for _, content := range contents {
		fields, matches := s.compare(content)
		if matches {
			return nil
		}
		if fields <= most {
			continue
		}

		most = fields
		where := "has more at its end"
		if fields < len(s.fields) {
			where = fmt.Sprintf("differs in field %d, %s", fields+1, s.fields[fields].name)
		}
		err = fmt.Errorf("no peer sent the sample %q of %s. The nearest %s: %.300x", s.about, s.kind, where, content)
	}
	return err
}

// converseOnEverything returns all that is sent in the conversations, by kind.
func converseOnEverything(t *testing.T, seed uint64) map[string][][]byte {
	sent := map[string][][]byte{}
	for _, converse := range conversations {
		simulate(t, seed, lan, func(r *rig) {
			captureInto(sent, r.Sim)
			converse(r)
		})
	}
	return sent
}

// Several seeds show that the samples do not depend on the timing or on what is random.
func TestPeersSendAndReadTheGoldenSamples(t *testing.T) {
	samples := readSamples(t)
	for seed := range uint64(3) {
		sent := converseOnEverything(t, seed)
		for _, s := range samples {
			err := s.check(sent[s.kind])
			if err != nil {
				t.Errorf("with seed %d, %v\n%s", seed, err, theRule)
			}
		}
		requireSamples(t, samples, slices.Sorted(maps.Keys(sent)))
	}
}

func requireSamples(t *testing.T, samples []*sample, kinds []string) {
	t.Helper()
	for _, kind := range kinds {
		if !slices.ContainsFunc(samples, func(s *sample) bool { return s.kind == kind }) {
			t.Errorf("%s has no golden sample in testdata/wire.\n%s", kind, theRule)
		}
	}
}

func TestEveryKindOfTheServicesHasAGoldenSample(t *testing.T) {
	var kinds []string
	simulate(t, 1, lan, func(r *rig) {
		r.join("a").inside(func(x *core.Execution) { kinds = registeredKinds(x.Registry) })
	})
	if len(kinds) < 70 {
		t.Fatalf("only these kinds are registered: %v", kinds)
	}
	requireSamples(t, readSamples(t), kinds)
}

func registeredKinds(registry *bus.Registry) (kinds []string) {
	fields := reflect.ValueOf(registry).Elem()
	for kind, handler := range fields.FieldByName("records").Seq2() {
		if !handler.IsNil() {
			kinds = append(kinds, fmt.Sprint("record ", kind.Int()))
		}
	}
	for _, kind := range fields.FieldByName("entries").MapKeys() {
		kinds = append(kinds, fmt.Sprint("entry ", kind.Uint()))
	}
	for _, hooks := range fields.FieldByName("hooks").Seq2() {
		for _, hook := range []string{"Snapshot", "Report"} {
			if !hooks.FieldByName(hook).IsNil() {
				kinds = append(kinds, fmt.Sprint(strings.ToLower(hook), " ", hooks.FieldByName("Section").Uint()))
			}
		}
	}
	return kinds
}

// The layers below the services have no registry. Each numbers its kinds with consecutive constants of one prefix.
func TestEveryKindOfTheLowerLayersHasAGoldenSample(t *testing.T) {
	families := []struct {
		name, prefix string
		first        int
		packages     []string
	}{
		{name: "directory", prefix: "kind", first: 1, packages: []string{"agreement/directory", "core/lifecycle"}},
		{name: "link", prefix: "kind", first: 0, packages: []string{"network/link"}},
		{name: "observer", prefix: "kind", first: 1, packages: []string{"services/observe"}},
		{name: "record", prefix: "record", first: 1, packages: []string{"agreement/ledger"}},
		{name: "ledger", prefix: "entry", first: 1, packages: []string{"agreement/ledger"}},
	}
	samples := readSamples(t)
	for _, family := range families {
		var kinds []string
		for _, name := range constantsIn(family.packages) {
			if strings.HasPrefix(name, family.prefix) {
				kinds = append(kinds, fmt.Sprint(family.name, " ", family.first+len(kinds)))
			}
		}
		if len(kinds) == 0 {
			t.Errorf("%v have no constant that starts with %q", family.packages, family.prefix)
		}
		requireSamples(t, samples, kinds)
	}
}

// constantsIn returns the names of the top-level constants of some internal packages.
func constantsIn(packages []string) (names []string) {
	var declarations []ast.Decl
	for _, dir := range packages {
		for _, path := range must(filepath.Glob(filepath.Join("internal", dir, "*.go"))) {
			if !strings.HasSuffix(path, "_test.go") {
				file := must(parser.ParseFile(token.NewFileSet(), path, nil, 0))
				declarations = append(declarations, file.Decls...)
			}
		}
	}

	for _, declaration := range declarations {
		group, isGroup := declaration.(*ast.GenDecl)
		if !isGroup || group.Tok != token.CONST {
			continue
		}
		for _, spec := range group.Specs {
			names = append(names, spec.(*ast.ValueSpec).Names[0].Name)
		}
	}
	return names
}
