package ice

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	maxAttempts = 3
	// A server by default drops the connection on a message over 1 MiB, and every open call with it.
	// So requests near that size travel alone.
	maxSharedRequest = 1000 << 10
)

// ErrClosed means that the client was closed.
var ErrClosed = errors.New("the client is closed")

// Client pipelines requests to one object over a kept connection, and replaces that when it ends.
// It is safe for concurrent use.
type Client struct {
	proxy       Proxy
	dialTimeout time.Duration
	maxReply    int
	lifetime    context.Context
	end         context.CancelCauseFunc

	mu     sync.Mutex
	shared *connection
}

// NewClient returns a client that connects on first use. The endpoints share connectTimeout, so
// that a silent one leaves time for the next.
func NewClient(proxy Proxy, connectTimeout time.Duration, maxReply int) *Client {
	c := &Client{proxy: proxy, dialTimeout: connectTimeout / time.Duration(len(proxy.endpoints)), maxReply: maxReply}
	c.lifetime, c.end = context.WithCancelCause(context.Background())
	return c
}

// Invoke returns the operation's result. It sends a request again only if the server did not run
// it, or if it is idempotent.
func (c *Client) Invoke(ctx context.Context, request Request) ([]byte, error) {
	for attempt := 1; ; attempt++ {
		call, err := c.send(request)
		if err != nil {
			return nil, err
		}
		body, err := call.wait(ctx)
		if err == nil {
			return parseReply(body)
		}
		safe := errors.Is(err, errNotRun) || (request.Mode == Idempotent && errors.Is(err, errLost))
		if !safe || attempt == maxAttempts {
			return nil, err
		}
	}
}

func (c *Client) send(request Request) (openCall, error) {
	if c.lifetime.Err() != nil {
		return openCall{}, ErrClosed
	}
	if len(request.Parameters) > maxSharedRequest {
		conn, call := c.connect(request)
		conn.retire()
		return call, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.shared != nil {
		call, queued := c.shared.send(request)
		if queued {
			return call, nil
		}
	}
	var call openCall
	c.shared, call = c.connect(request)
	return call, nil
}

// Close ends all connections and fails their open calls.
func (c *Client) Close() { c.end(ErrClosed) }
