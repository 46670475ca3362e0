package omt

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// node is an XML element or attribute. Attributes become children, because the 2000
// format states in attributes what later formats state in elements of the same name.
type node struct {
	name        string
	text        string // It is trimmed, and only nodes without child elements have it.
	line        int
	isAttribute bool
	children    []*node
}

// all yields the children with the given name. A nil node has none.
func (n *node) all(name string) iter.Seq[*node] {
	return func(yield func(*node) bool) {
		if n == nil {
			return
		}
		for _, child := range n.children {
			if child.name != name {
				continue
			}
			if !yield(child) {
				return
			}
		}
	}
}

// child returns the first child with the given name, or nil.
func (n *node) child(name string) *node {
	for c := range n.all(name) {
		return c
	}
	return nil
}

// get returns the text of a child, or "".
func (n *node) get(name string) string {
	if c := n.child(name); c != nil {
		return c.text
	}
	return ""
}

// stated is get with the standard's "NA" read as nothing, and the line to blame for the value.
func (n *node) stated(name string) (line int, value string) {
	c := n.child(name)
	if c == nil || c.text == "NA" {
		return n.line, ""
	}
	return c.line, c.text
}

// parseXML returns the root element and its namespace. If a byte-order mark
// has already decided the encoding, the one in the XML declaration is ignored.
func (r *reader) parseXML(text []byte, hadByteOrderMark bool) (root *node, namespace string) {
	d := xml.NewDecoder(bytes.NewReader(asVersion10(text)))
	d.CharsetReader = func(label string, in io.Reader) (io.Reader, error) {
		if hadByteOrderMark {
			return in, nil
		}
		return r.module.declareEncoding(label, in)
	}

	var open []*node // These elements have started and not ended.
	var chars []byte
	var leaf bool // The innermost open element has had no child element so far.
	for r.err == nil {
		line, _ := d.InputPos()
		token, err := d.Token()
		if err != nil {
			r.endXML(d, err, root)
			break
		}
		switch t := token.(type) {
		case xml.StartElement:
			n := r.element(t, line, len(open)+1)
			switch {
			case len(open) > 0:
				parent := open[len(open)-1]
				parent.children = append(parent.children, n)
			case root != nil:
				r.fail(line, "a second root element follows </%s>", root.name)
			default:
				root = n
				namespace = t.Name.Space
			}
			open = append(open, n)
			chars = chars[:0]
			leaf = true
		case xml.CharData:
			if leaf {
				chars = append(chars, t...)
			}
		case xml.EndElement:
			if leaf {
				open[len(open)-1].text = string(bytes.TrimSpace(chars))
			}
			open = open[:len(open)-1]
			leaf = false
		}
	}
	return root, namespace
}

var version11 = regexp.MustCompile(`\A\s*<\?xml\s+version\s*=\s*["']1\.1`)

// asVersion10 relabels XML 1.1, which Java reads and Go refuses. They differ in nothing that a model uses.
func asVersion10(text []byte) []byte {
	end := len(version11.Find(text))
	if end == 0 {
		return text
	}
	return slices.Concat(text[:end-1], []byte("0"), text[end:])
}

func (r *reader) element(t xml.StartElement, line, depth int) *node {
	r.admit(line, depth)
	n := &node{name: t.Name.Local, line: line}
	for _, a := range t.Attr {
		r.admit(line, depth)
		if r.err == nil && a.Name.Space == "" {
			n.children = append(n.children, &node{name: a.Name.Local, text: strings.TrimSpace(a.Value), line: line, isAttribute: true})
		}
	}
	return n
}

// endXML handles the error that ended the tokens. It is no fault if the input ended after a root element.
func (r *reader) endXML(d *xml.Decoder, err error, root *node) {
	line, _ := d.InputPos()
	var syntax *xml.SyntaxError
	switch {
	case errors.As(err, &syntax):
		r.fail(syntax.Line, "bad XML: %.200q", syntax.Msg)
	case !errors.Is(err, io.EOF):
		r.fail(line, "bad XML: %.200s", err)
	case root == nil:
		r.fail(line, "the file has no <objectModel> element")
	}
}
