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

// only2010 lists the services of the 2010 standard that the Federate Protocol does not carry.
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

// serviceRow is a row of docs/services.md.
type serviceRow struct {
	service, test string
	goNames       []string
}

// isStandard tells the name of a service from the description of a callback beyond the standard.
func (row serviceRow) isStandard() bool { return !strings.Contains(row.service, " ") }

func serviceRows() (rows []serviceRow) {
	for _, m := range foundIn("../docs/services.md", "(?m)^\\| (.+?)(?: \\(2025\\))? \\| `(.+)` \\| `(.+)` \\|$") {
		rows = append(rows, serviceRow{m[1], m[3], strings.Split(m[2], "`, `")})
	}
	return rows
}

func TestServicesPageIsComplete(t *testing.T) {
	var services, names []string
	standard := standardServices()
	for _, row := range serviceRows() {
		names = append(names, row.goNames...)
		if !row.isStandard() {
			continue
		}
		if !slices.Contains(standard, row.service) || slices.Contains(services, row.service) {
			t.Errorf("%s is no service of the standard, or has two rows", row.service)
		}
		services = append(services, row.service)
	}
	for _, service := range standard {
		if !slices.Contains(services, service) {
			t.Errorf("%s has no row", service)
		}
	}
	for field := range reflect.TypeFor[peer.Callbacks]().Fields() {
		if !slices.Contains(names, "Callbacks."+field.Name) {
			t.Errorf("Callbacks.%s has no row", field.Name)
		}
	}
}

// loggedAs gives the word by which an actor's log names a callback, where that is not its name.
var loggedAs = map[string]string{
	"DiscoverObjectInstance": "discover", "ReflectAttributeValues": "reflect", "RemoveObjectInstance": "remove",
	"ReceiveInteraction": "receive", "ReceiveDirectedInteraction": "at",
}

// shortfall says what a test leaves undone for a Go name of its row, if anything.
func (row serviceRow) shortfall(name string, test evidence) string {
	if callback, is := strings.CutPrefix(name, "Callbacks."); is {
		_, exists := reflect.TypeFor[peer.Callbacks]().FieldByName(callback)
		switch {
		case !exists:
			return "names no callback"
		case !test.expected[callback] && (loggedAs[callback] == "" || !test.expected[loggedAs[callback]]):
			return "never expects the callback"
		case row.isStandard() && len(test.refused) == 0:
			return "expects none of the standard's errors"
		}
		return ""
	}
	function, isFunction := strings.CutPrefix(name, "peer.")
	_, isMethod := reflect.TypeFor[*peer.Peer]().MethodByName(name)
	switch isOption := isFunction && len(row.goNames) > 1; {
	case !isMethod && !isFunction:
		return "names no method"
	case !test.called[function]:
		return "has no call that should succeed"
	case !test.refused[function] && !isOption:
		return "expects none of the standard's errors from it"
	}
	return ""
}

func TestServicesPageNamesTestsThatUseEachService(t *testing.T) {
	source := readTestSource()
	for _, row := range serviceRows() {
		if len(source[row.test]) == 0 || !strings.HasPrefix(row.test, "Test") {
			t.Errorf("%s: there is no test %s", row.service, row.test)
			continue
		}
		test := source.evidence(row.test)
		for _, name := range row.goNames {
			if problem := row.shortfall(name, test); problem != "" {
				t.Errorf("the row of %s with %s %s", name, row.test, problem)
			}
		}
	}
}
