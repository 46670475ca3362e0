package omt_test

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/internal/corpus"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func dimensionNames(m *omt.Model, handles []omt.DimensionHandle) []string {
	names := []string{}
	for _, h := range handles {
		names = append(names, m.Dimensions[h-1].Name)
	}
	slices.Sort(names)
	return names
}

func TestCorpus(t *testing.T) {
	for _, c := range corpus.Cases(t) {
		t.Run(c.Name, func(t *testing.T) {
			m := corpus.Load(t, c.Files...)
			equal(t, "summary", m.Summary(), c.Summary)
			equal(t, "check", m.Check(), nil)
			for _, p := range c.Probes {
				probe(t, m, p)
			}
			stepwise := omt.Standard()
			for _, module := range slices.Concat(m.Modules, m.Modules) {
				stepwise = must(stepwise.Merge(module))
			}
			if !reflect.DeepEqual(stepwise, m) {
				t.Error("merging the modules one by one, twice over, gives another model")
			}
		})
	}
}

func count[T any](list []T, wanted func(T) bool) (n int) {
	for _, v := range list {
		if wanted(v) {
			n++
		}
	}
	return n
}

// probe counts only the members that the files state: the built-in MIM holds those of both editions.
func probe(t *testing.T, m *omt.Model, p corpus.Probe) {
	what := p.ObjectClass + p.InteractionClass + " " + p.Attribute
	var order omt.Order
	var transportation omt.Transportation
	var dimensions []omt.DimensionHandle
	if p.ObjectClass != "" {
		c := must(m.ObjectClass(p.ObjectClass))
		dimensions = c.Dimensions
		if p.Attributes != nil {
			equal(t, what, count(c.Attributes, func(a *omt.Attribute) bool { return a.Stated && a.Class != 1 }), *p.Attributes)
		}
		if p.Attribute != "" {
			a := must(c.Attribute(p.Attribute))
			equal(t, what, a.Class, c.Handle)
			order = a.Order
			transportation = a.Transportation
			dimensions = a.Dimensions
		}
	} else {
		c := must(m.InteractionClass(p.InteractionClass))
		order = c.Order
		transportation = c.Transportation
		dimensions = c.Dimensions
		if p.Parameters != nil {
			equal(t, what, count(c.Parameters, func(p *omt.Parameter) bool { return p.Stated && p.Class != 1 }), *p.Parameters)
		}
	}
	if p.Order != "" {
		equal(t, what, order.String(), p.Order)
	}
	if p.Transportation != "" {
		equal(t, what, transportation.String(), p.Transportation)
	}
	if p.Dimensions != nil {
		equal(t, what, dimensionNames(m, dimensions), *p.Dimensions)
	}
}

// The built-in parts always stand in a merge, so a published MIM is compared with them
// under other names: with every "HLA" spelled "XYZ" it loads as an ordinary module.
func TestBuiltInMIMMatchesThePublishedOnes(t *testing.T) {
	load := func(file string) map[string]string {
		text := string(must(os.ReadFile(corpus.Path(t, file))))
		text = strings.ReplaceAll(text, "HLA", "XYZ")
		text = strings.NewReplacer("XYZreliable", "HLAreliable", "XYZbestEffort", "HLAbestEffort").Replace(text)
		module := must(omt.Read(file, []byte(text)))
		isRenamed := func(at omt.Place) bool { return !at.BuiltIn() }
		return facts(must(omt.Standard().Merge(module)), isRenamed)
	}
	want := load("ieee-mim-2025/HLAstandardMIM-2025.xml")
	for name, fact := range load("ieee-mim-2010/HLAstandardMIM.xml") {
		// 2025 moved dimensions from the attributes to their class; we have both.
		if name != "class HLAobjectRoot.HLAmanager.HLAfederate" {
			want[name] = fact
		}
	}
	got := facts(omt.Standard(), omt.Place.BuiltIn)
	for name := range want {
		equal(t, name, got[name], want[name])
	}
	equal(t, "number of parts", len(got), len(want))
}

// facts describes the parts of m whose place is wanted.
func facts(m *omt.Model, wanted func(omt.Place) bool) map[string]string {
	all := map[string]string{}
	rename := strings.NewReplacer("HLAobjectRoot.XYZ", "HLA", "HLAinteractionRoot.XYZ", "HLA", "XYZ", "HLA")
	note := func(at omt.Place, name, fact string) {
		if wanted(at) {
			all[rename.Replace(name)] = rename.Replace(fact)
		}
	}
	for _, c := range m.ObjectClasses {
		note(c.Place, "class "+c.FullName, fmt.Sprint(c.Sharing, dimensionNames(m, c.Dimensions)))
	}
	for _, a := range m.Attributes {
		c := m.ObjectClasses[a.Class-1]
		available := slices.Compact(dimensionNames(m, slices.Concat(a.Dimensions, c.Dimensions)))
		note(a.Place, c.FullName+"/"+a.Name, fmt.Sprint(a.DataType, a.Sharing, a.Order, a.Transportation, available))
	}
	for _, c := range m.InteractionClasses {
		note(c.Place, "class "+c.FullName, fmt.Sprint(c.Sharing, c.Order, c.Transportation, dimensionNames(m, c.Dimensions)))
	}
	for _, p := range m.Parameters {
		note(p.Place, m.InteractionClasses[p.Class-1].FullName+"/"+p.Name, p.DataType)
	}
	for _, d := range m.Dimensions {
		note(d.Place, "dimension "+d.Name, fmt.Sprint(d.UpperBound, d.HasDefault))
	}
	for _, d := range m.DataTypes {
		fact := fmt.Sprint(d.Kind, d.Bits, d.LittleEndian, d.Uses(), d.Enumerators, d.Cardinality)
		for _, f := range d.Fields {
			fact += " " + f.Name
		}
		if d.Kind != omt.Basic {
			fact += " " + d.Encoding
		}
		note(d.Place, "datatype "+d.Name, fact)
	}
	return all
}

func BenchmarkLoadRPR2(b *testing.B) {
	data := must(os.ReadFile(corpus.Path(b, "rpr2-merged/RPR_FOM_v2.0_1516-2010.xml")))
	module := must(omt.Read("rpr", data))
	b.Run("read", func(b *testing.B) {
		b.SetBytes(int64(len(data)))
		for b.Loop() {
			must(omt.Read("rpr", data))
		}
	})
	b.Run("merge", func(b *testing.B) {
		for b.Loop() {
			must(omt.Standard().Merge(module))
		}
	})
}
