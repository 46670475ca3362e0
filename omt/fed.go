package omt

import "strings"

// form is a parenthesised list of a FED file: a keyword, words, and nested forms.
type form struct {
	keyword string // in lower case
	words   []string
	forms   []*form
	line    int
}

// word returns word i, or "" if there are fewer.
func (f *form) word(i int) string {
	if i < len(f.words) {
		return f.words[i]
	}
	return ""
}

// parseForms returns the top-level forms of text.
func (r *reader) parseForms(text string) []*form {
	open, line := []*form{{}}, 1
	for text != "" && r.err == nil {
		top, size := open[len(open)-1], 1
		switch text[0] {
		case '\n':
			line++
		case '\r':
			if !strings.HasPrefix(text, "\r\n") {
				line++
			}
		case ' ', '\t':
		case ';':
			size = indexOrEnd(text, "\r\n")
		case '(':
			r.admit(line, len(open))
			f := &form{line: line}
			top.forms, open = append(top.forms, f), append(open, f)
		case ')':
			if open = open[:len(open)-1]; len(open) == 0 {
				r.fail(line, "this ) closes nothing")
			}
		default:
			var word string
			word, size = r.fedWord(line, text)
			r.admit(line, 0)
			switch {
			case len(open) == 1:
				r.fail(line, "%.40q stands outside (FED …)", word)
			case top.keyword == "":
				top.keyword = strings.ToLower(word)
			default:
				top.words = append(top.words, word)
			}
		}
		text = text[size:]
	}
	if len(open) > 1 {
		last := open[len(open)-1]
		r.fail(last.line, "the form %.40q is never closed", last.keyword)
	}
	if r.err != nil {
		return nil
	}
	return open[0].forms
}

// fedWord returns the bare or quoted word that text starts with, and the bytes it takes.
func (r *reader) fedWord(line int, text string) (string, int) {
	if text[0] != '"' {
		size := indexOrEnd(text, " \t\r\n();")
		return text[:size], size
	}
	end := 1 + indexOrEnd(text[1:], "\"\r\n")
	if end == len(text) || text[end] != '"' {
		r.fail(line, "a quotation mark is not closed on its line")
		return "", end
	}
	return text[1:end], end + 1
}

func indexOrEnd(s, chars string) int {
	if i := strings.IndexAny(s, chars); i >= 0 {
		return i
	}
	return len(s)
}

func (r *reader) readFED(text string) {
	m := r.module
	m.Format = FED
	top := r.parseForms(text)
	switch {
	case len(top) == 0:
		r.fail(1, "the file has no (FED …) form")
		return
	case top[0].keyword != "fed":
		r.fail(top[0].line, "want (FED …), found %.40q", top[0].keyword)
	case len(top) > 1:
		r.fail(top[1].line, "the form %.40q follows the end of (FED …); is there a ) too many above?", top[1].keyword)
	}
	for _, section := range top[0].forms {
		switch section.keyword {
		case "federation", "fedversion", "federate":
			r.expect(section, "", 2)
		case "spaces":
			for _, space := range r.expect(section, "space", 0) {
				r.fedSpace(space)
			}
		case "objects":
			for _, class := range r.expect(section, "class", 0) {
				m.objects = append(m.objects, r.fedClass(class, "attribute"))
			}
		case "interactions":
			for _, class := range r.expect(section, "class", 0) {
				m.interactions = append(m.interactions, r.fedClass(class, "parameter"))
			}
		default:
			r.misplaced(section, top[0])
		}
	}
}

// expect returns the forms inside f, having checked their keyword and f's number of words.
func (r *reader) expect(f *form, keyword string, maxWords int) []*form {
	r.limitWords(f, maxWords)
	for _, inner := range f.forms {
		if inner.keyword != keyword && inner.keyword != securityLevel {
			r.misplaced(inner, f)
		}
	}
	return f.withKeyword(keyword)
}

// securityLevel is a form that CERTI adds and that means nothing here.
const securityLevel = "sec_level"

func (f *form) withKeyword(keyword string) (forms []*form) {
	for _, inner := range f.forms {
		if inner.keyword == keyword {
			forms = append(forms, inner)
		}
	}
	return forms
}

func (r *reader) limitWords(f *form, n int) {
	if len(f.words) > n {
		r.fail(f.line, "unexpected %.40q in (%s …)", f.words[n], f.keyword)
	}
}

func (r *reader) misplaced(inner, outer *form) {
	r.fail(inner.line, "the form %.40q does not belong in (%s …) of line %d", inner.keyword, outer.keyword, outer.line)
}

func (r *reader) fedSpace(f *form) {
	var dimensions []Dimension
	for _, d := range r.expect(f, "dimension", 1) {
		r.expect(d, "", 1)
		dimensions = append(dimensions, Dimension{Name: r.name(d.line, "dimension", d.word(0)), Place: r.at(d.line)})
	}
	r.addSpace(r.name(f.line, "space", f.word(0)), dimensions)
}

func (r *reader) fedClass(f *form, member string) *classDecl {
	// Attributes and interaction classes go on with transportation, order and space.
	classWords, memberWords := 1, 4
	if member == "parameter" {
		classWords, memberWords = 4, 1
	}
	r.limitWords(f, classWords)
	r.className(f.line, f.word(0))
	c := &classDecl{decl: r.fedDecl(f)}
	for _, inner := range f.forms {
		switch inner.keyword {
		case "class":
			c.children = append(c.children, r.fedClass(inner, member))
		case member:
			r.expect(inner, "", memberWords)
			c.members = append(c.members, r.fedDecl(inner))
		case securityLevel:
		default:
			r.misplaced(inner, f)
		}
	}
	return c
}

func (r *reader) fedDecl(f *form) decl {
	d := decl{name: r.name(f.line, f.keyword, f.word(0)), place: r.at(f.line)}
	switch strings.ToLower(f.word(1)) {
	case "":
	case "reliable":
		d.transportation = Reliable.String()
	case "best_effort":
		d.transportation = BestEffort.String()
	default:
		r.fail(f.line, "unknown transportation %.40q: want reliable or best_effort", f.word(1))
	}
	d.order, d.space = r.order(f.line, f.word(2)), r.word(f.line, f.word(3))
	return d
}
