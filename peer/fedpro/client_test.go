package fedpro_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
	"github.com/meshrti/meshrti/peer/fedpro/internal/message"
)

// value is one field of a message: a number, or else bytes. The zero value is an absent field.
type value struct {
	data     string
	number   uint64
	isData   bool
	isNumber bool
}

var (
	absent  = value{}
	yes, no = number(1), number(0)
	tag     = text("tag")
)

func text(s string) value   { return value{data: s, isData: true} }
func number(n uint64) value { return value{number: n, isNumber: true} }

func (v value) String() string {
	if v.isNumber {
		return fmt.Sprint(v.number)
	}
	return fmt.Sprintf("%q", v.data)
}

func (v value) put(w *message.Writer, n int) {
	switch {
	case v.isNumber:
		w.Uint(message.Field(n), v.number)
	case v.isData:
		w.Bytes(message.Field(n), []byte(v.data))
	}
}

// record is a message whose fields are numbered from 1.
func record(fields ...value) value {
	var w message.Writer
	for i, field := range fields {
		field.put(&w, i+1)
	}
	return text(string(w.Finish()))
}

// set is a message whose field 1 is repeated.
func set(elements ...value) value {
	var w message.Writer
	for _, element := range elements {
		element.put(&w, 1)
	}
	return text(string(w.Finish()))
}

// member is a message made of one oneof, whose field n is set.
func member(n int, v value) value { return record(append(make([]value, n-1), v)...) }

// integer and at are logical times.
func integer(n int64) value {
	return record(text(string(binary.BigEndian.AppendUint64(nil, uint64(n)))))
}

func at(t float64) value { return integer(int64(math.Float64bits(t))) }

func reader(data string) message.Reader { return new(message.Decoder).Read([]byte(data)) }

// field returns a field of the message v.
func (v value) field(n int) value {
	in := reader(v.data)
	data := in.Bytes(message.Field(n))
	switch {
	case in.Err() != nil:
		return number(reader(v.data).Uint(message.Field(n)))
	case data == nil:
		return absent
	}
	return text(string(data))
}

// chosen returns the member of a message made of one oneof.
func chosen(t testing.TB, data []byte) (n int, v value) {
	field, member := new(message.Decoder).Read(data).Choice()
	if member.Err() != nil {
		t.Fatal(member.Err())
	}
	return int(field), text(string(member.Data()))
}

// seen holds each message.Call that has succeeded and each message.Callback that a test has checked.
type seen struct{ calls, callbacks sync.Map }

type callback struct {
	kind   message.Callback
	body   value
	number frame.Number
}

// client is the least that speaks the protocol.
type client struct {
	testing.TB
	conn           net.Conn
	frames         *frame.Reader
	id             uint64
	sent, received frame.Number
	callbacks      []callback
	// taken is the number of the callback that next returned last.
	taken frame.Number
	seen  *seen
}

func newClient(t testing.TB, conn net.Conn, seen *seen) *client {
	c := &client{TB: t, received: frame.None, seen: seen}
	c.use(conn)
	c.write(frame.Append(nil, frame.Header{Type: frame.NewSession}, nil, 1))
	h, _ := c.read()
	c.id = h.Session
	return c
}

func (c *client) use(conn net.Conn) {
	c.Cleanup(func() { _ = conn.Close() })
	if err := conn.SetDeadline(time.Now().Add(2 * time.Minute)); err != nil {
		c.Fatal(err)
	}
	c.conn = conn
	c.frames = frame.NewReader(conn)
}

func (c *client) write(data []byte) {
	if _, err := c.conn.Write(data); err != nil {
		c.Fatal(err)
	}
}

// read returns the next frame, and queues it too if it is a callback.
func (c *client) read() (frame.Header, []byte) {
	h, payload, err := c.frames.Next(1 << 30)
	if err != nil {
		c.Helper()
		c.Fatalf("%v, with these callbacks unclaimed: %.2000s", err, fmt.Sprint(c.callbacks))
	}
	if h.Type == frame.Callback {
		kind, body := chosen(c, payload)
		c.callbacks = append(c.callbacks, callback{kind: message.Callback(kind), body: body, number: h.Number})
	}
	if h.Type == frame.Callback || h.Type == frame.CallResponse {
		c.received = h.Number
	}
	return h, payload
}

func request(kind message.Call, args ...value) []byte {
	return []byte(member(int(kind), record(args...)).data)
}

func (c *client) appendCall(out, request []byte) []byte {
	c.sent = c.sent.Next()
	return frame.Append(out, frame.Header{Number: c.sent, Session: c.id, LastReceived: c.received, Type: frame.Call}, request)
}

func (c *client) exchange(request []byte) (n int, response value) {
	c.Helper()
	c.write(c.appendCall(nil, request))
	return c.responseTo(c.sent)
}

func (c *client) responseTo(call frame.Number) (n int, response value) {
	c.Helper()
	for {
		if h, payload := c.read(); h.Type == frame.CallResponse {
			if frame.Word(payload, 0) != uint32(call) {
				c.Fatalf("the response to %d answers %d", call, frame.Word(payload, 0))
			}
			return chosen(c, payload[4:])
		}
	}
}

// call returns the result of a call that must succeed.
func (c *client) call(kind message.Call, args ...value) value {
	c.Helper()
	return c.response(kind, args...).field(1)
}

func (c *client) response(kind message.Call, args ...value) value {
	c.Helper()
	return c.succeeds(kind, request(kind, args...))
}

func (c *client) succeeds(kind message.Call, request []byte) value {
	c.Helper()
	n, response := c.exchange(request)
	if n != int(kind)+1 {
		c.Fatalf("call %d: response %d: %v", kind, n, response)
	}
	c.seen.calls.Store(kind, true)
	return response
}

func (c *client) returns(want value, kind message.Call, args ...value) {
	c.Helper()
	if got := c.call(kind, args...); got != want {
		c.Errorf("call %d returned %v, want %v", kind, got, want)
	}
}

// raises checks the exception of a call, given as "Name" or "Name: part of its details".
func (c *client) raises(exception string, kind message.Call, args ...value) {
	c.Helper()
	name, details, _ := strings.Cut(exception, ": ")
	n, response := c.exchange(request(kind, args...))
	if n != message.Exception || response.field(1).data != name || !strings.Contains(response.field(2).data, details) {
		c.Errorf("call %d: response %d: %v, want %s", kind, n, response, exception)
	}
}

// next takes the oldest callback of a kind.
func (c *client) next(kind message.Callback) value {
	c.Helper()
	for {
		if i := slices.IndexFunc(c.callbacks, func(b callback) bool { return b.kind == kind }); i >= 0 {
			body := c.callbacks[i].body
			c.taken = c.callbacks[i].number
			c.callbacks = slices.Delete(c.callbacks, i, i+1)
			c.seen.callbacks.Store(kind, true)
			return body
		}
		c.read()
	}
}

// hears checks every field of the next callback of a kind.
func (c *client) hears(kind message.Callback, fields ...value) {
	c.Helper()
	got := c.next(kind)
	want := record(fields...)
	if got != want {
		c.Errorf("callback %d is\n%v, want\n%v", kind, got, want)
	}
}

// neverHeard checks that no callback of a kind has come and is unclaimed.
func (c *client) neverHeard(kind message.Callback) {
	c.Helper()
	if slices.ContainsFunc(c.callbacks, func(b callback) bool { return b.kind == kind }) {
		c.Errorf("callback %d came: %v", kind, c.callbacks)
	}
}
