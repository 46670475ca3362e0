package service_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/service"
)

const (
	withSaves = "save = 'save'\nrestore = 'restore'"
	iceProxy  = "A.Proxy=a:tcp -h 127.0.0.1 -p 1\n"
)

// appends answers with all the inputs that its tenant has had. It fails on "!".
func appends(_ context.Context, call service.Call, state []byte) ([][]byte, []byte, error) {
	next := slices.Concat(state, call.Inputs[0])
	if string(call.Inputs[0]) == "!" {
		return nil, next, errors.New("no shouting")
	}
	return [][]byte{next}, next, nil
}

func tenantCall(tenant, id, input string) service.Call {
	return service.Call{Operation: "append", Tenant: tenant, ID: id, Inputs: [][]byte{[]byte(input)}}
}

func TestARestoreCopiesOneExecutionToAnother(t *testing.T) {
	s := serve(t, service.Stateful(appends), withSaves)
	wantOutputs(t, s, tenantCall("old-1", "", "a"), "a")
	wantOutputs(t, s, tenantCall("old-2", "", "\xff"), "\xff")
	wantOutputs(t, s, tenantCall("other-3", "", "c"), "c")
	state, err := s.Save(t.Context(), service.Execution{ID: "old"}, "1")
	if err != nil {
		t.Fatal(err)
	}
	wantOutputs(t, s, tenantCall("old-1", "", "b"), "ab")
	restarted := serve(t, service.Stateful(appends), withSaves)
	for _, s := range []*service.Service{s, restarted} {
		if err := s.Restore(t.Context(), service.Execution{ID: "new"}, "2", state); err != nil {
			t.Fatal(err)
		}
		wantOutputs(t, s, tenantCall("new-1", "", "x"), "ax")
		wantOutputs(t, s, tenantCall("new-2", "", "y"), "\xffy")
		wantOutputs(t, s, tenantCall("new-3", "", "z"), "z")
	}
	wantOutputs(t, s, tenantCall("old-1", "", "c"), "abc")
	wantError(t, s.Restore(t.Context(), service.Execution{ID: "new"}, "3", []byte("junk")),
		service.ErrFailed, "not one that this service saved")
}

func TestAStatefulServiceAppliesACallOnce(t *testing.T) {
	s := serve(t, service.Stateful(appends), withSaves)
	wantOutputs(t, s, tenantCall("e-1", "e-7-9", "a"), "a")
	wantOutputs(t, s, tenantCall("e-1", "e-7-9", "a"), "a")
	wantOutputs(t, s, tenantCall("e-1", "e-7-10", "b"), "ab")
	wantFailure(t, s, tenantCall("e-1", "e-7-9", "a"), service.ErrFailed, "a proxy that has been replaced")
	wantFailure(t, s, tenantCall("e-1", "e-7-11", "!"), service.ErrFailed, "no shouting")
	wantOutputs(t, s, tenantCall("e-1", "e-8-1", "c"), "abc") // from its next owner
}

func TestAFederateCannotCallSaveOrRestore(t *testing.T) {
	call := tenantCall("e-1", "", "state")
	call.Operation = service.RestoreOperation
	wantFailure(t, serve(t, service.Stateful(appends), withSaves), call, service.ErrAddress, "for saves and restores")
	wantFailure(t, serve(t, service.Stateful(appends), ""), call, service.ErrFailed, "for saves and restores")
}

func TestAStateThatCouldNotBeRestoredFailsTheSave(t *testing.T) {
	s := serve(t, service.Func(func(context.Context, service.Call) ([][]byte, error) {
		return [][]byte{make([]byte, service.MaxMessage-8)}, nil
	}), withSaves)
	_, err := s.Save(t.Context(), service.Execution{ID: "e"}, "1")
	wantError(t, err, service.ErrMalformed, "over the limit")
}

func TestTheLineThatARefusalNamesMakesAServiceStateless(t *testing.T) {
	for file, text := range map[string]string{"a.toml": goodFile + "\n", "a.inf": iceProxy} {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, file), text)
		folder := openFolder(t, dir)
		s, err := folder.Reread(file)
		if err != nil {
			t.Fatal(err)
		}
		refusal := s.CheckStateless()
		wantError(t, refusal, service.ErrNoRestore, file)
		line := strings.Split(refusal.Error(), "`")[1]
		writeFile(t, filepath.Join(dir, file), text+line)
		s, err = folder.Reread(file)
		if err != nil || s.CheckStateless() != nil {
			t.Fatalf("%s with %s: %v", file, line, err)
		}
		err = s.Restore(t.Context(), service.Execution{}, "1", []byte("state"))
		wantError(t, err, service.ErrNoRestore, "names no restore operation")
	}
}

func TestBadDeclarationsOfState(t *testing.T) {
	for _, c := range []struct{ file, text, words string }{
		{"a.toml", goodFile + "\nsave = 'save'", "must both be set"},
		{"a.toml", goodFile + "\nsave = 'op'\nrestore = 'op'", "two different operations"},
		{"a.toml", goodFile + "\nsave = '../save'\nrestore = 'restore'", "must start with a letter"},
		{"a.toml", goodFile + "\nstateless = true\n" + withSaves, "a stateless service has no"},
		{"a.toml", goodFile + "\nstateless = 'yes'", "stateless"},
		{"a.inf", iceProxy + "Meshrti.Restore=restore", "must both be set"},
		{"a.inf", iceProxy + "Meshrti.Stateless=yes", "must be 1 or 0"},
	} {
		_, err := tryFile(t, c.file, c.text)
		wantError(t, err, service.ErrConfig, c.words)
	}
}
