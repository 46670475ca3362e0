package web_test

import (
	"context"
	"net"
	"net/http"
	"testing"

	"github.com/meshrti/meshrti/peer/internal/base/localuser/nobody"
	"github.com/meshrti/meshrti/peer/monitor/internal/rig"
	"github.com/meshrti/meshrti/peer/monitor/web"
)

func statusForNobody(t *testing.T, address, path string) int {
	conn := nobody.Dial(t, address)
	dial := func(context.Context, string, string) (net.Conn, error) { return conn, nil }
	client := http.Client{Transport: &http.Transport{DialContext: dial}}
	response := rig.Must(client.Get("http://" + address + path))
	_ = response.Body.Close()
	return response.StatusCode
}

func TestAnotherUserNeedsTheToken(t *testing.T) {
	for token, statuses := range map[string]map[string]int{
		"": {"/": 403, "/api/survey": 403, "//api/survey": 403, "/metrics": 403},
		"SECRET": {
			"/":                  403,
			"/api/survey":        403,
			"/SECRE/api/survey":  403,
			"/SECRET/":           200,
			"/SECRET/app.js":     200,
			"/SECRET/api/survey": 200,
		},
	} {
		r := rig.New(t)
		o := r.Observe()
		listener := rig.Must(net.Listen("tcp", "127.0.0.1:0"))
		done := make(chan error)
		go func() { done <- web.ServeWithToken(r.Context(), listener, o, token) }()
		r.Cleanup(func() { r.Check(<-done) })
		for path, want := range statuses {
			got := statusForNobody(t, listener.Addr().String(), path)
			if got != want {
				t.Errorf("with the token %q, %s gave %d and not %d", token, path, got, want)
			}
		}
	}
}
