// Package web shows what an observer sees as a read-only page, and as Prometheus metrics.
package web

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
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

	mu     sync.Mutex
	survey monitor.Survey
	// values holds the latest that were seen, by execution, object and attribute.
	values map[uint64]map[string]map[string]monitor.Value
	missed uint64
}

// Serve serves the page on a loopback listener, which it closes, until ctx ends.
func Serve(ctx context.Context, listener net.Listener, o *monitor.Observer) error {
	if addr, err := netip.ParseAddrPort(listener.Addr().String()); err != nil || !addr.Addr().IsLoopback() {
		return errors.Join(fmt.Errorf("the page has no login, so it is served on loopback only, not on %v; reach it from elsewhere with ssh -L", listener.Addr()), listener.Close())
	}
	s := &server{observer: o, values: map[uint64]map[string]map[string]monitor.Value{}}
	if err := s.refresh(ctx); err != nil {
		return errors.Join(err, listener.Close())
	}
	running, stop := context.WithCancelCause(ctx)
	var tasks sync.WaitGroup
	tasks.Go(func() { stop(s.follow(running)) })
	tasks.Go(func() { stop(o.Watch(running, monitor.Watcher{Message: s.keep, Missed: s.miss})) })
	stop(Listen(running, listener, s.handler()))
	if tasks.Wait(); ctx.Err() != nil {
		return nil
	}
	return context.Cause(running)
}

// Listen serves handler until ctx ends.
func Listen(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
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
		// A foreign name that resolves to loopback would let another site read the page.
		host := (&url.URL{Host: r.Host}).Hostname()
		if addr, _ := netip.ParseAddr(host); host != "localhost" && !addr.IsLoopback() {
			http.Error(w, "this page answers only to localhost", http.StatusForbidden)
			return
		}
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
	_ = json.NewEncoder(w).Encode(answer) // the browser has gone, and will ask again if it cares
}

// about serves a question about the federation that the query names.
func about[T any](s *server, answer func(context.Context, *monitor.Federation, url.Values) (T, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, f := range s.latest().Federations {
			if query := r.URL.Query(); strconv.FormatUint(f.Execution, 10) == query.Get("execution") {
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

func (s *server) follow(ctx context.Context) (err error) {
	for ticks := time.Tick(surveyEvery); err == nil; {
		select {
		case <-ticks:
			err = s.refresh(ctx)
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

func (s *server) refresh(ctx context.Context) error {
	survey, err := s.observer.Survey(ctx)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, old := range s.survey.Federations {
		if !slices.ContainsFunc(survey.Federations, func(f *monitor.Federation) bool { return f.Execution == old.Execution }) {
			delete(s.values, old.Execution)
		}
	}
	s.survey = survey
	return nil
}

func (s *server) miss(count uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.missed += count
}

func (s *server) keep(m monitor.Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.values[m.Execution] == nil {
		s.values[m.Execution] = map[string]map[string]monitor.Value{}
	}
	objects := s.values[m.Execution]
	switch {
	case m.Kind == "deletion":
		delete(objects, m.Object)
	case m.Kind != "update":
	case objects[m.Object] == nil && len(objects) >= 5*monitor.MostListed:
		s.missed++
	default:
		// It is replaced, never changed, since requests read it outside the lock.
		values := map[string]monitor.Value{}
		maps.Copy(values, objects[m.Object])
		for name, value := range m.Values {
			if delete(values, name); len(value.Data) <= largestValue {
				value.Data = bytes.Clone(value.Data)
				values[name] = value
			}
		}
		objects[m.Object] = values
	}
	return nil
}
