package federation

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/wire"
)

// Merge adds modules to a model, with the standard's error.
func Merge(model *omt.Model, modules []*omt.Module) (*omt.Model, error) {
	if modules = missing(model, modules); len(modules) == 0 {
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
	return slices.DeleteFunc(slices.Clone(modules), func(m *omt.Module) bool { return withSource(model.Modules, m.Source) != nil })
}

func withSource(modules []*omt.Module, source []byte) *omt.Module {
	if i := slices.IndexFunc(modules, func(m *omt.Module) bool { return bytes.Equal(m.Source, source) }); i >= 0 {
		return modules[i]
	}
	return nil
}

// Modules travel as their source, which the link compresses.
func writeModules(w *wire.Buffer, modules []*omt.Module) {
	w.Len(len(modules))
	for _, m := range modules {
		w.Text(m.Name)
		w.Bytes(m.Source)
	}
}

func (p *Part) mergeModules(r *wire.Reader) error {
	modules := make([]*omt.Module, r.Count())
	for i := range modules {
		name, source := r.Text(), r.Bytes()
		if known := withSource(slices.Concat(p.bus.Model.Modules, p.Parsed), source); known != nil {
			named := *known
			named.Name, modules[i] = name, &named
			continue
		}
		var err error
		if modules[i], err = omt.Read(name, source); err != nil {
			return fmt.Errorf("%w: %w", hla.ErrErrorReadingFDD, err)
		}
	}
	model, err := Merge(p.bus.Model, modules)
	if err == nil {
		p.bus.Model = model
	}
	return err
}
