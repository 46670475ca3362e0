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
	size := 0
	for _, m := range slices.Concat(model.Modules, modules) {
		size += len(m.Source)
	}
	if size > hla.MaxModules {
		return nil, fmt.Errorf("the FOM is %w: %d bytes, and the limit is %d", hla.ErrTooLarge, size, hla.MaxModules)
	}
	merged, err := model.Merge(modules...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", hla.ErrInconsistentFDD, err)
	}
	return merged, nil
}

func missing(model *omt.Model, modules []*omt.Module) []*omt.Module {
	known := sortBySource(model.Modules)
	return slices.DeleteFunc(slices.Clone(modules), func(m *omt.Module) bool { return known.find(m.Source) != nil })
}

// bySource is modules in the order of their text. Searching it reads less of a large module than hashing would.
type bySource []*omt.Module

func sortBySource(lists ...[]*omt.Module) bySource {
	modules := slices.Concat(lists...)
	slices.SortFunc(modules, func(a, b *omt.Module) int { return bytes.Compare(a.Source, b.Source) })
	return modules
}

func (modules bySource) find(source []byte) *omt.Module {
	i, found := slices.BinarySearchFunc(modules, source, func(m *omt.Module, source []byte) int { return bytes.Compare(m.Source, source) })
	if !found {
		return nil
	}
	return modules[i]
}

// Modules travel as their source, which the link compresses.
func writeModules(w *wire.Buffer, modules []*omt.Module) {
	w.Len(len(modules))
	for _, m := range modules {
		w.Text(m.Name)
		w.Bytes(m.Source)
	}
}

// moduleText is a module as it travels.
type moduleText struct {
	name   string
	source []byte
}

func readModules(r *wire.Reader) []moduleText {
	texts := make([]moduleText, r.Count())
	for i := range texts {
		texts[i] = moduleText{r.Text(), r.Bytes()}
	}
	return texts
}

func textsOf(modules []*omt.Module) []moduleText {
	texts := make([]moduleText, len(modules))
	for i, m := range modules {
		texts[i] = moduleText{m.Name, m.Source}
	}
	return texts
}

// parseAndMerge adds modules to a model. Those among parsed are not read again.
func parseAndMerge(model *omt.Model, texts []moduleText, parsed []*omt.Module) (*omt.Model, error) {
	modules := make([]*omt.Module, len(texts))
	read := sortBySource(model.Modules, parsed)
	for i, text := range texts {
		known := read.find(text.source)
		if known != nil {
			named := *known
			named.Name = text.name
			modules[i] = &named
			continue
		}
		var err error
		modules[i], err = omt.Read(text.name, text.source)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", hla.ErrErrorReadingFDD, err)
		}
	}
	return Merge(model, modules)
}

// merge returns the execution's model with more modules.
func (p *Part) merge(modules []*omt.Module) (*omt.Model, error) {
	return p.mergeTexts(textsOf(modules))
}

func (p *Part) mergeTexts(texts []moduleText) (*omt.Model, error) {
	if l := p.findLoad(texts); l != nil && l.done {
		return l.merged, l.err
	}
	return parseAndMerge(p.fom.Model(), texts, p.parsed)
}

func (p *Part) mergeModules(r *wire.Reader) error {
	model, err := p.mergeTexts(readModules(r))
	if err != nil {
		return err
	}
	if model != p.fom.Model() {
		p.fom.SetModel(model)
		p.loads = nil
	}
	return nil
}
