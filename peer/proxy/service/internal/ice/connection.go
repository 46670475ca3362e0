package ice

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"net"
	"runtime"
	"sync"
	"time"
)

const (
	// closeTimeout bounds the last writes to a server that has stopped reading.
	closeTimeout = 100 * time.Millisecond
	// An Ice 3.8 server aborts a connection from which it reads nothing for its idle timeout, even
	// during a call. It does not tell that timeout, so heartbeats suit the shortest, which is one second.
	heartbeatInterval = 250 * time.Millisecond
)

var (
	errNotRun  = errors.New("the server closed the connection without running the call")
	errLost    = errors.New("the connection was lost, and the call may have run")
	errRetired = errors.New("the connection is no longer needed")
)

// connection is one TCP connection. Requests queue from the start and never block. One goroutine
// connects and then reads the replies, and another writes the queued requests in batches.
//
// A connection takes requests until it is retired, and ends once it is retired and has no open call.
// It also ends when it fails or its client is closed, and the cause is then the error of each open call.
type connection struct {
	client   *Client
	lifetime context.Context
	end      context.CancelCauseFunc
	wake     chan struct{}

	mu      sync.Mutex
	queued  []byte
	open    map[uint32]chan<- []byte
	lastID  uint32
	retired bool // it takes no more requests, and ends with its last open call
	// abandoned means that the server may still owe a reply, which rules out an orderly close.
	abandoned bool
}

// openCall is a request that awaits its reply.
type openCall struct {
	conn  *connection
	id    uint32
	reply <-chan []byte
}

// connect starts a connection with its first request, so that this one learns why connecting failed.
func (c *Client) connect(first Request) (*connection, openCall) {
	conn := &connection{client: c, wake: make(chan struct{}, 1), open: map[uint32]chan<- []byte{}}
	conn.lifetime, conn.end = context.WithCancelCause(c.lifetime)
	call := conn.enqueue(first)
	go func() {
		cause := conn.run()
		conn.end(cause)
	}()
	return conn, call
}

// send queues a request, unless the connection takes no more.
func (c *connection) send(request Request) (openCall, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.retired || c.lifetime.Err() != nil {
		return openCall{}, false
	}
	return c.enqueue(request), true
}

func (c *connection) enqueue(request Request) openCall {
	c.lastID++
	c.retired = c.lastID == math.MaxInt32
	reply := make(chan []byte, 1)
	c.open[c.lastID] = reply
	c.queued = appendRequest(c.queued, c.lastID, &c.client.proxy, request)
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return openCall{conn: c, id: c.lastID, reply: reply}
}

func (o openCall) wait(ctx context.Context) ([]byte, error) {
	select {
	case body := <-o.reply:
		return body, nil
	case <-ctx.Done():
		o.conn.abandon(o.id)
		return nil, ctx.Err()
	case <-o.conn.lifetime.Done():
	}
	select {
	case body := <-o.reply: // it came just before the end
		return body, nil
	default:
		return nil, context.Cause(o.conn.lifetime)
	}
}

// abandon gives up a call. The connection may be stuck, so later calls get a new one.
func (c *connection) abandon(id uint32) {
	c.mu.Lock()
	delete(c.open, id)
	c.abandoned = true
	c.mu.Unlock()
	c.retire()
}

func (c *connection) retire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retired = true
	c.endIfUnused()
}

func (c *connection) deliver(id uint32, body []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if reply, ok := c.open[id]; ok {
		delete(c.open, id)
		reply <- body
	}
	c.endIfUnused()
}

func (c *connection) endIfUnused() {
	if c.retired && len(c.open) == 0 {
		c.end(errRetired)
	}
}

// run connects, reads replies and returns why it stopped.
func (c *connection) run() error {
	socket, err := c.dial()
	if err != nil {
		return err
	}
	context.AfterFunc(c.lifetime, func() { _ = socket.SetWriteDeadline(time.Now().Add(closeTimeout)) })
	go c.write(socket)
	reader := bufio.NewReaderSize(socket, 32<<10)
	for {
		messageType, body, err := readMessage(reader, c.client.maxReply)
		switch {
		case errors.Is(err, ErrProtocol):
			return err
		case err != nil:
			return fmt.Errorf("%w (the server stopped, or a request was over its Ice.MessageSizeMax): %w", errLost, err)
		case messageType == typeValidate: // This is a heartbeat.
		case messageType == typeClose:
			return errNotRun
		case messageType == typeReply && len(body) > 4:
			c.deliver(binary.LittleEndian.Uint32(body), body[4:])
		default:
			return fmt.Errorf("%w: type %d with %d bytes is no reply", ErrProtocol, messageType, len(body))
		}
	}
}

// dial returns a connection to the first endpoint that greets as an Ice server, or the first error.
func (c *connection) dial() (net.Conn, error) {
	var first error
	for _, endpoint := range c.client.proxy.endpoints {
		socket, err := c.dialEndpoint(endpoint)
		if err == nil {
			return socket, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

func (c *connection) dialEndpoint(e endpoint) (net.Conn, error) {
	timeout := c.client.dialTimeout
	if e.timeout > 0 {
		timeout = min(timeout, e.timeout)
	}
	ctx, cancel := context.WithTimeout(c.lifetime, timeout)
	defer cancel()
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", e.address)
	if err != nil {
		return nil, err
	}

	cancelClose := context.AfterFunc(ctx, func() { _ = socket.Close() })
	messageType, _, err := readMessage(socket, headerSize)
	inTime := cancelClose()
	if !inTime {
		err = ctx.Err()
	} else if err == nil && messageType != typeValidate {
		err = fmt.Errorf("%w: type %d", ErrProtocol, messageType)
	}
	if err != nil {
		_ = socket.Close()
		return nil, fmt.Errorf("no Ice greeting from %s: %w", e.address, err)
	}
	return socket, nil
}

// write sends queued requests and heartbeats until the connection ends, and then closes the socket.
func (c *connection) write(socket net.Conn) {
	defer func() { _ = socket.Close() }()
	heartbeats := time.NewTicker(heartbeatInterval)
	defer heartbeats.Stop()
	var batch []byte
	for {
		select {
		case <-c.lifetime.Done():
			if c.canCloseGracefully() {
				_, _ = socket.Write(appendHeader(nil, typeClose)) // The socket is closed whether or not this works.
			}
			return
		case <-heartbeats.C:
			batch = appendHeader(batch[:0], typeValidate)
		case <-c.wake:
			runtime.Gosched() // This lets callers that are ready add to the batch.
			c.mu.Lock()
			spare := batch[:0]
			batch = c.queued
			c.queued = spare
			c.mu.Unlock()
		}
		if _, err := socket.Write(batch); err != nil {
			// The reader reports the end: replies or an orderly close may still await it.
			c.retire()
			<-c.lifetime.Done()
			return
		}
	}
}

func (c *connection) canCloseGracefully() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	cause := context.Cause(c.lifetime)
	return len(c.open) == 0 && !c.abandoned && (errors.Is(cause, ErrClosed) || errors.Is(cause, errRetired))
}
