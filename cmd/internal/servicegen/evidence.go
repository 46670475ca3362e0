package main

import (
	"slices"

	"github.com/meshrti/meshrti/peer/servicetable"
)

// writeEvidence writes what the tests of package peer need in order to check each row's Test by running it.
func writeEvidence(s *source) {
	var tests []string
	for _, service := range servicetable.Services() {
		tests = append(tests, service.Test)
	}
	for _, callback := range servicetable.Callbacks() {
		tests = append(tests, callback.Test)
	}
	slices.Sort(tests)

	s.comment("testsInTable holds each test that a row of the table names.")
	s.line("var testsInTable = map[string]func(*testing.T){")
	for _, test := range slices.Compact(tests) {
		if test != "" {
			s.line("%q: %[1]s,", test)
		}
	}
	s.line("}")

	s.comment("The methods below hide those of an actor's peer, and note how each call ends.")
	for _, service := range methods() {
		if service.Test != "" && !isFunction(service) {
			writeNotingMethod(s, service)
		}
	}
}

func writeNotingMethod(s *source, service servicetable.Service) {
	parameters := goParameters(service)
	arguments := commas(contextOf(service), namesOf(parameters))
	if len(parameters) > 0 && parameters[len(parameters)-1].Variadic {
		arguments += "..."
	}

	s.line("")
	s.line("func (a *actor) %s%s {", service.GoName(), s.signature(service))
	results := namesOf(service.Results)
	if results == "" {
		s.line("err := a.Peer.%s(%s)", service.GoName(), arguments)
	} else {
		s.line("%s, err = a.Peer.%s(%s)", results, service.GoName(), arguments)
	}
	s.line("return %s", commas(results, "a.rig.evidence().noteCall(\""+service.GoName()+"\", err)"))
	s.line("}")
}
