package federation

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// Merge adds modules to a model, with the standard's error.
func Merge(model *omt.Model, modules []*omt.Module) (*omt.Model, error) {
	modules = missing(model, modules)
	if len(modules) == 0 {
		return model, nil
	}
	size := sizeOf(textsOf(model.Modules)) + sizeOf(textsOf(modules))
	if size > hla.MaxModules {
		return nil, fmt.Errorf("the FOM is %w: %d bytes, and the limit is %d", hla.ErrTooLarge, size, hla.MaxModules)
	}

	merged, err := model.Merge(modules...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", hla.ErrInconsistentFDD, err)
	}
	return merged, nil
}

// missing returns the modules whose text the model lacks.
func missing(model *omt.Model, modules []*omt.Module) []*omt.Module {
	known := sortBySource(model.Modules)
	isKnown := func(m *omt.Module) bool { return known.find(m.Source) != nil }
	return slices.DeleteFunc(slices.Clone(modules), isKnown)
}

// addsTo reports whether the model lacks any of the texts.
func addsTo(model *omt.Model, texts []moduleText) bool {
	known := sortBySource(model.Modules)
	return slices.ContainsFunc(texts, func(text moduleText) bool { return known.find(text.source) == nil })
}

// bySource is modules in the order of their text. Searching it reads less of a large module than hashing would.
type bySource []*omt.Module

func sortBySource(lists ...[]*omt.Module) bySource {
	modules := slices.Concat(lists...)
	slices.SortFunc(modules, func(a, b *omt.Module) int { return bytes.Compare(a.Source, b.Source) })
	return modules
}

func (modules bySource) find(source []byte) *omt.Module {
	compare := func(m *omt.Module, source []byte) int { return bytes.Compare(m.Source, source) }
	i, found := slices.BinarySearchFunc(modules, source, compare)
	if !found {
		return nil
	}
	return modules[i]
}

// moduleText is a module as it travels: as its source, which the link compresses.
type moduleText struct {
	name   string
	source []byte
}

func textsOf(modules []*omt.Module) []moduleText {
	texts := make([]moduleText, len(modules))
	for i, m := range modules {
		texts[i] = moduleText{name: m.Name, source: m.Source}
	}
	return texts
}

func sizeOf(texts []moduleText) (size int) {
	for _, text := range texts {
		size += len(text.source)
	}
	return size
}

func writeModules(w *wire.Buffer, texts []moduleText) {
	w.Len(len(texts))
	for _, text := range texts {
		w.Text(text.name)
		w.Bytes(text.source)
	}
}

func readModules(r *wire.Reader) []moduleText {
	texts := make([]moduleText, r.Count())
	for i := range texts {
		texts[i].name = r.Text()
		texts[i].source = r.Bytes()
	}
	return texts
}

// parse reads modules from their texts. Those among parsed are not read again.
func parse(texts []moduleText, parsed bySource) ([]*omt.Module, error) {
	modules := make([]*omt.Module, len(texts))
	for i, text := range texts {
		known := parsed.find(text.source)
		if known != nil {
			renamed := *known
			renamed.Name = text.name
			modules[i] = &renamed
			continue
		}

		var err error
		modules[i], err = omt.Read(text.name, text.source)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", hla.ErrErrorReadingFDD, err)
		}
	}
	return modules, nil
}

// sameTexts reports whether two lists have the same modules, under the same names and in the same order.
func sameTexts(a, b []moduleText) bool {
	return slices.EqualFunc(a, b, func(x, y moduleText) bool { return x.name == y.name && bytes.Equal(x.source, y.source) })
}
