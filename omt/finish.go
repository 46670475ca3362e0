package omt

import (
	"cmp"
	"slices"
)

// dimensionsOf returns the dimensions of d's routing space, or else those that it lists.
func (b *builder) dimensionsOf(d *decl) []DimensionHandle {
	if d.space != "" {
		space := b.model.spaces[d.space]
		if space != nil {
			return slices.Clip(space.Dimensions)
		}
		// CERTI and OpenRTI do not look at the space.
		b.warnOnce(d.place, d.name, "uses the routing space %q, which no module declares, so it takes no regions of that space", d.space)
	}
	var handles []DimensionHandle
	for _, name := range d.dimensions {
		dimension := b.model.dimensionNames.full[name]
		if dimension == nil {
			b.fail(d.place, ErrInconsistent, "%s uses the dimension %q, which no module declares", d.name, name)
			return nil
		}
		handles = append(handles, dimension.Handle)
	}
	return distinct(handles)
}

// distinct drops repeats and keeps the order.
func distinct[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.Clip(slices.DeleteFunc(list, func(v T) bool {
		repeat := seen[v]
		seen[v] = true
		return repeat
	}))
}

// finishInteractions turns the merged tree of interaction classes into the model's exported types.
func (b *builder) finishInteractions() {
	m := b.model
	m.interactionNames = newNameIndex[*InteractionClass](len(b.interactions.classes))
	for _, p := range b.interactions.members {
		m.Parameters = append(m.Parameters, &Parameter{
			Handle:    ParameterHandle(p.handle),
			Name:      p.name,
			Class:     InteractionClassHandle(p.class.handle),
			DataType:  p.dataType,
			Semantics: p.semantics,
			Place:     p.place,
			Stated:    p.stated,
		})
	}
	for _, c := range b.interactions.classes {
		out := &InteractionClass{
			Handle:         InteractionClassHandle(c.handle),
			Name:           c.name,
			FullName:       c.fullName,
			Order:          cmp.Or(c.order, Receive),
			Transportation: b.transportationOf(&c.decl),
			Dimensions:     b.dimensionsOf(&c.decl),
			Sharing:        c.sharing,
			Semantics:      c.semantics,
			Place:          c.place,
			Management:     c.management,
			Stated:         c.stated,
			space:          c.space,
		}
		if c.parent != nil {
			out.Parent = m.InteractionClasses[c.parent.handle-1]
			out.Parent.Children = append(out.Parent.Children, out)
			out.Parameters = out.Parent.Parameters
		}
		out.Parameters, out.declared = inherit(out.Parameters, c, m.Parameters)
		m.InteractionClasses = append(m.InteractionClasses, out)
		addClassName(b, m.interactionNames, c, out)
	}
}

// finishObjects does the same for the object classes. It comes second, since they refer to directed interactions.
func (b *builder) finishObjects() {
	m := b.model
	m.objectNames = newNameIndex[*ObjectClass](len(b.objects.classes))
	for _, a := range b.objects.members {
		m.Attributes = append(m.Attributes, &Attribute{
			Handle:         AttributeHandle(a.handle),
			Name:           a.name,
			Class:          ObjectClassHandle(a.class.handle),
			DataType:       a.dataType,
			Order:          cmp.Or(a.order, Receive),
			Transportation: b.transportationOf(&a.decl),
			Dimensions:     b.dimensionsOf(&a.decl),
			Sharing:        a.sharing,
			Semantics:      a.semantics,
			Place:          a.place,
			Stated:         a.stated,
			space:          a.space,
		})
	}
	for _, c := range b.objects.classes {
		out := &ObjectClass{
			Handle:     ObjectClassHandle(c.handle),
			Name:       c.name,
			FullName:   c.fullName,
			Dimensions: b.dimensionsOf(&c.decl),
			Sharing:    c.sharing,
			Semantics:  c.semantics,
			Place:      c.place,
			Management: c.management,
			Stated:     c.stated,
		}
		if c.parent != nil {
			out.Parent = m.ObjectClasses[c.parent.handle-1]
			out.Parent.Children = append(out.Parent.Children, out)
			out.Attributes = out.Parent.Attributes
			out.DirectedInteractions = out.Parent.DirectedInteractions
		}
		out.Attributes, out.declared = inherit(out.Attributes, c, m.Attributes)
		if len(c.directed) > 0 {
			out.DirectedInteractions = distinct(slices.Concat(out.DirectedInteractions, b.directedOf(c)))
		}
		m.ObjectClasses = append(m.ObjectClasses, out)
		addClassName(b, m.objectNames, c, out)
	}
}

// addClassName refuses a class "A.B", which a FED file may have, beside a class A with a subclass B.
func addClassName[T any](b *builder, names nameIndex[T], c *class, finished T) {
	if _, taken := names.full[c.fullName]; taken {
		b.fail(c.place, ErrInconsistent, "class %s has the full name %s, and so has an earlier class", c.name, c.fullName)
	}
	names.add(c.fullName, finished)
}

// inherit returns the inherited members followed by c's own, and its own by name.
func inherit[T any](inherited []T, c *class, byHandle []T) ([]T, map[string]T) {
	all := slices.Clip(inherited)
	own := make(map[string]T, len(c.members))
	for _, m := range c.members {
		own[m.name] = byHandle[m.handle-1]
		all = append(all, own[m.name])
	}
	return slices.Clip(all), own
}

func (b *builder) directedOf(c *class) (handles []InteractionClassHandle) {
	for _, d := range c.directed {
		// Only a full name is accepted, since a later module could make a short one ambiguous.
		interaction := b.model.interactionNames.full[qualify(d.name, interactionRoot)]
		if interaction == nil {
			b.fail(d.place, ErrInconsistent,
				"%s takes the directed interaction %q, which is not the full name of any interaction class", c.fullName, d.name)
			return nil
		}
		handles = append(handles, interaction.Handle)
	}
	return handles
}
