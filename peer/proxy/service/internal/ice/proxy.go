package ice

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// ErrNoProxy means that a property file names no object.
var ErrNoProxy = errors.New("no line of the form NAME.Proxy=IDENTITY:tcp -h HOST -p PORT")

// Proxy says where an Ice object is.
type Proxy struct {
	name, category, facet string
	encodingMinor         byte
	endpoints             []endpoint
}

type endpoint struct {
	address string
	timeout time.Duration // zero for none
}

// IsProxyKey reports whether a property holds a proxy string.
func IsProxyKey(key string) bool { return strings.HasSuffix(key, ".Proxy") }

// FindProxy reads the one proxy among the properties.
func FindProxy(properties Properties) (Proxy, error) {
	var keys []string
	for key := range properties {
		if IsProxyKey(key) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	if len(keys) == 0 {
		return Proxy{}, ErrNoProxy
	}
	if len(keys) > 1 {
		return Proxy{}, fmt.Errorf("%.100q and %.100q are both set, but a service file names one object", keys[0], keys[1])
	}
	proxy, err := parseProxy(properties[keys[0]], properties)
	if err != nil {
		return Proxy{}, fmt.Errorf("property %.100q: %w", keys[0], err)
	}
	return proxy, nil
}

func parseProxy(text string, defaults Properties) (Proxy, error) {
	if secure := defaults["Ice.Override.Secure"]; secure != "" && secure != "0" {
		return Proxy{}, errors.New("the file sets Ice.Override.Secure, but only tcp is supported")
	}
	sections, err := splitProxy(text)
	if err != nil {
		return Proxy{}, err
	}
	if len(sections) == 1 {
		return Proxy{}, errors.New("no endpoint, and locators are not supported: write IDENTITY:tcp -h HOST -p PORT")
	}
	proxy, err := parseObject(sections[0], defaults)
	if err != nil {
		return Proxy{}, err
	}
	for _, words := range sections[1:] {
		if len(words) == 0 {
			return Proxy{}, errors.New("an endpoint is empty; an IPv6 host needs double quotes")
		}
		protocol := words[0]
		if protocol == "default" {
			protocol = cmp.Or(defaults["Ice.Default.Protocol"], "tcp")
		}
		if protocol != "tcp" {
			continue
		}
		endpoint, err := parseEndpoint(words[1:], defaults)
		if err != nil {
			return Proxy{}, err
		}
		proxy.endpoints = append(proxy.endpoints, endpoint)
	}
	if len(proxy.endpoints) == 0 {
		return Proxy{}, errors.New("no tcp endpoint, and only tcp is supported")
	}
	return proxy, nil
}

// splitProxy cuts a proxy string into sections at colons, and those into words, minding quotes.
func splitProxy(text string) ([][]string, error) {
	sections := [][]string{nil}
	for {
		text = strings.TrimSpace(text)
		if text == "" {
			return sections, nil
		}
		var word string
		switch text[0] {
		case ':':
			sections = append(sections, nil)
			text = text[1:]
			continue
		case '"', '\'':
			var closed bool
			word, text, closed = cutUnescaped(text[1:], text[0])
			if !closed {
				return nil, errors.New("a quote is not closed")
			}
		default:
			end := strings.IndexFunc(text+":", func(r rune) bool { return r == ':' || unicode.IsSpace(r) })
			word = text[:end]
			text = text[end:]
		}
		last := len(sections) - 1
		sections[last] = append(sections[last], word)
	}
}

// parseOptions maps each option to its argument. Flags take none.
func parseOptions(words, flags, withArgument []string) (map[string]string, error) {
	options := map[string]string{}
	for i := 0; i < len(words); i++ {
		switch option := words[i]; {
		case slices.Contains(flags, option): // No flag changes what this client does.
		case !slices.Contains(withArgument, option):
			return nil, fmt.Errorf("option %.100q is not supported here, only %s",
				option, strings.Join(slices.Concat(withArgument, flags), " "))
		case i+1 == len(words):
			return nil, fmt.Errorf("option %s needs a value", option)
		default:
			i++
			options[option] = words[i]
		}
	}
	return options, nil
}

func parseObject(words []string, defaults Properties) (Proxy, error) {
	if len(words) == 0 {
		return Proxy{}, errors.New("the identity is missing")
	}
	options, err := parseOptions(words[1:], []string{"-t"}, []string{"-f", "-e", "-p"})
	if err != nil {
		return Proxy{}, err
	}
	category, name, found := cutUnescaped(words[0], '/')
	if !found {
		name = category
		category = ""
	}
	_, _, hasSecondSlash := cutUnescaped(name, '/')
	if hasSecondSlash || name == "" {
		return Proxy{}, fmt.Errorf("identity %.100q must be NAME or CATEGORY/NAME", words[0])
	}
	proxy := Proxy{name: unescapeName(name), category: unescapeName(category), facet: unescapeName(options["-f"])}

	encoding := cmp.Or(options["-e"], defaults["Ice.Default.EncodingVersion"], "1.1")
	switch encoding {
	case "1.0":
		proxy.encodingMinor = 0
	case "1.1":
		proxy.encodingMinor = 1
	default:
		return Proxy{}, fmt.Errorf("encoding %.100q is not supported, only 1.0 and 1.1", encoding)
	}
	if protocol := cmp.Or(options["-p"], "1.0"); protocol != "1.0" {
		return Proxy{}, fmt.Errorf("protocol %.100q is not supported, only 1.0", protocol)
	}
	return proxy, nil
}

// unescapeName resolves the escapes in an identity or facet: C's, and \/ for a slash.
func unescapeName(text string) string {
	var name strings.Builder
	for text != "" {
		if len(text) > 1 && text[0] == '\\' && strings.IndexByte(`/'"?`, text[1]) >= 0 {
			name.WriteByte(text[1])
			text = text[2:]
			continue
		}
		r, multibyte, rest, err := strconv.UnquoteChar(text, 0)
		switch {
		case err != nil: // an unknown escape keeps its backslash
			name.WriteByte(text[0])
			rest = text[1:]
		case multibyte:
			name.WriteRune(r)
		default:
			name.WriteByte(byte(r))
		}
		text = rest
	}
	return name.String()
}

func parseEndpoint(words []string, defaults Properties) (endpoint, error) {
	options, err := parseOptions(words, []string{"-z"}, []string{"-h", "-p", "-t", "--sourceAddress"})
	if err != nil {
		return endpoint{}, err
	}
	port, err := strconv.ParseUint(options["-p"], 10, 16)
	if err != nil || port == 0 {
		return endpoint{}, fmt.Errorf("an endpoint needs -p with a port from 1 to 65535, not %.100q", options["-p"])
	}
	host := cmp.Or(options["-h"], defaults["Ice.Default.Host"], "localhost")
	e := endpoint{address: net.JoinHostPort(host, strconv.FormatUint(port, 10))}
	if timeout := cmp.Or(options["-t"], "infinite"); timeout != "infinite" {
		milliseconds, err := strconv.ParseUint(timeout, 10, 31)
		if err != nil || milliseconds == 0 {
			return endpoint{}, fmt.Errorf("-t takes milliseconds or infinite, not %.100q", timeout)
		}
		e.timeout = time.Duration(milliseconds) * time.Millisecond
	}
	return e, nil
}
