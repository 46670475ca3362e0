// Package ice is a two-way TCP client for ZeroC Ice (protocol 1.0, encodings 1.0 and 1.1), for
// operations that return one string or byte sequence.
package ice

import "strings"

// Properties are the settings of an Ice property file.
type Properties map[string]string

// ParseProperties reads a property file. Like Ice, it skips lines that have no "=".
func ParseProperties(text string) Properties {
	properties := Properties{}
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = cutUnescaped(line, '#')
		key, value, found := cutUnescaped(line, '=')
		if !found {
			continue
		}
		key = unescapeProperty(key)
		value = unescapeProperty(value)
		if value == "" {
			delete(properties, key)
		} else {
			properties[key] = value
		}
	}
	return properties
}

// cutUnescaped splits text at the first separator that no backslash protects.
func cutUnescaped(text string, separator byte) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case separator:
			return text[:i], text[i+1:], true
		}
	}
	return text, "", false
}

// Escaped spaces at the edges are trimmed with the rest: no setting that is read here depends on them.
var propertyEscapes = strings.NewReplacer(`\\`, `\`, `\#`, `#`, `\=`, `=`, `\ `, ` `)

func unescapeProperty(text string) string {
	return strings.TrimSpace(propertyEscapes.Replace(text))
}
