package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"path"
	"runtime/debug"
	"slices"
	"strconv"
)

// Func is a Go function served as an HTTP service: it is an [http.Handler]. It returns the outputs
// in declared order, or none for "no result yet". Its error's text goes to the caller.
// It runs concurrently for different tenants, and may get the same call ID more than once.
type Func func(ctx context.Context, call Call) ([][]byte, error)

// ServeHTTP answers one call, in the caller's byte order. The operation is the path's last segment.
func (f Func) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "a service takes only POST", http.StatusMethodNotAllowed)
		return
	}
	// Demanding this type also keeps web pages from posting to a service on loopback.
	known := slices.Index(contentTypes[:], r.Header.Get("Content-Type"))
	if known < 0 {
		http.Error(w, fmt.Sprintf("Content-Type must be one of %q", contentTypes), http.StatusUnsupportedMediaType)
		return
	}
	order := ByteOrder(known)
	call, err := readCall(r, order)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	outputs, err := f.guarded(r.Context(), call)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	packed := order.Pack(outputs)
	w.Header().Set("Content-Type", contentTypes[order])
	w.Header().Set("Content-Length", strconv.Itoa(len(packed)))
	_, _ = w.Write(packed) // fails only if the caller has gone
}

// guarded turns a panic into an error. Left to net/http, it would look like a dead connection and
// the call would be sent again.
func (f Func) guarded(ctx context.Context, call Call) (outputs [][]byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("service panicked", "operation", call.Operation, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return f(ctx, call)
}

func readCall(r *http.Request, order ByteOrder) (Call, error) {
	packed, err := readBody(r.Body, r.ContentLength)
	if err != nil {
		return Call{}, err
	}
	values, err := order.Unpack(packed)
	if err != nil {
		return Call{}, err
	}
	if len(values) == 0 {
		return Call{}, errors.New("the last value must be the tenant id, but there are no values")
	}
	last := len(values) - 1
	call := Call{Operation: path.Base(r.URL.Path), Inputs: values[:last:last], Tenant: string(values[last])}
	call.Federation, err = url.PathUnescape(r.Header.Get(headerFederation))
	if err != nil {
		return Call{}, fmt.Errorf("%s: %w", headerFederation, err)
	}
	call.ID, err = url.PathUnescape(r.Header.Get(headerCallID))
	if err != nil {
		return Call{}, fmt.Errorf("%s: %w", headerCallID, err)
	}
	call.Run, err = strconv.ParseInt(cmp.Or(r.Header.Get(headerRun), "0"), 10, 64)
	if err != nil {
		return Call{}, fmt.Errorf("%s: %w", headerRun, err)
	}
	return call, nil
}
