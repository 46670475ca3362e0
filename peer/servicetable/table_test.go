package servicetable_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer/servicetable"
)

// The Federate Protocol has a message for every service and callback of 2025 but those for evoking, and numbers
// them without gaps. So a row that is lost, or given twice, shows here.
func TestEveryMessageOfTheProtocolHasOneRow(t *testing.T) {
	var calls, callbacks []servicetable.Overload
	for _, service := range servicetable.Services() {
		calls = append(calls, service.OverloadsIn(servicetable.HLA2025)...)
	}
	for _, callback := range servicetable.Callbacks() {
		callbacks = append(callbacks, callback.OverloadsIn(servicetable.HLA2025)...)
	}
	checkNumbers(t, "call", calls, 178)
	checkNumbers(t, "callback", callbacks, 62)
}

func checkNumbers(t *testing.T, what string, overloads []servicetable.Overload, last int) {
	t.Helper()
	rows := map[int]int{}
	for _, overload := range overloads {
		rows[overload.Protocol]++
		if overload.Protocol > last {
			t.Errorf("the protocol has no %s numbered %d", what, overload.Protocol)
		}
	}
	for number := 1; number <= last; number++ {
		if rows[number] != 1 {
			t.Errorf("%s %d is in %d rows", what, number, rows[number])
		}
	}
}

func TestTheServicesThatTheProtocolDoesNotCarry(t *testing.T) {
	want := strings.Fields(`evokeCallback evokeMultipleCallbacks enableCallbacks disableCallbacks
		getAvailableDimensionsForClassAttribute
		enableObjectClassRelevanceAdvisorySwitch disableObjectClassRelevanceAdvisorySwitch
		enableAttributeRelevanceAdvisorySwitch disableAttributeRelevanceAdvisorySwitch
		enableAttributeScopeAdvisorySwitch disableAttributeScopeAdvisorySwitch
		enableInteractionRelevanceAdvisorySwitch disableInteractionRelevanceAdvisorySwitch`)
	var got []string
	for _, service := range servicetable.Services() {
		isCarried := slices.ContainsFunc(service.OverloadsIn(servicetable.HLA2025), func(overload servicetable.Overload) bool {
			return overload.Protocol != 0
		})
		if !isCarried && service.Editions != servicetable.MeshrtiOnly {
			got = append(got, service.Name)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v; a service that no standard has needs Editions: MeshrtiOnly", got, want)
	}
}

func TestEveryRowIsComplete(t *testing.T) {
	for _, service := range servicetable.Services() {
		checkDoc(t, service.Name, service.Doc)
		if service.Test == "" && service.Editions != servicetable.MeshrtiOnly {
			t.Errorf("%s names no test", service.Name)
		}
	}
	for _, callback := range servicetable.Callbacks() {
		checkDoc(t, callback.Name, callback.Doc)
		if callback.Test == "" {
			t.Errorf("%s names no test", callback.Name)
		}
	}
}

func checkDoc(t *testing.T, name, doc string) {
	t.Helper()
	if !strings.HasSuffix(doc, ".") || doc[0] < 'a' || doc[0] > 'z' {
		t.Errorf("the Doc of %s does not complete a sentence that begins with its name: %q", name, doc)
	}
}

// A misspelt name in an overload would otherwise give the Go method a zero value.
func TestOverloadsTakeOnlyTheArgumentsOfTheirMethod(t *testing.T) {
	arguments := map[string][]servicetable.Argument{}
	for _, service := range servicetable.Services() {
		arguments[service.GoName()] = append(arguments[service.GoName()], service.Arguments...)
	}
	for _, service := range servicetable.Services() {
		for _, overload := range service.OverloadsIn(servicetable.HLA2025) {
			for _, taken := range overload.Takes {
				isSame := func(a servicetable.Argument) bool { return a.Name == taken.Name && a.Type == taken.Type }
				if !service.Adapted && !slices.ContainsFunc(arguments[service.GoName()], isSame) {
					t.Errorf("an overload of %s takes %s, which its method does not", service.Name, taken.Name)
				}
			}
		}
	}
}

func TestEverySuccessorOfHLA13HasARow(t *testing.T) {
	var found []string
	for _, service := range servicetable.Services() {
		found = append(found, service.NameIn(servicetable.HLA13))
	}
	for _, callback := range servicetable.Callbacks() {
		found = append(found, callback.NameIn(servicetable.HLA13))
	}
	for _, counterpart := range slices.Concat(servicetable.Services13, servicetable.Callbacks13) {
		if counterpart.Successor != "" && !slices.Contains(found, counterpart.Name) {
			t.Errorf("%s has the successor %s, which has no row", counterpart.Name, counterpart.Successor)
		}
	}
}

func TestExceptionsFollowTheEdition(t *testing.T) {
	for _, c := range []struct {
		service string
		edition servicetable.Edition
		want    string
	}{
		{"getTransportationTypeName", servicetable.HLA2010, "InvalidTransportationType"},
		{"getTransportationTypeName", servicetable.HLA2025, "InvalidTransportationTypeHandle"},
		{"setAutomaticResignDirective", servicetable.HLA2010, "InvalidResignAction"},
		{"setAutomaticResignDirective", servicetable.HLA2025, "SaveInProgress RestoreInProgress"},
	} {
		services := servicetable.Services()
		row := slices.IndexFunc(services, func(service servicetable.Service) bool { return service.Name == c.service })
		got := strings.Join(services[row].ExceptionsIn(c.edition), " ")
		if got != c.want+" FederateNotExecutionMember NotConnected RTIinternalError" {
			t.Errorf("%s in edition %d declares %s, want %s and those of a joined federate", c.service, c.edition, got, c.want)
		}
	}
}
