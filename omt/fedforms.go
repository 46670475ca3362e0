package omt

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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

// isBlank includes the form feeds, zeros and end-of-file marks that old tools leave.
func isBlank(c rune) bool { return c < ' ' || unicode.IsSpace(c) }

// parseForms returns the top-level forms of text.
func (r *reader) parseForms(text string) []*form {
	// open holds the forms that are not closed yet. Its first entry stands for the file.
	open := []*form{{}}
	line := 1
	for text != "" && r.err == nil {
		top := open[len(open)-1]
		c, size := utf8.DecodeRuneInString(text)
		switch {
		case c == '\n' || (c == '\r' && !strings.HasPrefix(text, "\r\n")):
			line++
		case isBlank(c):
		case c == ';':
			size = lengthBefore(text, isLineEnd)
		case c == '(':
			r.admit(line, len(open))
			f := &form{line: line}
			top.forms = append(top.forms, f)
			open = append(open, f)
		case c == ')':
			open = open[:len(open)-1]
			if len(open) == 0 {
				r.fail(line, "this ) closes nothing")
			}
		case len(open) == 1:
			word, _ := firstWord(text)
			r.fail(line, "%.40q stands outside (FED …)", word)
		default:
			r.admit(line, 0)
			size = top.addWord(text)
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

// addWord adds the word that text starts with, and returns the bytes it takes.
func (f *form) addWord(text string) int {
	word, size := firstWord(text)
	// CERTI needs no blank before a quoted name.
	quote := strings.IndexByte(word, '"')
	if quote > 0 && (f.keyword == "" || strings.Count(word, `"`) > 1) {
		word = word[:quote]
		size = quote
	}
	if f.keyword == "" {
		f.keyword = strings.ToLower(word)
	} else {
		f.words = append(f.words, word)
	}
	return size
}

// firstWord returns the bare or quoted word that text starts with, and the bytes it takes.
// A quotation mark that is not closed on its line stays in the word, since the form may be one that is skipped.
func firstWord(text string) (word string, size int) {
	if text[0] == '"' {
		end := 1 + lengthBefore(text[1:], func(c rune) bool { return c == '"' || isLineEnd(c) })
		if end < len(text) && text[end] == '"' {
			return strings.TrimSpace(text[1:end]), end + 1
		}
	}
	size = lengthBefore(text, func(c rune) bool { return c == '(' || c == ')' || c == ';' || isBlank(c) })
	return text[:size], size
}

func isLineEnd(c rune) bool { return c == '\r' || c == '\n' }

func lengthBefore(text string, isEnd func(rune) bool) int {
	i := strings.IndexFunc(text, isEnd)
	if i >= 0 {
		return i
	}
	return len(text)
}
