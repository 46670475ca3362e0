package main

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/omt"
)

func fomShowCommand() *cobra.Command {
	var class string
	show := &cobra.Command{
		Use:   "show [--class NAME] FILE...",
		Short: "Print the class trees, members, dimensions and datatypes of modules",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			model, err := omt.Load(files...)
			if err != nil {
				return err
			}
			printFOMWarnings(cmd, model.Assumptions())
			p := fomPrinter{out: bufio.NewWriter(cmd.OutOrStdout()), model: model}
			if class == "" {
				p.all()
				return p.out.Flush()
			}
			if err := p.oneClass(class); err != nil {
				return err
			}
			return p.out.Flush()
		},
	}
	show.Flags().StringVar(&class, "class", "",
		"print only the class of this `NAME`, with its inherited members and the datatypes they use")
	return show
}

// fomPrinter prints names as they are, since reading a module refuses control characters in them.
type fomPrinter struct {
	out   *bufio.Writer
	model *omt.Model
}

// line prints words with single blanks between them.
func (p fomPrinter) line(depth int, words ...string) {
	text := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	_, _ = p.out.WriteString(strings.Repeat("  ", depth) + text + "\n") // Flush reports errors.
}

// all leaves out the built-in parts that no module repeats.
func (p fomPrinter) all() {
	p.line(0, "Object classes")
	p.objectTree(1, p.model.ObjectClasses[0])
	p.line(0, "Interaction classes")
	p.interactionTree(1, p.model.InteractionClasses[0])
	p.line(0, "Dimensions")
	for _, d := range p.model.Dimensions {
		if !d.Place.BuiltIn() {
			p.line(1, d.Name, fmt.Sprintf("[0..%d)", d.UpperBound))
		}
	}
	p.line(0, "Datatypes")
	for _, t := range p.model.DataTypes {
		if !t.Place.BuiltIn() {
			p.dataType(t)
		}
	}
}

// oneClass prints the object class and the interaction class of a name, as far as they exist.
func (p fomPrinter) oneClass(name string) error {
	object, objectErr := p.model.ObjectClass(name)
	interaction, interactionErr := p.model.InteractionClass(name)
	if objectErr != nil && interactionErr != nil {
		return fmt.Errorf("%w; %w", objectErr, interactionErr)
	}
	var used []string
	if objectErr == nil {
		p.line(0, object.FullName, p.dimensions(objectDimensions(object)))
		for _, a := range object.Attributes {
			p.attribute(1, a)
			used = append(used, a.DataType)
		}
	}
	if interactionErr == nil {
		p.interaction(0, interaction.FullName, interaction, interactionDimensions(interaction))
		for _, parameter := range interaction.Parameters {
			p.member(1, parameter.Name, parameter.DataType, "")
			used = append(used, parameter.DataType)
		}
	}
	p.dataTypesFrom(used)
	return nil
}

// objectDimensions returns those that a class lists or inherits. They hold for all its attributes.
func objectDimensions(c *omt.ObjectClass) (dimensions []omt.DimensionHandle) {
	for ; c != nil; c = c.Parent {
		dimensions = append(dimensions, c.Dimensions...)
	}
	slices.Sort(dimensions)
	return slices.Compact(dimensions)
}

// interactionDimensions returns those that a class lists or inherits.
func interactionDimensions(c *omt.InteractionClass) (dimensions []omt.DimensionHandle) {
	for ; c != nil; c = c.Parent {
		dimensions = append(dimensions, c.Dimensions...)
	}
	slices.Sort(dimensions)
	return slices.Compact(dimensions)
}

// dataTypesFrom prints the named datatypes and all that they use, breadth first, without the built-in ones.
func (p fomPrinter) dataTypesFrom(queue []string) {
	p.line(0, "Datatypes")
	seen := map[string]bool{}
	for len(queue) > 0 {
		t, err := p.model.DataType(queue[0])
		queue = queue[1:]
		if err != nil || seen[t.Name] || t.Place.BuiltIn() {
			continue
		}
		seen[t.Name] = true
		queue = append(queue, t.Uses()...)
		p.dataType(t)
	}
}

func (p fomPrinter) dimensions(handles []omt.DimensionHandle) string {
	var text strings.Builder
	for _, h := range handles {
		text.WriteString(" @" + p.model.Dimensions[h-1].Name)
	}
	return text.String()
}

func (p fomPrinter) member(depth int, name, dataType, details string) {
	p.line(depth, "-", name+":", cmp.Or(dataType, "no datatype"), details)
}

func (p fomPrinter) attribute(depth int, a *omt.Attribute) {
	p.member(depth, a.Name, a.DataType, fmt.Sprintf("(%s, %s)%s", a.Transportation, a.Order, p.dimensions(a.Dimensions)))
}

func (p fomPrinter) interaction(depth int, name string, c *omt.InteractionClass, dimensions []omt.DimensionHandle) {
	p.line(depth, name, fmt.Sprintf("(%s, %s)", c.Transportation, c.Order), p.dimensions(dimensions))
}

func (p fomPrinter) objectTree(depth int, c *omt.ObjectClass) {
	p.line(depth, c.Name, p.dimensions(c.Dimensions))
	for _, a := range c.Attributes {
		if a.Class == c.Handle && a.Stated {
			p.attribute(depth+1, a)
		}
	}
	for _, child := range c.Children {
		if child.Stated {
			p.objectTree(depth+1, child)
		}
	}
}

func (p fomPrinter) interactionTree(depth int, c *omt.InteractionClass) {
	p.interaction(depth, c.Name, c, c.Dimensions)
	for _, parameter := range c.Parameters {
		if parameter.Class == c.Handle && parameter.Stated {
			p.member(depth+1, parameter.Name, parameter.DataType, "")
		}
	}
	for _, child := range c.Children {
		if child.Stated {
			p.interactionTree(depth+1, child)
		}
	}
}

func (p fomPrinter) dataType(t *omt.DataType) {
	details := t.Representation
	switch t.Kind {
	case omt.Basic:
		details = fmt.Sprintf("%s, %s", counted(t.Bits, "bit"), either(t.LittleEndian, "little-endian", "big-endian"))
	case omt.Array:
		details = fmt.Sprintf("of %s, %.40q, %.40q", t.Element, t.Cardinality, t.Encoding)
	case omt.VariantRecord:
		details = fmt.Sprintf("on %s: %s, %.40q", t.Discriminant.Name, t.Discriminant.DataType, t.Encoding)
	case omt.Simple, omt.Reference, omt.Enumerated, omt.FixedRecord:
	}
	p.line(1, t.Name+":", t.Kind.String(), details)
	for _, e := range t.Enumerators {
		p.line(2, "-", e.Name, "=", strings.Join(e.Values, ", "))
	}
	for _, f := range t.Fields {
		p.member(2, f.Name, f.DataType, "")
	}
	for _, a := range t.Alternatives {
		p.member(2, cmp.Or(a.Name, "NA"), a.DataType, "if "+strings.Join(a.Enumerators, ", "))
	}
}
