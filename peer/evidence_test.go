package peer_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/servicetable"
)

// Each row of the table of services names a test. The test here runs all of those again, watches what their actors do,
// and so checks that each test does exercise its rows. The actor's methods in evidence_gen_test.go do the watching.

// evidence is what one test has been seen to do. Its methods do nothing if it is nil.
type evidence struct {
	mu sync.Mutex
	// succeeded holds the Go names of the services that returned no error.
	succeeded map[string]bool
	// refused holds, by the Go name of a service, those of the standard's exceptions that the test required from it.
	refused map[string][]string
	// expected holds the first word of each line that the test required in an actor's log, which names a callback.
	expected map[string]bool
}

// watchedPrefix begins the name of a test that is being run for its evidence.
const watchedPrefix = "TestEachRowIsExercisedByItsTest/run/"

// gathered holds the *evidence of each of those tests, by its own name.
var gathered sync.Map

// evidence returns where to note what the rig's test does, or nil if it is not being watched.
func (r *rig) evidence() *evidence {
	name, watched := strings.CutPrefix(r.t.Name(), watchedPrefix)
	if !watched {
		return nil
	}
	test, _, _ := strings.Cut(name, "/")
	test, _, _ = strings.Cut(test, "#")
	e, _ := gathered.Load(test)
	return e.(*evidence)
}

// serviceError is an error that remembers which service returned it.
type serviceError struct {
	error
	service string
}

func (e serviceError) Unwrap() error { return e.error }

// noteCall notes that a service has ended with err, and returns the error for the test to see.
func (e *evidence) noteCall(service string, err error) error {
	if e == nil {
		return err
	}
	if err != nil {
		return serviceError{error: err, service: service}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.succeeded[service] = true
	return nil
}

// noteRefusal notes that the test required err to be want, and that it was.
func (e *evidence) noteRefusal(err, want error) {
	refusal, fromService := errors.AsType[serviceError](err)
	_, isStandard := errors.AsType[*hla.Error](want)
	if e == nil || !fromService || !isStandard {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.refused[refusal.service] = append(e.refused[refusal.service], peer.ExceptionName(want))
}

// noteExpected notes lines that the test required in an actor's log, and found there.
func (e *evidence) noteExpected(lines ...string) {
	if e == nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, line := range lines {
		word, _, _ := strings.Cut(line, " ")
		e.expected[word] = true
	}
}

// connectWith is peer.Connect as evidence.
func (r *rig) connectWith(config peer.Config) (*actor, error) {
	p, err := peer.Connect(config)
	return &actor{Peer: p, rig: r}, r.evidence().noteCall("Connect", err)
}

// loggedAs gives the word by which an actor's log names a callback, where that is not its name.
var loggedAs = map[string]string{
	"DiscoverObjectInstance":     "discover",
	"ReflectAttributeValues":     "reflect",
	"RemoveObjectInstance":       "remove",
	"ReceiveInteraction":         "receive",
	"ReceiveDirectedInteraction": "at",
}

// lacksForService says what a test has left undone for a service, or returns "".
func (e *evidence) lacksForService(service servicetable.Service) string {
	switch {
	case !e.succeeded[service.GoName()]:
		return "has no call of it that succeeds"
	case len(e.refused[service.GoName()]) == 0:
		return "requires none of the standard's exceptions from it"
	}
	return ""
}

// checkExceptions requires that the table has each exception that any of the tests got from a service.
func checkExceptions(t *testing.T, seen map[string]*evidence) {
	inTable := map[string][]string{}
	for _, service := range servicetable.Services() {
		names := slices.Concat(service.ExceptionsIn(servicetable.HLA2010), service.ExceptionsIn(servicetable.HLA2025))
		for _, err := range service.Undeclared {
			names = append(names, peer.ExceptionName(err))
		}
		inTable[service.GoName()] = append(inTable[service.GoName()], names...)
	}

	for test, e := range seen {
		for service, exceptions := range e.refused {
			for _, exception := range slices.Compact(exceptions) {
				if !slices.Contains(inTable[service], exception) {
					t.Errorf("%s gets %s from %s, whose row lacks it", test, exception, service)
				}
			}
		}
	}
}

// lacksForCallback says what a test has left undone for a callback, or returns "".
func (e *evidence) lacksForCallback(callback servicetable.Callback) string {
	name := callback.GoName()
	word, loggedOtherwise := loggedAs[name]
	expected := e.expected[name] || loggedOtherwise && e.expected[word]
	switch {
	case callback.ResultOf != "" && !e.succeeded[callback.ResultOf]:
		return "has no call of " + callback.ResultOf + " that succeeds"
	case callback.ResultOf == "" && !expected:
		return "never expects it"
	case callback.Editions != servicetable.MeshrtiOnly && len(e.refused) == 0:
		return "requires none of the standard's exceptions from any service"
	}
	return ""
}

func TestEachRowIsExercisedByItsTest(t *testing.T) {
	seen := map[string]*evidence{}
	started := 0
	// The enclosing test ends only when all within it have, even those that run in parallel.
	t.Run("run", func(t *testing.T) {
		for _, name := range slices.Sorted(maps.Keys(testsInTable)) {
			seen[name] = &evidence{succeeded: map[string]bool{}, refused: map[string][]string{}, expected: map[string]bool{}}
			gathered.Store(name, seen[name])
			t.Run(name, func(t *testing.T) {
				started++
				testsInTable[name](t)
			})
		}
	})
	if t.Failed() || started < len(testsInTable) {
		return // A test has failed, or -run has chosen only some.
	}

	checkExceptions(t, seen)
	for _, service := range servicetable.Services() {
		if service.Test == "" {
			continue
		}
		lack := seen[service.Test].lacksForService(service)
		if lack != "" {
			t.Errorf("%s is the test of %s, but %s", service.Test, service.Name, lack)
		}
	}

	for _, callback := range servicetable.Callbacks() {
		lack := seen[callback.Test].lacksForCallback(callback)
		if lack != "" {
			t.Errorf("%s is the test of %s, but %s", callback.Test, callback.Name, lack)
		}
	}
}
