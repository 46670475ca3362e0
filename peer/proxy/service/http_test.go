package service_test

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/meshrti/meshrti/peer/proxy/service"
	"github.com/meshrti/meshrti/peer/proxy/service/testserver"
)

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func TestFuncGetsTheWholeCall(t *testing.T) {
	for _, order := range []string{"big", "little"} {
		sent := newCall("feed", "", "\x00\xff")
		handler := service.Func(func(_ context.Context, got service.Call) ([][]byte, error) {
			if !reflect.DeepEqual(got, sent) {
				t.Errorf("got %+v; want %+v", got, sent)
			}
			return [][]byte{[]byte("fed")}, nil
		})
		s := serve(t, handler, fmt.Sprintf("byte_order = %q", order))
		wantOutputs(t, s, sent, "fed")
	}
}

func TestHTTPRequestIsAsDocumented(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		user, password, _ := r.BasicAuth()
		got := []string{r.Method, r.RequestURI, user, password, r.Header.Get("Content-Type"), r.Header.Get("Meshrti-Federation"),
			r.Header.Get("Meshrti-Run"), r.Header.Get("Idempotency-Key"), string(body)}
		want := []string{"POST", "/v1/feed?x=1", "ann", "p@ss", "application/x-meshrti-pack", "Caf%C3%A9%0D%0A100%25",
			"3", "call%2F7", "\x00\x00\x00\x02\x00\x00\x00\x01a\x00\x00\x00\x02t1"}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %q; want %q", got, want)
		}
		_, _ = io.WriteString(w, "\x00\x00\x00\x00")
	}))
	defer server.Close()
	s := fromFile(t, "model.toml", fmt.Sprintf(`url = "http://ann:p%%40ss@%s/v1/?x=1"`, server.Listener.Addr()))
	outputs, err := s.Call(t.Context(), newCall("feed", "a"), 2)
	if len(outputs) != 0 || err != nil {
		t.Errorf("a count of 0 gave %q, %v; want no result yet", outputs, err)
	}
}

func TestHTTPFailures(t *testing.T) {
	for _, c := range []struct {
		handler http.Handler
		cause   error
		words   string
	}{
		{service.Func(func(context.Context, service.Call) ([][]byte, error) { return nil, errors.New("no \x1b[2Jlunch") }),
			service.ErrFailed, `HTTP 500 Internal Server Error: "no \x1b[2Jlunch"`},
		{service.Func(func(context.Context, service.Call) ([][]byte, error) { panic("oops") }), service.ErrFailed, "panic: oops"},
		{reply(307, ""), service.ErrFailed, "HTTP 307"},
		{reply(503, strings.Repeat("x", 5000)), service.ErrFailed, `x"...`},
		{reply(200, ""), service.ErrMalformed, "too few for a count"},
		{reply(200, "<html>"), service.ErrMalformed, "does not fit"},
		{reply(200, "\x00\x00\x00\x01\x00\x00\x00\x09ab"), service.ErrMalformed, "claims 9 bytes"},
		{reply(200, strings.Repeat("x", service.MaxMessage+1)), service.ErrMalformed, "over the limit"},
		{service.Func(echo), service.ErrMalformed, "2 values for 1 outputs"},
	} {
		wantFailure(t, serve(t, c.handler, ""), newCall("feed", "a", "b"), c.cause, c.words)
	}
	down := fromFile(t, "model.toml", fmt.Sprintf(`url = "http://%s"`, testserver.FreeAddress(t)))
	wantFailure(t, down, newCall("feed"), service.ErrUnreachable, "refused")
	wantFailure(t, down, newCall("../feed"), service.ErrAddress, "operation")
	wantFailure(t, down, newCall("feed", strings.Repeat("x", service.MaxMessage)), service.ErrInput, "over the limit")
}

func TestSlowHTTPCallEndsByTimeoutCancelOrClose(t *testing.T) {
	stalls := func(then func()) service.Func {
		return func(ctx context.Context, _ service.Call) ([][]byte, error) {
			then()
			<-ctx.Done()
			return nil, ctx.Err()
		}
	}
	wantFailure(t, serve(t, stalls(func() {}), `timeout = "30ms"`), newCall("feed"), service.ErrTimeout, "after 30ms")

	ctx, cancel := context.WithCancel(t.Context())
	_, err := serve(t, stalls(cancel), "").Call(ctx, newCall("feed"), 1)
	wantError(t, err, context.Canceled, "model.toml@feed")

	var s atomic.Pointer[service.Service]
	s.Store(serve(t, stalls(func() { s.Load().Close() }), ""))
	for range 2 {
		wantFailure(t, s.Load(), newCall("feed"), service.ErrClosed, "closed")
	}
}

func TestHTTPKeepsConnectionsAndRetriesWithTheSameID(t *testing.T) {
	var mu sync.Mutex
	var ids []string
	clients := map[string]bool{}
	s := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		clients[r.RemoteAddr] = true
		ids = append(ids, r.Header.Get("Idempotency-Key"))
		if len(ids) == 3 {
			panic(http.ErrAbortHandler) // drops the connection
		}
		service.Func(echo).ServeHTTP(w, r)
	}), "")
	for _, id := range []string{"a", "b", "c", "d"} {
		call := newCall("echo", id)
		call.ID = id
		wantOutputs(t, s, call, id)
	}
	mu.Lock()
	defer mu.Unlock()
	got := strings.Join(ids, "")
	if got != "abccd" || len(clients) != 2 {
		t.Errorf("got calls %q over %d connections; want abccd over 2", got, len(clients))
	}
}

func TestHTTPCallsRunInParallel(t *testing.T) {
	const callers = 100
	var arrived sync.WaitGroup
	arrived.Add(callers)
	handler := service.Func(func(_ context.Context, call service.Call) ([][]byte, error) {
		arrived.Done()
		arrived.Wait()
		return call.Inputs, nil
	})
	s := serve(t, handler, "")
	echoInParallel(t, s, callers, 1)
}

func TestHTTPSChecksTheCertificate(t *testing.T) {
	server := httptest.NewTLSServer(service.Func(echo))
	defer server.Close()
	url := fmt.Sprintf("url = %q\n", server.URL)
	wantFailure(t, fromFile(t, "model.toml", url), newCall("echo", "a"), service.ErrUnreachable, "certificate")

	dir := t.TempDir()
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	writeFile(t, filepath.Join(dir, "ca.pem"), string(certificate))
	writeFile(t, filepath.Join(dir, "model.toml"), url+`ca_file = "ca.pem"`)
	s, err := openFolder(t, dir).Service("model.toml")
	if err != nil {
		t.Fatal(err)
	}
	wantOutputs(t, s, newCall("echo", "a"), "a")
}

func TestFuncRefusesOtherRequests(t *testing.T) {
	const pack = "application/x-meshrti-pack"
	for _, c := range []struct {
		method, contentType, body string
		want                      int
	}{
		{"GET", pack, "", 405},
		{"POST", "text/plain", "\x00\x00\x00\x01\x00\x00\x00\x00", 415},
		{"POST", pack, "\x00\x00\x00\x01", 400},
		{"POST", pack, "\x00\x00\x00\x00", 400},
		{"POST", pack, "\x00\x00\x00\x01\x00\x00\x00\x00", 200},
	} {
		request := httptest.NewRequest(c.method, "/echo", strings.NewReader(c.body))
		response := httptest.NewRecorder()
		request.Header.Set("Content-Type", c.contentType)
		service.Func(echo).ServeHTTP(response, request)
		if response.Code != c.want {
			t.Errorf("%+v: got %d", c, response.Code)
		}
	}
}
