package omt

import (
	"regexp"
	"slices"
	"strings"
)

// modelKeywords start the forms that declare something. One that is out of place means a bracket too few or too many.
var modelKeywords = []string{"fed", "spaces", "space", "dimension", "objects", "interactions", "class", "attribute", "parameter"}

func (f *form) declares() bool { return slices.Contains(modelKeywords, f.keyword) }

func (f *form) holdsDeclarations() bool {
	return slices.ContainsFunc(f.forms, func(inner *form) bool { return inner.declares() || inner.holdsDeclarations() })
}

// omtStart matches the start of an OMT file of HLA 1.3, in the interchange format or that of the editor OMDT.
var omtStart = regexp.MustCompile(`(?i)\A(?:\s|;.*)*\(\s*(?:DIF\s+HLA-OMT|OMDT\b|ObjectModel\s*\()`)

func (r *reader) readFED(text string) {
	m := r.module
	m.Format = FED
	if omtStart.MatchString(text) {
		r.fail(1, "this is an HLA 1.3 OMT file, which does not say how data travels; give the FED file of the same model instead")
		return
	}
	top := r.parseForms(text)
	found := false
	for _, f := range top {
		switch {
		case f.keyword == "fed":
			found = true
			r.fedSections(f)
		case !f.declares():
			r.skipHeader(f)
		case found:
			r.fail(f.line, "the form %.40q follows the end of (FED …); is there a ) too many above?", f.keyword)
		default:
			r.fail(f.line, "want (FED …), found %.40q", f.keyword)
		}
	}
	switch {
	case len(top) == 0:
		r.fail(1, "the file has no (FED …) form")
	case !found:
		r.fail(top[0].line, "want (FED …), found %.40q", top[0].keyword)
	}
	r.reconcileRepeats(m.objects, objectRoot)
	r.reconcileRepeats(m.interactions, interactionRoot)
}

func (r *reader) fedSections(fed *form) {
	m := r.module
	for _, section := range fed.forms {
		switch {
		case section.keyword == "spaces":
			for _, space := range r.expect(section, 0, "space") {
				r.fedSpace(space)
			}
		case section.keyword == "objects":
			for _, class := range r.expect(section, 0, "class") {
				m.objects = append(m.objects, r.fedClass(class, "attribute"))
			}
		case section.keyword == "interactions":
			for _, class := range r.expect(section, 0, "class") {
				m.interactions = append(m.interactions, r.fedClass(class, "parameter"))
			}
		case section.declares():
			r.misplaced(section, fed)
		default:
			r.skipHeader(section)
		}
	}
}

// skipHeader passes over a form such as (Federation …), in silence unless it may be a misspelt section.
func (r *reader) skipHeader(f *form) {
	if f.holdsDeclarations() {
		r.skip(f)
	}
}

func (r *reader) skip(f *form) {
	r.warn(f.line, "the form %.40q is unknown, and is skipped with all that it holds", f.keyword)
}

// expect returns the forms inside f that have one of the keywords, having checked the others and f's number of words.
func (r *reader) expect(f *form, maxWords int, keywords ...string) (forms []*form) {
	if len(f.words) > maxWords {
		r.fail(f.line, "unexpected %.40q in (%s …)", f.words[maxWords], f.keyword)
	}
	for _, inner := range f.forms {
		switch {
		case slices.Contains(keywords, inner.keyword):
			forms = append(forms, inner)
		case inner.declares():
			r.misplaced(inner, f)
		case inner.keyword != "sec_level": // CERTI's security levels mean nothing here, and need no warning.
			r.skip(inner)
		}
	}
	return forms
}

func (r *reader) misplaced(inner, outer *form) {
	r.fail(inner.line, "the form %.40q does not belong in (%s …) of line %d", inner.keyword, outer.keyword, outer.line)
}

func (r *reader) fedName(f *form) string {
	if strings.HasPrefix(f.word(0), `"`) {
		r.fail(f.line, "a quotation mark is not closed on its line")
	}
	return r.name(f.line, f.keyword, f.word(0))
}

func (r *reader) fedSpace(f *form) {
	var dimensions []Dimension
	for _, d := range r.expect(f, 1, "dimension") {
		r.expect(d, 1)
		dimensions = append(dimensions, Dimension{Name: r.fedName(d), Place: r.at(d.line)})
	}
	r.addSpace(r.fedName(f), dimensions)
}

// fedClass reads a class and its subclasses. The keyword of its members is "attribute" or "parameter".
func (r *reader) fedClass(f *form, member string) *classDecl {
	// The name of an attribute or an interaction class is followed by its transportation, order and space.
	classWords := 1
	memberWords := 4
	if member == "parameter" {
		classWords = 4
		memberWords = 1
	}
	contents := r.expect(f, classWords, "class", member)
	c := &classDecl{decl: r.fedDecl(f)}
	for _, inner := range contents {
		if inner.keyword == member {
			r.expect(inner, memberWords)
			c.members = append(c.members, r.fedDecl(inner))
		} else {
			c.children = append(c.children, r.fedClass(inner, member))
		}
	}
	return c
}

// fedDecl reads the words of a class or member: its name, transportation, order and space.
func (r *reader) fedDecl(f *form) decl {
	d := decl{name: r.fedName(f), place: r.at(f.line)}
	d.transportation = r.word(f.line, f.word(1))
	d.space = r.word(f.line, f.word(3))
	t, known := standardTransportation(d.transportation)
	if known {
		d.transportation = t.String()
	}
	d.order, known = orderNamed(f.word(2))
	if !known {
		// OpenRTI does the same. A message that is sent with no timestamp is in receive order either way.
		d.order = TimeStamp
		r.warn(f.line, "%s has the unknown order %.40q, which is taken as timestamp", d.name, f.word(2))
	}
	return d
}
