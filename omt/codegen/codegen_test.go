package codegen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/omt/codegen"
	"github.com/meshrti/meshrti/omt/encoding"
	"github.com/meshrti/meshrti/omt/internal/corpus"
	"github.com/meshrti/meshrti/omt/internal/random"
)

var everything = os.Getenv("MESHRTI_TEST_REQUIRE_TOOLS") == "1"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// workspace is a folder with a module that can import this one.
type workspace struct {
	testing.TB
	dir string
}

func newWorkspace(t testing.TB) workspace {
	w := workspace{TB: t, dir: t.TempDir()}
	version := strings.TrimPrefix(strings.Fields(runtime.Version())[0], "go")
	w.write("go.mod", "module generated\n\ngo "+version+"\n")
	w.write("go.work", fmt.Sprintf("go %s\n\nuse .\nuse %q\n", version, must(filepath.Abs("../.."))))
	return w
}

func (w workspace) write(name, text string) {
	path := filepath.Join(w.dir, name)
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		w.Fatal(err)
	}
}

func (w workspace) copy(name, from string) { w.write(name, string(must(os.ReadFile(from)))) }

func (w workspace) generate(name string, m *omt.Model) string {
	source := string(must(codegen.Go(m, codegen.GoOptions{Package: name})).Source)
	w.write(name+"/fom.go", source)
	return source
}

func (w workspace) run(input []byte, program string, args ...string) string {
	w.Helper()
	cmd := exec.CommandContext(w.Context(), program, args...)
	cmd.Dir = w.dir
	cmd.Stdin = bytes.NewReader(input)
	cmd.Env = append(cmd.Environ(), "GOWORK="+filepath.Join(w.dir, "go.work"), "GOFLAGS=")
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.Fatalf("%s %s: %v\n%.3000s", program, args, err, out)
	}
	return string(out)
}

// models returns our own samples and those of the corpus, if it is there.
// Unless every one is wanted, the corpus gives one of each format.
func models(t *testing.T, every bool) []*omt.Model {
	list := []*omt.Model{omt.Standard()}
	for _, path := range must(filepath.Glob("../testdata/*.xml")) {
		list = append(list, must(omt.Load(path)))
	}
	t.Run("corpus", func(t *testing.T) {
		for _, c := range corpus.Cases(t) {
			if every || slices.Contains([]string{"foodfight-fed", "restaurant-2000", "spacefom-modules", "pitch-chat-2025"}, c.Name) {
				list = append(list, corpus.Load(t, c.Files...))
			}
		}
	})
	return list
}

// sample is what testdata/check reads.
type sample struct {
	Type   string
	Member int
	Data   []byte
	Zeros  int // This many zeros follow Data in what is decoded.
	Leaves []string
	Error  string
}

// sampler makes samples with the JSON codec.
type sampler struct {
	rng     *rand.Rand
	samples []sample
}

func (s *sampler) add(goType string, member int, l *encoding.Layout) {
	v := random.Of(s.rng, l)
	data := must(l.FromJSON([]byte(v.JSON)))
	s.samples = append(s.samples, sample{Type: goType, Member: member, Data: data, Leaves: v.Leaves})
	const zeros = 11
	text, err := l.ToJSON(slices.Concat(data, make([]byte, zeros)))
	if err == nil && string(text) == v.JSON {
		s.samples = append(s.samples, sample{Type: goType, Member: member, Data: data, Zeros: zeros, Leaves: v.Leaves})
	}
	cut := data[:s.rng.IntN(len(data)+1)]
	if _, err := l.ToJSON(cut); err != nil && member < 0 {
		s.samples = append(s.samples, sample{Type: goType, Member: member, Data: cut, Error: err.Error()})
	}
}

func (s *sampler) addClass(goType string, plan *encoding.Plan, dataTypes []string) {
	for i, name := range dataTypes {
		l, err := plan.Layout(name)
		if err != nil {
			l = encoding.Raw()
		}
		s.add(goType, i, l)
	}
}

var declaration = regexp.MustCompile(`(?m)^// (\S+) is the (object class|interaction class|[a-z ]+ datatype) ("(?:[^"\\]|\\.)*")`)

// addPackage samples every type in source, and returns their names.
func (s *sampler) addPackage(pkg, source string, m *omt.Model) (goTypes []string) {
	plan := encoding.NewPlan(m)
	for _, match := range declaration.FindAllStringSubmatch(source, -1) {
		goType := pkg + "." + match[1]
		name := must(strconv.Unquote(match[3]))
		goTypes = append(goTypes, goType)
		var dataTypes []string
		switch match[2] {
		case "object class":
			for _, a := range must(m.ObjectClass(name)).Attributes[1:] {
				dataTypes = append(dataTypes, a.DataType)
			}
		case "interaction class":
			for _, p := range must(m.InteractionClass(name)).Parameters {
				dataTypes = append(dataTypes, p.DataType)
			}
		default:
			for range 20 {
				s.add(goType, -1, must(plan.Layout(name)))
			}
		}
		s.addClass(goType, plan, dataTypes)
	}
	return goTypes
}

func TestGoPassesVetAndAgreesWithTheJSONCodec(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	s := sampler{rng: rand.New(rand.NewPCG(1, 2))}
	var imports, entries strings.Builder
	for i, m := range models(t, everything) {
		pkg := fmt.Sprint("model", i)
		goTypes := s.addPackage(pkg, w.generate(pkg, m), m)
		if want := m.Summary().ObjectClasses + m.Summary().InteractionClasses; len(goTypes) < want {
			t.Errorf("%s has %d types for %d classes", pkg, len(goTypes), want)
		}
		if len(goTypes) > 0 {
			fmt.Fprintf(&imports, "import %q\n", "generated/"+pkg)
		}
		for _, goType := range goTypes {
			fmt.Fprintf(&entries, "types[%q] = reflect.TypeFor[%[1]s]()\n", goType)
		}
	}
	w.copy("main.go", "testdata/check/main.go")
	w.write("types.go", fmt.Sprintf("package main\nimport \"reflect\"\n%sfunc init() {\n%s}\n", &imports, &entries))
	w.run(nil, "go", "vet", "./...")
	got := w.run(must(json.Marshal(s.samples)), "go", "run", ".")
	want := fmt.Sprintln(len(s.samples), "agree")
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	t.Log(len(s.samples), "samples")
}

func spatialWorkspace(t testing.TB) workspace {
	w := newWorkspace(t)
	m := corpus.Load(t,
		"rpr2-modules/RPR-Foundation_v2.0.xml",
		"rpr2-modules/RPR-Enumerations_v2.0.xml",
		"rpr2-modules/RPR-Base_v2.0.xml")
	w.generate("rpr", m)
	w.copy("rpr/spatial_test.go", "testdata/spatial_test.go")
	return w
}

func TestSpatialAllocatesNothing(t *testing.T) {
	t.Parallel()
	out := spatialWorkspace(t).run(nil, "go", "test", "-vet=off", "-v", "./rpr")
	if !strings.Contains(out, "--- PASS: TestSpatial") {
		t.Error(out)
	}
}

// BenchmarkSpatial reports the benchmarks of the code generated for the largest variant of RPR's Spatial.
func BenchmarkSpatial(b *testing.B) {
	out := spatialWorkspace(b).run(nil, "go", "test", "-vet=off", "-bench=.", "./rpr")
	b.ReportMetric(0, "ns/op")
	for _, match := range regexp.MustCompile(`Benchmark([A-Za-z]+)\S*\s+\d+\s+(\S+) ns/op`).FindAllStringSubmatch(out, -1) {
		b.ReportMetric(must(strconv.ParseFloat(match[2], 64)), "ns/"+strings.ToLower(match[1]))
	}
}

func TestModelTextStaysText(t *testing.T) {
	m := must(omt.Load("../testdata/names.xml"))
	out := must(codegen.Go(m, codegen.GoOptions{Package: "fom"}))
	file := must(parser.ParseFile(token.NewFileSet(), "", out.Source, parser.ParseComments))
	ast.Inspect(file, func(n ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && (id.Name == "panic" || id.Name == "init") {
			t.Errorf("the model's text became the code %s", id.Name)
		}
		return true
	})
	if directive := regexp.MustCompile(`(?m)^\s*//(go:|\s*\+build).*`).Find(out.Source); directive != nil {
		t.Errorf("the model's text became the directive %s", directive)
	}
	for _, want := range []string{
		"type Sea_Drone struct", "type Air_Drone struct", "type Sea_2 struct", "type X9Lives [9]Sea_3",
		"X速度 float64", "AB_2 uint8", "AB_3 []byte",
	} {
		if !bytes.Contains(out.Source, []byte(want)) {
			t.Errorf("no %q in the output", want)
		}
	}
	if len(out.Warnings) != 1 || !strings.Contains(out.Warnings[0], "Undefined") {
		t.Errorf("warnings: %q", out.Warnings)
	}
	if !bytes.Equal(out.Source, must(codegen.Go(m, codegen.GoOptions{Package: "fom"})).Source) {
		t.Error("a second run gives other code")
	}
}

func TestIDLCompiles(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("idlc"); err != nil && !everything {
		t.Skip("idlc is not installed; Debian has it in cyclonedds-tools")
	}
	w := workspace{TB: t, dir: t.TempDir()}
	for i, m := range models(t, everything) {
		name := fmt.Sprint("model", i)
		w.write(name+".idl", string(must(codegen.IDL(m, "fom")).Source))
		w.run(nil, "idlc", name+".idl")
		header := must(os.ReadFile(filepath.Join(w.dir, name+".h")))
		got := bytes.Count(header, []byte("extern const dds_topic_descriptor_t"))
		want := m.Summary().ObjectClasses + m.Summary().InteractionClasses
		if got < want {
			t.Errorf("%s has %d topics for %d classes", name, got, want)
		}
	}
}

// FuzzGo relies on codegen.Go, which fails if what it wrote does not parse.
func FuzzGo(f *testing.F) {
	for _, path := range must(filepath.Glob("../testdata/*.xml")) {
		f.Add(must(os.ReadFile(path)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		module, err := omt.Read("m", text)
		if err != nil {
			return
		}
		if m, err := omt.Standard().Merge(module); err == nil {
			if _, err := codegen.Go(m, codegen.GoOptions{Package: "fom"}); err != nil {
				t.Error(err)
			}
			must(codegen.IDL(m, "fom"))
		}
	})
}
