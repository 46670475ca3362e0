package saves

import (
	"fmt"
	"slices"

	"github.com/meshrti/meshrti/lbts"
	"github.com/meshrti/meshrti/omt"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/internal/base/wire"
)

// manifest is what every file of a save has in common. A restore sends it to all members.
type manifest struct {
	scale     lbts.Scale
	federates []savedFederate
	model     modelNames
	shared    []byte
	err       error
}

type savedFederate struct {
	name   string
	handle hla.FederateHandle
}

// federate returns the saved federate of a name, or the zero value.
func (m manifest) federate(name string) savedFederate {
	if i := slices.IndexFunc(m.federates, func(f savedFederate) bool { return f.name == name }); i >= 0 {
		return m.federates[i]
	}
	return savedFederate{}
}

var modelKinds = [...]string{"object class", "attribute", "interaction class", "parameter", "dimension"}

// modelNames says what each handle of each of modelKinds stands for.
type modelNames [len(modelKinds)][]string

func namesOf(m *omt.Model) modelNames {
	return modelNames{
		describe(m.ObjectClasses, func(c *omt.ObjectClass) string { return c.FullName }),
		describe(m.Attributes, func(a *omt.Attribute) string { return m.ObjectClasses[a.Class-1].Name + "." + a.Name }),
		describe(m.InteractionClasses, func(c *omt.InteractionClass) string { return c.FullName }),
		describe(m.Parameters, func(a *omt.Parameter) string { return m.InteractionClasses[a.Class-1].Name + "." + a.Name }),
		describe(m.Dimensions, func(d *omt.Dimension) string { return fmt.Sprintf("%s [0, %d)", d.Name, d.UpperBound) }),
	}
}

func describe[T any](list []T, name func(T) string) []string {
	names := make([]string, len(list))
	for i, v := range list {
		names[i] = name(v)
	}
	return names
}

func (p *Part) manifest() []byte {
	var w wire.Buffer
	w.Byte(byte(p.fom.Scale()))
	w.Len(len(p.roster.Federates()))
	for _, f := range p.roster.Federates() {
		w.Text(f.Name)
		w.Uint(uint64(f.Handle))
	}
	for _, names := range namesOf(p.fom.Model()) {
		w.Len(len(names))
		for _, name := range names {
			w.Text(name)
		}
	}
	w.Raw(saveSections(p.config.Shared))
	return w.B
}

func decodeManifest(data []byte) manifest {
	r := wire.Read(data)
	m := manifest{scale: lbts.Scale(r.Byte())}
	for range r.Count() {
		m.federates = append(m.federates, savedFederate{r.Text(), hla.FederateHandle(r.Uint())})
	}
	for kind := range m.model {
		for range r.Count() {
			m.model[kind] = append(m.model[kind], r.Text())
		}
	}
	m.shared, m.err = r.Rest(), r.Err()
	return m
}

// checkManifest says whether a save fits this execution, alike at every member.
func (p *Part) checkManifest(data []byte) error {
	m := decodeManifest(data)
	if m.err != nil {
		return m.err
	}
	if m.scale != p.fom.Scale() {
		return fmt.Errorf("the save has %v, and this execution %v", m.scale, p.fom.Scale())
	}
	needed, _ := p.splitTools(m)
	for _, f := range needed {
		joined := p.roster.ByName(f.name)
		if joined == nil || joined.IsTool() {
			return fmt.Errorf("the save has a federate %q, which has not joined", f.name)
		}
	}
	for _, f := range p.participants() {
		if !slices.Contains(needed, m.federate(f.Name)) {
			return fmt.Errorf("the save has no federate %q", f.Name)
		}
	}
	for kind, now := range namesOf(p.fom.Model()) {
		for i, then := range m.model[kind] {
			if i >= len(now) || now[i] != then {
				return fmt.Errorf("the save has %s %q as handle %d, and this FOM does not: load the same modules in the same order", modelKinds[kind], then, i+1)
			}
		}
	}
	return checkSections(p.config.Shared, m.shared)
}

func saveSections(sections []Section) []byte {
	var all wire.Buffer
	for _, s := range sections {
		var w wire.Buffer
		s.Save(&w)
		all.Text(s.Name)
		all.Bytes(w.B)
	}
	return all.B
}

// checkSections refuses state that nothing here would load.
func checkSections(sections []Section, data []byte) error {
	r := wire.Read(data)
	for r.More() {
		if name, _ := r.Text(), r.Bytes(); r.OK() && !slices.ContainsFunc(sections, func(s Section) bool { return s.Name == name }) {
			return fmt.Errorf("the save has a section %q, which this version does not know", name)
		}
	}
	return r.Err()
}

func loadSections(sections []Section, data []byte) error {
	contents := map[string][]byte{}
	for r := wire.Read(data); r.More(); {
		name := r.Text()
		contents[name] = r.Bytes()
	}
	for _, s := range sections {
		content, saved := contents[s.Name]
		r := wire.Read(content)
		s.Load(&r)
		if saved && (!r.OK() || r.More()) {
			return fmt.Errorf("section %q: %w", s.Name, wire.ErrMalformed)
		}
	}
	return nil
}
