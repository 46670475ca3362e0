// Package web shows what an observer sees as a read-only page, and as Prometheus metrics.
package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/meshrti/meshrti/peer/monitor"
)

//go:embed page
var page embed.FS

const surveyEvery = 500 * time.Millisecond

type server struct {
	observer *monitor.Observer
	values   *values

	mu     sync.Mutex
	survey monitor.Survey
}

// Serve serves the page on a loopback listener, which it closes, until ctx ends. Only this process's user can see it.
func Serve(ctx context.Context, listener net.Listener, o *monitor.Observer) error {
	return ServeWithToken(ctx, listener, o, "")
}

// ServeWithToken is Serve, but other users of the host can see the page too, at the path /TOKEN/.
func ServeWithToken(ctx context.Context, listener net.Listener, o *monitor.Observer, token string) error {
	addr, err := netip.ParseAddrPort(listener.Addr().String())
	if err != nil || !addr.Addr().IsLoopback() {
		refusal := fmt.Errorf("the page is not encrypted, so it is served on loopback only, not on %v; "+
			"reach it from elsewhere with ssh -L", listener.Addr())
		return errors.Join(refusal, listener.Close())
	}
	s := &server{observer: o, values: newValues(mostValueBytes)}
	if err := s.refresh(ctx); err != nil {
		return errors.Join(err, listener.Close())
	}

	// The first of the three to end stops the others, with its error as the cause.
	running, stop := context.WithCancelCause(ctx)
	var tasks sync.WaitGroup
	tasks.Go(func() { stop(s.keepRefreshing(running)) })
	watcher := monitor.Watcher{Message: s.values.keep, Missed: s.values.miss}
	tasks.Go(func() { stop(o.Watch(running, watcher)) })
	stop(Listen(running, listener, Guard(s.handler(), token)))
	tasks.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(running)
}

// Listen serves handler until ctx ends.
func Listen(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	stopWaiting := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stopWaiting()
	err := server.Serve(listener)
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (s *server) handler() http.Handler {
	files, _ := fs.Sub(page, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("GET /metrics", Metrics(func(*http.Request) (monitor.Survey, error) { return s.latest(), nil }))
	mux.HandleFunc("GET /api/survey", func(w http.ResponseWriter, _ *http.Request) { reply(w, s.latest(), nil) })
	mux.Handle("GET /api/objects", about(s, s.objects))
	mux.Handle("GET /api/regions", about(s, s.regions))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	})
}

func reply[T any](w http.ResponseWriter, answer T, err error) {
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // It fails only if the browser has gone.
}

// about serves a question about the federation that the query names.
func about[T any](s *server, answer func(context.Context, *monitor.Federation, url.Values) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		for _, f := range s.latest().Federations {
			if strconv.FormatUint(f.Execution, 10) == query.Get("execution") {
				result, err := answer(r.Context(), f, query)
				reply(w, result, err)
				return
			}
		}
		http.Error(w, "no such execution is running", http.StatusNotFound)
	}
}

func (s *server) latest() monitor.Survey {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.survey
}

func (s *server) keepRefreshing(ctx context.Context) error {
	ticks := time.Tick(surveyEvery)
	for {
		select {
		case <-ticks:
			if err := s.refresh(ctx); err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *server) refresh(ctx context.Context) error {
	survey, err := s.observer.Survey(ctx)
	if err != nil {
		return err
	}
	s.values.forgetEnded(survey)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.survey = survey
	return nil
}
