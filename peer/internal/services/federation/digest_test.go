package federation

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/meshrti/meshrti/omt"
)

// uncovered lists the fields that a digest leaves out. They are read only by people, or follow from fields that it covers.
var uncovered = []string{
	"Semantics", "Place", "Stated", "Modules",
	"Handle", "FullName", "Children", "ObjectClass.Attributes", "InteractionClass.Parameters",
}

// oneOfEach returns a model with one thing of every kind, so that every field of every type can be reached.
func oneOfEach() *omt.Model {
	model := &omt.Model{}
	eachField(reflect.ValueOf(model).Elem(), func(_ string, field reflect.Value) {
		if field.Kind() != reflect.Slice {
			return
		}
		grow(field)
		if field.Index(0).Kind() == reflect.Pointer {
			field.Index(0).Set(reflect.New(field.Type().Elem().Elem()))
		}
	})
	return model
}

func grow(list reflect.Value) { list.Set(reflect.Append(list, reflect.Zero(list.Type().Elem()))) }

// eachField visits the exported fields of a struct that are not listed as uncovered, and then those of the structs in them.
func eachField(value reflect.Value, visit func(name string, field reflect.Value)) {
	value = reflect.Indirect(value)
	if value.Kind() != reflect.Struct {
		return
	}
	for description, field := range value.Fields() {
		name := value.Type().Name() + "." + description.Name
		if !description.IsExported() || slices.Contains(uncovered, name) || slices.Contains(uncovered, description.Name) {
			continue
		}
		visit(name, field)
		switch field.Kind() {
		case reflect.Slice:
			eachField(field.Index(0), visit)
		case reflect.Struct:
			eachField(field, visit)
		}
	}
}

// change gives a field another value, and reports whether it has one of its own. A struct has only those of its fields.
func change(field reflect.Value) bool {
	switch {
	case field.Kind() == reflect.Struct:
		return false
	case field.Kind() == reflect.Slice:
		field.Set(reflect.Append(field, field.Index(0)))
	case field.Kind() == reflect.Pointer:
		field.Set(reflect.New(field.Type().Elem()))
		field.Elem().FieldByName("Handle").SetUint(1)
	case field.Kind() == reflect.String:
		field.SetString("other")
	case field.Kind() == reflect.Bool:
		field.SetBool(true)
	default:
		field.Set(reflect.ValueOf(1).Convert(field.Type()))
	}
	return true
}

func TestTheDigestCoversEveryFieldOfAModel(t *testing.T) {
	model := oneOfEach()
	previous := Digested(model).digest
	checked := 0
	eachField(reflect.ValueOf(model), func(name string, field reflect.Value) {
		hasChanged := change(field)
		digest := Digested(model).digest
		if hasChanged && digest == previous {
			t.Errorf("the digest ignores %s. See \"Adding to the wire\" in docs/formats.md", name)
		}
		previous = digest
		checked++
	})
	if checked < 80 {
		t.Errorf("only %d fields were reached", checked)
	}
}

// Peers of all builds must merge these modules alike, or they can no longer federate.
func TestTheDigestsOfKnownModelsStayTheSame(t *testing.T) {
	golden := map[string]string{
		"":              "d18128dd3917373b",
		"harbour.xml":   "d962df88482227cd",
		"encodings.xml": "88eee69cde5ea435",
	}
	for file, want := range golden {
		var paths []string
		if file != "" {
			paths = append(paths, "../../../../omt/testdata/"+file)
		}
		model, err := omt.Load(paths...)
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintf("%.8x", Digested(model).digest)
		if got != want {
			t.Errorf("the digest of the MIM with %q is %s, and was %s. See \"Adding to the wire\" in docs/formats.md", file, got, want)
		}
	}
}
