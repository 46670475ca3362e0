package codegen

import (
	"strconv"
	"strings"
	"unicode"
)

// scope hands out identifiers that differ from each other.
type scope struct {
	// idl says that identifiers are ASCII, and that letter case does not tell them apart.
	idl bool
	// taken maps each identifier in use to the last number that was appended to it, or to 1.
	taken map[string]int
}

func goScope(reserved ...string) *scope {
	s := &scope{taken: map[string]int{}}
	s.reserve(reserved)
	return s
}

func idlScope(reserved ...string) *scope {
	s := &scope{idl: true, taken: map[string]int{}}
	s.reserve(reserved)
	s.reserve(idlKeywords)
	return s
}

func (s *scope) reserve(names []string) {
	for _, name := range names {
		s.taken[s.key(name)] = 1
	}
}

func (s *scope) key(name string) string {
	if s.idl {
		return strings.ToLower(name)
	}
	return name
}

// claim returns a new identifier, which starts with a capital, for the parts joined by
// underscores. One that is taken gets a number: Speed, Speed_2, Speed_3.
func (s *scope) claim(parts ...string) string {
	var words []string
	for _, part := range parts {
		words = append(words, s.word(part))
	}
	wanted := strings.Join(words, "_")
	if strings.IndexFunc(wanted, unicode.IsUpper) != 0 {
		wanted = "X" + wanted
	}
	name := wanted
	for s.taken[s.key(name)] > 0 {
		s.taken[s.key(wanted)]++
		name = wanted + "_" + strconv.Itoa(s.taken[s.key(wanted)])
	}
	s.taken[s.key(name)] = 1
	return name
}

// word joins the runs of letters and digits in text: "in_lunch-money" gives InLunchMoney.
// An underscore stays where nothing else would show the gap, as in DRM_FPW.
func (s *scope) word(text string) string {
	var word []rune
	for run := range strings.FieldsFuncSeq(text, s.isSeparator) {
		letters := []rune(run)
		if len(word) > 0 && !unicode.IsLower(word[len(word)-1]) && !unicode.IsLower(letters[0]) {
			word = append(word, '_')
		}
		if upper := unicode.ToUpper(letters[0]); unicode.IsLetter(upper) {
			letters[0] = upper
		}
		word = append(word, letters...)
	}
	return string(word)
}

// isSeparator reports whether a character of the model's text cannot be part of a word.
func (s *scope) isSeparator(c rune) bool {
	if s.idl && c > unicode.MaxASCII {
		return true
	}
	return !unicode.IsLetter(c) && !unicode.IsDigit(c)
}

// oneLine makes text fit for the rest of a comment line. It is not wrapped,
// since a line that started with the model's words could be a directive.
func oneLine(text string) string {
	if text == "NA" {
		return ""
	}
	isGap := func(c rune) bool { return unicode.IsSpace(c) || !unicode.IsGraphic(c) }
	words := strings.FieldsFunc(strings.ToValidUTF8(text, " "), isGap)
	return strings.Join(words, " ")
}
