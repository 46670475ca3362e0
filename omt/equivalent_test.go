package omt_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/internal/corpus"
)

var xmlDeclaration = regexp.MustCompile(`\A\s*<\?xml[^>]*>`)

// resavings are ways to save a module's text that leave its meaning alone.
var resavings = []struct {
	name string
	save func(text string) string
}{
	{"other line ends and indentation", func(text string) string {
		return strings.NewReplacer("\r\n", "\n\t", "\n", "\r\n  ").Replace(text)
	}},
	{"UTF-16", func(text string) string {
		return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
	}},
	{"ISO-8859-1", func(text string) string {
		if !strings.HasPrefix(strings.TrimSpace(text), "<") {
			return text + "\n" // a FED file cannot declare an encoding
		}
		encoder := encoding.HTMLEscapeUnsupported(charmap.ISO8859_1.NewEncoder())
		return `<?xml version="1.0" encoding="ISO-8859-1"?>` + must(encoder.String(text))
	}},
}

// meaning lists what an RTI acts on, in an order that does not depend on handles.
func meaning(m *omt.Model) []string {
	lines := []string{fmt.Sprint(m.Switches, m.NeedsRegulator(), m.TimeType, m.UpdateRates)}
	note := func(parts ...any) { lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(parts...)), " ")) }
	for _, c := range m.ObjectClasses {
		note("class", c.FullName, c.Name, c.Sharing, dimensionNames(m, c.Dimensions), len(c.Attributes))
		for _, h := range c.DirectedInteractions {
			note("class", c.FullName, "takes", m.InteractionClasses[h-1].FullName)
		}
	}
	for _, a := range m.Attributes {
		note("attribute", m.ObjectClasses[a.Class-1].FullName, a.Name, a.DataType, a.Sharing,
			a.Order, a.Transportation, dimensionNames(m, a.Dimensions))
	}
	for _, c := range m.InteractionClasses {
		note("class", c.FullName, c.Name, c.Sharing, c.Order, c.Transportation, dimensionNames(m, c.Dimensions))
	}
	for _, p := range m.Parameters {
		note("parameter", m.InteractionClasses[p.Class-1].FullName, p.Name, p.DataType)
	}
	for _, d := range m.Dimensions {
		note("dimension", d.Name, d.Space, d.UpperBound, d.HasDefault, d.DefaultLower, d.DefaultUpper)
	}
	for _, s := range m.Spaces {
		note("space", s.Name, dimensionNames(m, s.Dimensions))
	}
	for _, t := range m.DataTypes {
		note("datatype", t.Name, t.Kind, t.Bits, t.LittleEndian, t.Uses(), t.Enumerators, t.Cardinality, t.Encoding)
		for i, f := range t.Fields {
			note("datatype", t.Name, i, f.Name, f.Length)
		}
		for i, a := range t.Alternatives {
			note("datatype", t.Name, i, a.Name, a.Enumerators)
		}
	}
	slices.Sort(lines)
	return lines
}

// mergesWithItsEquivalents checks each other form of m's modules after them, before them and by itself.
func mergesWithItsEquivalents(t *testing.T, m *omt.Model) {
	t.Helper()
	want := meaning(m)
	check := func(what string, modules []*omt.Module) {
		t.Helper()
		merged, err := omt.Standard().Merge(modules...)
		if err != nil {
			t.Errorf("%s: %v", what, err)
			return
		}
		got := meaning(merged)
		for i := range max(len(got), len(want)) {
			if i == len(got) || i == len(want) || got[i] != want[i] {
				t.Errorf("%s: got %q, want %q", what, got[i:min(i+1, len(got))], want[i:min(i+1, len(want))])
				return
			}
		}
	}
	inAnyOrder := func(what string, others ...*omt.Module) {
		t.Helper()
		check(what+", alone", others)
		check(what+", first", slices.Concat(others, m.Modules))
		check(what+", last", slices.Concat(m.Modules, others))
	}
	inAnyOrder("the model's XML", must(omt.Read("HLAcurrentFDD", []byte(m.XML()))))
	for _, way := range resavings {
		var others []*omt.Module
		for _, module := range m.Modules {
			text := xmlDeclaration.ReplaceAllString(module.Text(), "")
			others = append(others, must(omt.Read("copy of "+module.Name, []byte(way.save(text)))))
		}
		inAnyOrder(way.name, others...)
	}
}

func TestTheCorpusMergesWithItsEquivalents(t *testing.T) {
	for _, c := range corpus.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			mergesWithItsEquivalents(t, corpus.Load(t, c.Files...))
		})
	}
}

func TestOtherRTIsFormsMergeWithTheirEquivalents(t *testing.T) {
	for _, c := range otherRTIsForms {
		t.Run(c.name, func(t *testing.T) { mergesWithItsEquivalents(t, must(load(c.text))) })
	}
}

func TestRandomModelsMergeWithTheirEquivalents(t *testing.T) {
	const seeds = 60
	loaded := 0
	for seed := range uint64(seeds) {
		a := author{rand.New(rand.NewPCG(seed, 0))}
		texts := []string{a.module(), a.module()}
		m, err := load(texts...)
		if err != nil { // The two contradict each other.
			m, err = load(texts[0])
		}
		if err != nil {
			continue
		}
		loaded++
		mergesWithItsEquivalents(t, m)
		if t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, strings.Join(texts, "\n\n"))
		}
	}
	equal(t, "most models load", loaded > seeds/2, true)
}

func TestAnEnumeratorWithTwoValuesIsRepeatedButNotChanged(t *testing.T) {
	cargo := func(second string) string {
		return xmlModel(`<dataTypes><all><enumeratedData name="Cargo" representation="HLAoctet">
			<enumerator name="Coal" values="1"/><enumerator name="Coal" values="` + second + `"/></enumeratedData></all></dataTypes>`)
	}
	mergesWithItsEquivalents(t, must(load(cargo("2"))))
	_, err := load(cargo("2"), cargo("3"))
	wantError(t, err, `for Coal the value "3"`)
}
