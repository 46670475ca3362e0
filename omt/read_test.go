package omt_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/meshrti/meshrti/omt"
)

// load merges texts, named m1, m2 and so on, into the standard model.
func load(texts ...string) (*omt.Model, error) {
	var modules []*omt.Module
	for i, text := range texts {
		module, err := omt.Read(fmt.Sprint("m", i+1), []byte(text))
		if err != nil {
			return nil, err
		}
		modules = append(modules, module)
	}
	return omt.Standard().Merge(modules...)
}

func xmlModel(body string) string { return "<objectModel>" + body + "</objectModel>" }
func objects(body string) string  { return xmlModel("<objects>" + body + "</objects>") }
func fedObjects(body string) string {
	return "(FED (objects " + body + "))"
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

// These three texts give the same model in different formats.
const (
	harbourFED = `;; a comment (with a bracket
(Fed (Federation Harbour) (FedVersion v1_3) (Federate "fed" "Public")
  (Spaces (Space "Sea" (Dimension x)))
  (OBJECTS (class ObjectRoot (attribute privilegeToDelete reliable timestamp) (class RTIprivate)
    (class Vessel ;; inside a header
      (Sec_Level "Public")
      (attribute Position BEST_EFFORT TIMESTAMP "Sea")
      (class Tug-Boat (attribute Pull reliable receive)))))
  (interactions (class Hail reliable timestamp (parameter Text))))`

	harbour2000 = `<?xml version="1.0"?>
<!DOCTYPE objectModel SYSTEM "">
<objectModel>
  <objects><objectClass name="HLAobjectRoot"><objectClass name="Vessel">
    <attribute name="Position" dimensions="x " transportation="HLAbestEffort" order="timestamp"/>
    <objectClass name="Tug-Boat"><attribute name="Pull" dimensions="NA" transportation="NA" order="NA"/></objectClass>
  </objectClass></objectClass></objects>
  <interactions><interactionClass name="Hail" order="TimeStamp"><parameter name="Text"/></interactionClass></interactions>
  <dimensions><dimension name="x" upperBound="100" value="[0.0 .. 1.0)"/></dimensions>
</objectModel>`

	harbour2010 = `<?xml version="1.0" encoding="UTF-8"?>
<!-- before the root -->
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">
  <objects><objectClass><name>ObjectRoot</name><objectClass><name>Vessel</name>
    <attribute><name>
      Position
    </name><transportation>Fast</transportation><order>TimeStamp</order><dimensions><dimension>x</dimension></dimensions></attribute>
    <objectClass><name><![CDATA[Tug-Boat]]></name>
      <attribute><name>Position</name></attribute><attribute><name>Pull</name></attribute></objectClass>
  </objectClass></objectClass></objects>
  <interactions><interactionClass><name>HLAinteractionRoot</name>
    <interactionClass><name>Hail</name><order>TimeStamp</order><parameter><name>Text</name></parameter></interactionClass>
  </interactionClass></interactions>
  <dimensions><dimension><name>x</name><value>[0)</value></dimension></dimensions>
  <transportations><transportation><name>Fast</name><reliable>No</reliable></transportation></transportations>
  <switches/>
</objectModel>`
)

func TestEveryFormatGivesOneModel(t *testing.T) {
	for format, text := range map[omt.Format]string{
		omt.FED: harbourFED, omt.XML2000: harbour2000, omt.XML2010: harbour2010,
		omt.XML2025: strings.Replace(harbour2010, "1516-2010", "1516-2025", 1),
	} {
		for _, newline := range []string{"\n", "\r\n", "\r"} {
			m := must(load(strings.ReplaceAll(text, "\n", newline)))
			want := omt.Summary{Format: format, ObjectClasses: 2, Attributes: 2, InteractionClasses: 1, Parameters: 1, Dimensions: 1}
			equal(t, "summary", m.Summary(), want)
			tug := must(m.ObjectClass("Tug-Boat"))
			position := must(tug.Attribute("Position"))
			pull := must(tug.Attribute("Pull"))
			equal(t, "class", tug.FullName, "HLAobjectRoot.Vessel.Tug-Boat")
			equal(t, "position", fmt.Sprint(position.Order, position.Transportation), "TimeStamp HLAbestEffort")
			equal(t, "dimensions", position.Dimensions, []omt.DimensionHandle{must(m.Dimension("x")).Handle})
			equal(t, "pull", fmt.Sprint(pull.Order, pull.Transportation, pull.Dimensions), "Receive HLAreliable []")
			equal(t, "hail", must(m.InteractionClass("InteractionRoot.Hail")).Order, omt.TimeStamp)
		}
	}
}

func TestTextEncodings(t *testing.T) {
	for _, c := range []struct {
		label, class string
		encoding     encoding.Encoding
	}{
		{"UTF-8", "Bâteau船", unicode.UTF8BOM},
		{"UTF-16", "Bâteau船", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"UTF-16", "Bâteau船", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
		{"UTF-8", "Bâteau船", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}, // saved again by an editor
		{"ISO-8859-1", "Bâteau", charmap.ISO8859_1},
		{"GB2312", "拖船", simplifiedchinese.GBK},
	} {
		text := `<?xml version="1.0" encoding="` + c.label + `"?>` + objects(`<objectClass name="`+c.class+`"/>`)
		m, err := load(must(c.encoding.NewEncoder().String(text)))
		if err == nil {
			equal(t, c.label+" as text", m.Modules[0].Text(), text)
			_, err = m.ObjectClass(c.class)
		}
		if err != nil {
			t.Errorf("%s: %v", c.label, err)
		}
	}
}

func TestTables(t *testing.T) {
	m := must(load(xmlModel(`
<time><timeStamp><dataType>HLAinteger64Time</dataType></timeStamp></time>
<switches><autoProvide isEnabled="true"/><serviceReporting isEnabled="false"/>
  <automaticResignAction resignAction="DeleteObjects"/></switches>
<updateRates><updateRate><name>Slow</name><rate>0.5</rate></updateRate></updateRates>
<dimensions><dimension><name>d</name><upperBound>9</upperBound><value>[2..5)</value></dimension></dimensions>`),
		xmlModel(`<switches autoProvide="Disabled" attributeScopeAdvisory="Enabled"/>`)))
	equal(t, "time", m.TimeType, "HLAinteger64Time")
	switches := omt.Switches{AutoProvide: true, AttributeScopeAdvisory: true, AutomaticResignAction: "DeleteObjects"}
	equal(t, "switches", m.Switches, switches)
	equal(t, "rates", m.UpdateRates, []omt.UpdateRate{{Name: "Slow", Hertz: 0.5}})
	d := must(m.Dimension("d"))
	equal(t, "dimension", fmt.Sprint(d.UpperBound, d.HasDefault, d.DefaultLower, d.DefaultUpper), "9 true 2 5")
}

func TestBadFilesNameLineAndCause(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"", "m1:1: the file is empty"},
		{"\n\nPK\x03\x04", "m1:3: not an object model"},
		{"<html/>", `m1:1: not an object model: the root element is "html"`},
		{"<objectModel>\n<objects>\n</objectModel>", "m1:3: bad XML"},
		{"<objectModel>\n<objects>", "m1:2: bad XML"},
		{"<objectModel/>\n<objectModel/>", "m1:2: a second root"},
		{"<objectModel>\n<a>\xe2</a></objectModel>", `m1:2: bad XML: "invalid UTF-8"`},
		{`<?xml version="1.0" encoding="Klingon"?><objectModel/>`, "Klingon"},
		{`<!DOCTYPE a [<!ENTITY e "text">]>` + xmlModel("\n&e;"), "m1:2: bad XML"},
		{objects("\n<objectClass/>"), "m1:2: class has no name"},
		{objects("\n<objectClass name='A.B'/>"), "m1:2: class name \"A.B\" holds a dot"},
		{objects("<objectClass name='A&#x9b;2J'/>"), "control character"},
		{objects("<objectClass name='A'><attribute name='a'>\n<order>Soon</order></attribute></objectClass>"), `m1:2: unknown order "Soon"`},
		{objects("\n<objectClass name='A' sharing='All'/>"), `m1:2: unknown sharing "All"`},
		{
			objects("<objectClass name='A'>\n<attribute name='a' dimensions='z'/></objectClass>"),
			`m1:2: inconsistent object model: a uses the dimension "z"`,
		},
		{xmlModel("<dimensions>\n<dimension name='d' upperBound='-1'/></dimensions>"), "m1:2: dimension d: upper bound"},
		{xmlModel("<dimensions>\n<dimension name='d' upperBound='4' value='[0..5)'/></dimensions>"), "m1:2: dimension d: default"},
		{"(FED\n(objects\n(class A\n", `m1:3: the form "class" is never closed`},
		{"(FED)\n)", "m1:2: this ) closes nothing"},
		{"(FED\n(class A))", `m1:2: the form "class" does not belong in (fed`},
		{"(FED)\n(objects)", `m1:2: the form "objects" follows the end of (FED`},
		{"\n(fom (things))", `m1:2: want (FED …), found "fom"`},
		{"(\x00F\x00E\x00D\x00)\x00", "m1:1: not an object model, or one in UTF-16"},
		{fedObjects("(class A.B)\n(class A (class B))"), "m1:2: inconsistent object model: class B has the full name HLAobjectRoot.A.B"},
		{fedObjects("\n(class \"A)"), "m1:2: a quotation mark"},
	} {
		_, err := load(c.text)
		wantError(t, err, c.want)
	}
}

func nested(open, end string, depth int) string {
	return strings.Repeat(open, depth) + strings.Repeat(end, depth)
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	deepest := must(load(fedObjects(nested("(class A", ")", omt.MaxClassDepth-1))))
	equal(t, "classes at the limit", deepest.Summary().ObjectClasses, omt.MaxClassDepth-1)
	for cause, text := range map[string]string{
		"33554432 bytes":   strings.Repeat(" ", omt.MaxFileSize+1),
		"100 deep":         nested("<a>", "</a>", 1_000_000),
		"nested more":      nested("(", ")", 1_000_000),
		"60 levels":        fedObjects(nested("(class A", ")", omt.MaxClassDepth)),
		"1000000 elements": "(FED" + strings.Repeat(" a", omt.MaxElements) + ")",
		"2048 bytes":       fedObjects("(class " + strings.Repeat("A", omt.MaxNameLength+1) + ")"),
		"the full name":    fedObjects(nested("(class "+strings.Repeat("A", 100), ")", 30)),
		"65535 classes":    fedObjects(numbered("(class C%d)", omt.MaxClasses)),
		"counting inherit": fedObjects("(class A" + numbered("(attribute a%d)", 2100) + numbered("(class C%d)", 2100) + ")"),
	} {
		_, err := load(text)
		wantError(t, err, "m1", cause)
		equal(t, cause+" is ErrTooLarge", errors.Is(err, omt.ErrTooLarge), true)
	}
}

// A refusal names the file, and whatever is accepted keeps its handles under a second module.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{harbourFED, harbour2000, harbour2010, baseModule, extendingModule} {
		f.Add(seed, extendingModule)
		f.Add(baseModule, seed)
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		before, err := load(first)
		if err != nil {
			wantError(t, err, "m1")
			return
		}
		if after, err := load(first, second); err == nil {
			sameHandles(t, before, after)
		}
	})
}
