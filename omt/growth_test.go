package omt_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt"
)

func dataTypes(body string) string { return xmlModel("<dataTypes><all>" + body + "</all></dataTypes>") }

// growthCase gives the modules of a model that has n of one thing.
type growthCase struct {
	name    string
	modules func(n int) []string
}

// growthCases returns every case for sizes of up to ten times small. The depth of a class tree
// is limited, so that case goes from 5 levels to 50, each with a fifth of small as attributes.
func growthCases(small int) []growthCase {
	width := small / 5
	return append(slices.Clip(flatCases), growthCase{"levels of classes", func(n int) []string {
		var classes strings.Builder
		for level := range n / width {
			classes.WriteString("(class L" + numbered(fmt.Sprint("(attribute a", level, "_%d)"), width))
		}
		return []string{fedObjects(classes.String() + strings.Repeat(")", n/width))}
	}})
}

var flatCases = []growthCase{
	{"classes side by side", func(n int) []string {
		return []string{objects(numbered(`<objectClass name="C%d"><attribute name="a"/></objectClass>`, n))}
	}},
	{"classes in a FED file", func(n int) []string {
		return []string{fedObjects(numbered("(class C%d (attribute a reliable receive))", n))}
	}},
	{"attributes", func(n int) []string {
		return []string{objects(`<objectClass name="C">` + numbered(`<attribute name="a%d"/>`, n) + "</objectClass>")}
	}},
	{"interaction classes", func(n int) []string {
		return []string{"(FED (interactions " + numbered("(class C%d reliable receive (parameter p))", n) + "))"}
	}},
	{"parameters", func(n int) []string {
		return []string{"(FED (interactions (class C " + numbered("(parameter p%d)", n) + ")))"}
	}},
	{"dimensions", func(n int) []string {
		return []string{"(FED (spaces " + numbered("(space S%d (dimension x))", n) + "))"}
	}},
	{"datatypes", func(n int) []string {
		return []string{dataTypes(numbered(`<fixedRecordData name="T%d"><field name="f" dataType="HLAoctet"/></fixedRecordData>`, n))}
	}},
	{"enumerators stated twice", func(n int) []string {
		text := dataTypes(`<enumeratedData name="E">` + numbered(`<enumerator name="e%d" values="%[1]d"/>`, n) + "</enumeratedData>")
		return []string{text, text + "\n"}
	}},
	{"modules", smallModules},
}

func smallModules(n int) (texts []string) {
	for i := range n {
		texts = append(texts, fedObjects(fmt.Sprintf("(class Base (class C%d (attribute a)))", i)))
	}
	return texts
}

type step struct {
	name string
	run  func()
}

func stepsOn(texts []string) []step {
	m := must(load(texts...))
	return []step{
		{"read", func() {
			for _, text := range texts {
				must(omt.Read("m", []byte(text)))
			}
		}},
		{"merge", func() { must(omt.Standard().Merge(m.Modules...)) }},
		{"write", func() { _ = m.XML() }},
	}
}

func allocatedBy(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestMemoryGrowsWithTheModel(t *testing.T) {
	const n = 500
	for _, c := range growthCases(n) {
		large := stepsOn(c.modules(10 * n))
		for i, small := range stepsOn(c.modules(n)) {
			growth := allocatedBy(large[i].run) / allocatedBy(small.run)
			if growth >= 15 {
				t.Errorf("to %s ten times the %s takes %d times the memory", small.name, c.name, growth)
			}
		}
	}
}

func BenchmarkGrowth(b *testing.B) {
	const small = 5_000
	for _, c := range growthCases(small) {
		for _, n := range []int{small, 10 * small} {
			for _, step := range stepsOn(c.modules(n)) {
				b.Run(fmt.Sprintf("%s/%s/%d", c.name, step.name, n), func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						step.run()
					}
				})
			}
		}
	}
}

// BenchmarkShortNames looks up each of many classes that have one name, under different parents.
func BenchmarkShortNames(b *testing.B) {
	for _, n := range []int{2_000, 20_000} {
		m := must(load(fedObjects("(class Base " + numbered("(class C%d (class Part))", n) + ")")))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				for i := range n {
					must(m.ObjectClass(fmt.Sprint("C", i, ".Part")))
				}
			}
		})
	}
}

// BenchmarkOneMoreModule merges one small module into a model of many. Each merge builds a new model.
func BenchmarkOneMoreModule(b *testing.B) {
	more := must(omt.Read("more", []byte(fedObjects("(class More)"))))
	for _, n := range []int{100, 1_000, 10_000} {
		m := must(load(smallModules(n)...))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				must(m.Merge(more))
			}
		})
	}
}
