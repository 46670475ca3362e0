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
	// shared holds the shared sections.
	shared []byte
	// err says that the manifest is malformed.
	err error
}

type savedFederate struct {
	name   string
	handle hla.FederateHandle
}

// federate returns the saved federate of a name, or the zero value.
func (m manifest) federate(name string) savedFederate {
	i := slices.IndexFunc(m.federates, func(f savedFederate) bool { return f.name == name })
	if i >= 0 {
		return m.federates[i]
	}
	return savedFederate{}
}

var modelKinds = [...]string{"object class", "attribute", "interaction class", "parameter", "dimension"}

// modelNames says what each handle of each of modelKinds stands for.
type modelNames [len(modelKinds)][]string

func namesOf(m *omt.Model) modelNames {
	return modelNames{
		nameEach(m.ObjectClasses, func(c *omt.ObjectClass) string { return c.FullName }),
		nameEach(m.Attributes, func(a *omt.Attribute) string { return m.ObjectClasses[a.Class-1].Name + "." + a.Name }),
		nameEach(m.InteractionClasses, func(c *omt.InteractionClass) string { return c.FullName }),
		nameEach(m.Parameters, func(a *omt.Parameter) string { return m.InteractionClasses[a.Class-1].Name + "." + a.Name }),
		nameEach(m.Dimensions, func(d *omt.Dimension) string { return fmt.Sprintf("%s [0, %d)", d.Name, d.UpperBound) }),
	}
}

func nameEach[T any](list []T, name func(T) string) []string {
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
	var m manifest
	m.scale = lbts.Scale(r.Byte())
	for range r.Count() {
		var f savedFederate
		f.name = r.Text()
		f.handle = hla.FederateHandle(r.Uint())
		m.federates = append(m.federates, f)
	}
	for kind := range m.model {
		for range r.Count() {
			m.model[kind] = append(m.model[kind], r.Text())
		}
	}
	m.shared = r.Rest()
	m.err = r.Err()
	return m
}

// checkManifest says whether a save fits this execution, alike at every member.
func (p *Part) checkManifest(m manifest) error {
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
	return checkHandles(m.model, namesOf(p.fom.Model()))
}

// checkHandles refuses a save in which a handle stands for something else than it does now.
func checkHandles(saved, present modelNames) error {
	for kind, names := range present {
		for i, savedName := range saved[kind] {
			if i >= len(names) || names[i] != savedName {
				return fmt.Errorf("the save has %s %q as handle %d, and this FOM does not: load the same modules in the same order",
					modelKinds[kind], savedName, i+1)
			}
		}
	}
	return nil
}
