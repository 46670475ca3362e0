package peer_test

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer"
)

// loggedAs gives the words by which an actor's log names a callback, where that is not its name.
var loggedAs = map[string]string{
	"Callbacks.DiscoverObjectInstance": `"discover `, "Callbacks.ReflectAttributeValues": `"reflect `, "Callbacks.RemoveObjectInstance": `"remove`,
	"Callbacks.ReceiveInteraction": `"receive `, "Callbacks.ReceiveDirectedInteraction": `"at `,
}

// only2010 lists the services that the 2025 standard, and so the Federate Protocol, no longer has.
var only2010 = strings.Fields(`getAvailableDimensionsForClassAttribute evokeCallback evokeMultipleCallbacks enableCallbacks disableCallbacks
	enableObjectClassRelevanceAdvisorySwitch disableObjectClassRelevanceAdvisorySwitch enableAttributeRelevanceAdvisorySwitch
	disableAttributeRelevanceAdvisorySwitch enableAttributeScopeAdvisorySwitch disableAttributeScopeAdvisorySwitch
	enableInteractionRelevanceAdvisorySwitch disableInteractionRelevanceAdvisorySwitch`)

// foundIn returns each match of a pattern, with its groups, in the files of a glob.
func foundIn(glob, pattern string) (matches [][]string) {
	for _, file := range must(filepath.Glob(glob)) {
		text := strings.ReplaceAll(string(must(os.ReadFile(file))), "\r", "")
		matches = append(matches, regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1)...)
	}
	return matches
}

// standardServices returns the Federate Protocol's calls and callbacks without their overloads, and only2010.
func standardServices() []string {
	all := slices.Clone(only2010)
	overload := regexp.MustCompile(`(Passively|Universally|With[A-Z]).*`)
	request := regexp.MustCompile(`^Request(Instance|Class)`)
	for _, m := range foundIn("fedpro/internal/message/kinds.go", `(?m)^\t(\w+)( Call\w* = iota \+ 1)?$`) {
		name := request.ReplaceAllString(overload.ReplaceAllString(m[1], ""), "Request")
		if strings.Contains(m[1], "Regions") && !strings.Contains(name, "Regions") {
			name += "WithRegions"
		}
		all = append(all, strings.ToLower(name[:1])+name[1:])
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// goNames returns all that a row may name, with the pattern that finds it in a test.
func goNames() map[string]string {
	names := map[string]string{}
	for method := range reflect.TypeFor[*peer.Peer]().Methods() {
		names[method.Name] = `\.` + method.Name + `\b`
	}
	for field := range reflect.TypeFor[peer.Callbacks]().Fields() {
		names["Callbacks."+field.Name] = field.Name + `\b`
	}
	for _, m := range foundIn("*.go", `(?m)^func ([A-Z]\w*)`) {
		names["peer."+m[1]] = `peer\.` + m[1] + `\(`
	}
	for name, words := range loggedAs {
		names[name] += "|" + words
	}
	return names
}

func TestServicesPage(t *testing.T) {
	tests, names, standard := map[string]string{}, goNames(), standardServices()
	for _, m := range foundIn("*_test.go", `(?ms)^func (Test\w+)(\(.*?^})`) {
		tests[m[1]] = m[2]
	}
	rows, listed := map[string]int{}, map[string]bool{}
	for _, row := range foundIn("../docs/services.md", `(?m)^\| (.+?)(?: \(2025\))? \| (.+) \| (.+) \|$`) {
		service, test := row[1], strings.Trim(row[3], "`")
		if test == "Test" { // a heading
			continue
		}
		body, exists := tests[test]
		if rows[service]++; !exists {
			t.Errorf("%s: there is no %s", service, test)
			continue
		}
		for name := range strings.SplitSeq(strings.ReplaceAll(row[2], "`", ""), ", ") {
			switch listed[name] = true; {
			case names[name] == "":
				t.Errorf("%s: there is no %s", service, name)
			case !regexp.MustCompile(names[name]).MatchString(body):
				t.Errorf("%s: %s does not mention %s", service, test, name)
			case !strings.HasPrefix(name, "Callbacks.") && !strings.Contains(body, "peer.Err"):
				t.Errorf("%s: %s expects none of the standard's errors", service, test)
			}
		}
	}
	for _, service := range standard {
		if rows[service] != 1 {
			t.Errorf("%s has %d rows", service, rows[service])
		}
	}
	for name := range names {
		if strings.HasPrefix(name, "Callbacks.") && !listed[name] {
			t.Errorf("%s has no row", name)
		}
	}
	if beyond := 3; len(rows) != len(standard)+beyond {
		t.Errorf("the page has %d rows, for the standard's %d services and %d more callbacks", len(rows), len(standard), beyond)
	}
}
