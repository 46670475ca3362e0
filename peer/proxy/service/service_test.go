package service_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/service"
)

func echo(_ context.Context, call service.Call) ([][]byte, error) { return call.Inputs, nil }

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func openFolder(t testing.TB, dir string) *service.Folder {
	t.Helper()
	folder, err := service.OpenFolder(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = folder.Close() })
	return folder
}

func tryFile(t testing.TB, name, text string) (*service.Service, error) {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, name), text)
	return openFolder(t, dir).Service(name)
}

func fromFile(t testing.TB, name, text string) *service.Service {
	t.Helper()
	s, err := tryFile(t, name, text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// serve starts an HTTP server and reaches it through a service file with the extra settings.
func serve(t testing.TB, handler http.Handler, settings string) *service.Service {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return fromFile(t, "model.toml", fmt.Sprintf("url = %q\n%s", server.URL, settings))
}

func iceService(t testing.TB, port, settings string) *service.Service {
	t.Helper()
	return fromFile(t, "model.inf", "Model.Proxy=lab/model:tcp -h 127.0.0.1 -p "+port+"\n"+settings)
}

func newCall(operation string, inputs ...string) service.Call {
	call := service.Call{Operation: operation, Tenant: "t1", Federation: "Café\r\n100%", Run: 3, ID: "call/7"}
	for _, input := range inputs {
		call.Inputs = append(call.Inputs, []byte(input))
	}
	return call
}

func texts(values [][]byte) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}

func wantOutputs(t *testing.T, s *service.Service, call service.Call, want ...string) {
	t.Helper()
	got, err := s.Call(t.Context(), call, len(want))
	if err != nil || !slices.Equal(texts(got), want) {
		t.Errorf("%s: got %.40q, %v; want %.40q", call.Operation, got, err, want)
	}
}

func wantError(t *testing.T, err, cause error, words string) {
	t.Helper()
	_, ok := errors.AsType[*service.Error](err)
	if !ok || !errors.Is(err, cause) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v; want %q with %q", err, cause, words)
	}
}

// wantFailure expects a call for one output to give none, and an error that names service and cause.
func wantFailure(t *testing.T, s *service.Service, call service.Call, cause error, words string) {
	t.Helper()
	outputs, err := s.Call(t.Context(), call, 1)
	wantError(t, err, cause, words)
	if outputs != nil || !strings.HasPrefix(fmt.Sprint(err), `service "model.`) {
		t.Errorf("got %q, %v; want no outputs and the service's name", outputs, err)
	}
}

// echoInParallel checks that concurrent callers each get their own results.
func echoInParallel(t *testing.T, s *service.Service, callers, calls int) {
	var group sync.WaitGroup
	for caller := range callers {
		group.Go(func() {
			for n := range calls {
				a := fmt.Sprint(caller)
				b := strings.Repeat("x", 250+n)
				wantOutputs(t, s, newCall("echo", a, b), a, b)
			}
		})
	}
	group.Wait()
}
