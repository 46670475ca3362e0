package session_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"math/rand/v2"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
	"github.com/meshrti/meshrti/peer/fedpro/internal/session"
)

// counter admits on "admit", and otherwise answers each call with how many came before it.
type counter struct {
	*session.Session
	calls   int
	receipt session.Receipt
	closed  chan struct{}
}

func (c *counter) Call(_ context.Context, request []byte) []byte {
	switch string(request) {
	case "admit":
		if err := c.Admit(); err != nil {
			return []byte(err.Error())
		}
		return nil
	case "follow":
		c.PushWithReceipt([]byte("followed"), &c.receipt)
	case "answered?":
		_, answered := c.Progress(&c.receipt)
		return []byte(strconv.FormatBool(answered))
	case "echo":
		c.Push([]byte("caused " + strconv.Itoa(c.calls)))
	}
	c.calls++
	return []byte(strconv.Itoa(c.calls - 1))
}

func (c *counter) Early(request []byte) bool {
	sent, answered := c.Progress(&c.receipt)
	return string(request) == "answered?" && sent && !answered
}

func (c *counter) Close() { close(c.closed) }

type rig struct {
	*testing.T
	address string
	opened  chan *counter
	stop    context.CancelFunc
}

func serve(t *testing.T, change func(*session.Config)) *rig {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	r := &rig{T: t, address: listener.Addr().String(), opened: make(chan *counter, 8), stop: stop}
	config := session.Config{
		Open: func(s *session.Session) session.Handler {
			c := &counter{Session: s, closed: make(chan struct{})}
			r.opened <- c
			return c
		},
		Lost:      func(reason string) []byte { return []byte("lost: " + reason) },
		Admission: time.Minute, Resume: time.Minute, Stall: time.Minute, AnswerTimeout: time.Minute,
		Backlog: 1 << 20, MaxFrame: 1 << 20, MaxSessions: 8, MaxStrangers: 8, Log: slog.New(slog.DiscardHandler),
	}
	change(&config)
	done := make(chan error)
	go func() { done <- session.Serve(ctx, listener, config) }()
	t.Cleanup(func() {
		if err := <-done; err != nil {
			t.Error(err)
		}
	})
	return r
}

func defaults(*session.Config) {}

type client struct {
	*rig
	conn           net.Conn
	frames         *frame.Reader
	id             uint64
	sent, received frame.Number
	handler        *counter
}

func (c *client) dial() *client {
	conn, err := net.Dial("tcp", c.address)
	if err == nil {
		err = conn.SetDeadline(time.Now().Add(time.Minute))
	}
	if err != nil {
		c.Fatal(err)
	}
	c.Cleanup(func() { _ = conn.Close() })
	c.conn = conn
	c.frames = frame.NewReader(conn)
	return c
}

func (r *rig) dial() *client { return (&client{rig: r, received: frame.None}).dial() }

func (r *rig) stranger() *client {
	c := r.dial()
	c.send(frame.NewSession, "", 1)
	h, payload := c.read(frame.NewSessionStatus)
	if h.Number != 1 || h.Session == 0 || frame.Word(payload, 0) != 0 {
		r.Fatalf("new session: %+v %x", h, payload)
	}
	c.id = h.Session
	c.handler = <-r.opened
	return c
}

func (r *rig) admitted() *client {
	c := r.stranger()
	if refusal := c.call("admit"); refusal != "" {
		r.Fatal(refusal)
	}
	return c
}

func (c *client) write(data []byte) {
	if _, err := c.conn.Write(data); err != nil {
		c.Fatal(err)
	}
}

func (c *client) send(kind frame.Type, body string, words ...uint32) {
	c.sent = c.sent.Next()
	header := frame.Header{Number: c.sent, Session: c.id, LastReceived: c.received, Type: kind}
	c.write(frame.Append(nil, header, []byte(body), words...))
}

func (c *client) read(want frame.Type) (frame.Header, []byte) {
	c.Helper()
	h, payload, err := c.frames.Next(1 << 20)
	if err != nil || h.Type != want {
		c.Fatalf("got %+v %.80q, %v; want type %d", h, payload, err, want)
	}
	if want == frame.CallResponse || want == frame.Callback {
		c.received = h.Number
	}
	return h, payload
}

func (c *client) call(request string) string {
	c.send(frame.Call, request)
	_, payload := c.read(frame.CallResponse)
	if frame.Word(payload, 0) != uint32(c.sent) {
		c.Fatalf("the response to %d answers %d", c.sent, frame.Word(payload, 0))
	}
	return string(payload[4:])
}

func (c *client) resume(oldest frame.Number) (status uint32, last frame.Number) {
	c.dial()
	header := frame.Header{Number: frame.None, Session: c.id, Type: frame.Resume}
	c.write(frame.Append(nil, header, nil, uint32(c.received), uint32(oldest)))
	_, payload := c.read(frame.ResumeStatus)
	return frame.Word(payload, 0), frame.Number(frame.Word(payload, 1))
}

func (c *client) wantLost(reason string) {
	c.Helper()
	if _, payload := c.read(frame.Callback); !strings.Contains(string(payload), reason) {
		c.Errorf("got %q, want %q", payload, reason)
	}
	<-c.handler.closed
}

func TestHeartbeatAndTerminate(t *testing.T) {
	c := serve(t, defaults).admitted()
	c.send(frame.Heartbeat, "")
	if h, payload := c.read(frame.HeartbeatResponse); h.Number != 3 || frame.Word(payload, 0) != uint32(c.sent) {
		t.Errorf("heartbeat response: %+v %x", h, payload)
	}
	c.send(frame.CallbackResponse, "")
	c.send(frame.Terminate, "")
	c.read(frame.Terminated)
	<-c.handler.closed
	if _, _, err := c.frames.Next(100); !errors.Is(err, io.EOF) {
		t.Errorf("after the end: %v", err)
	}
	if status, _ := c.resume(0); status != 1 {
		t.Errorf("resuming an ended session gave %d", status)
	}
}

// The client cuts its socket at random, with calls and responses in flight both ways.
func TestResumeLosesAndRepeatsNothing(t *testing.T) {
	c := serve(t, defaults).admitted()
	random := rand.New(rand.NewPCG(1, 2))
	first := c.sent
	next := c.received.Next()
	for read := 0; read < 4000; {
		for range 20 + random.IntN(20) {
			c.send(frame.Call, "echo")
		}
		for range random.IntN(40) {
			kind := frame.CallResponse
			want := strconv.Itoa(read / 2)
			if read%2 == 1 {
				kind = frame.Callback
				want = "caused " + want
			}
			h, payload := c.read(kind)
			if kind == frame.CallResponse {
				payload = payload[4:]
			}
			if h.Number != next || string(payload) != want {
				t.Fatalf("got %q as frame %d, want %q as %d", payload, h.Number, want, next)
			}
			read++
			next = next.Next()
		}
		// Half of the time, the server has not noticed that the old socket is gone.
		if random.IntN(2) == 0 {
			_ = c.conn.Close()
		}
		status, last := c.resume(first)
		if status != 0 || last > c.sent {
			t.Fatalf("resume: status %d, last %d of %d", status, last, c.sent)
		}
		c.sent = last
	}
}

func TestResumeNamesNoHeartbeat(t *testing.T) {
	c := serve(t, defaults).admitted()
	call := c.sent
	c.send(frame.Heartbeat, "")
	c.read(frame.HeartbeatResponse)
	if status, last := c.resume(call); status != 0 || last != call {
		t.Errorf("got status %d and number %d, want 0 and %d", status, last, call)
	}
}

func TestResumeWithoutHistory(t *testing.T) {
	r := serve(t, func(c *session.Config) { c.Backlog = 1000 })
	forgetful := r.admitted()
	if status, _ := forgetful.resume(forgetful.sent + 5); status != 2 {
		t.Errorf("a client that lacks calls got status %d", status)
	}
	behind := r.admitted()
	from := behind.received
	for range 10 {
		behind.handler.Push(make([]byte, 500))
		behind.read(frame.Callback)
	}
	behind.received = from
	if status, _ := behind.resume(0); status != 2 {
		t.Errorf("a client that lacks callbacks got status %d", status)
	}
	<-forgetful.handler.closed
	<-behind.handler.closed
}

func TestVanishedClientExpires(t *testing.T) {
	c := serve(t, func(c *session.Config) { c.Resume = 10 * time.Millisecond }).admitted()
	_ = c.conn.Close()
	<-c.handler.closed
}

func TestStrangersGetLittle(t *testing.T) {
	r := serve(t, defaults)
	big := r.stranger()
	other := r.stranger()
	newer := r.dial()
	newer.send(frame.NewSession, "", 2)
	if _, payload := newer.read(frame.NewSessionStatus); frame.Word(payload, 0) != 1 {
		t.Errorf("version 2 got status %x", payload)
	}
	big.write(frame.Append(nil, frame.Header{}, make([]byte, 20_000))[:frame.HeaderSize])
	big.wantLost("its size is 20024 bytes")
	if status, _ := other.resume(0); status != 1 {
		t.Errorf("a stranger resumed with status %d", status)
	}
}

func TestStrangersLockNobodyOut(t *testing.T) {
	r := serve(t, func(c *session.Config) {
		c.MaxSessions = 2
		c.MaxStrangers = 3
	})
	early := r.admitted()
	silent := r.dial()
	idle := r.stranger()
	for range 10 {
		r.dial()
		r.stranger()
	}
	if _, _, err := silent.frames.Next(100); !errors.Is(err, io.EOF) {
		t.Errorf("the oldest silent connection: %v", err)
	}
	idle.wantLost("this one had waited longest")
	late := r.admitted()
	if status, _ := early.resume(early.sent); status != 0 {
		t.Fatalf("resuming in a crowd gave %d", status)
	}
	for range 4 {
		r.stranger()
	}
	if got := early.call("") + late.call(""); got != "00" {
		t.Errorf("the admitted clients got %q", got)
	}
}

func TestFullServerAdmitsOnceOneLeaves(t *testing.T) {
	r := serve(t, func(c *session.Config) { c.MaxSessions = 1 })
	first := r.admitted()
	second := r.stranger()
	if got := second.call("admit"); !strings.Contains(got, "limit of 1 clients") {
		t.Errorf("at the limit: %q", got)
	}
	first.send(frame.Terminate, "")
	first.read(frame.Terminated)
	if got := second.call("admit"); got != "" {
		t.Errorf("below the limit: %q", got)
	}
}

func TestStrangerMustConnectInTime(t *testing.T) {
	serve(t, func(c *session.Config) { c.Admission = time.Second }).stranger().wantLost("did not connect within 1s")
}

func TestBadFrameEndsOnlyItsSession(t *testing.T) {
	r := serve(t, defaults)
	good := r.admitted()
	for reason, bad := range map[string]func(id uint64) []byte{
		"its size is 0 bytes":          func(uint64) []byte { return make([]byte, frame.HeaderSize) },
		"its size is 4294967295 bytes": func(uint64) []byte { return bytes.Repeat([]byte{0xff}, frame.HeaderSize) },
		"another session": func(id uint64) []byte {
			return frame.Append(nil, frame.Header{Session: id + 1, Type: frame.Call}, nil)
		},
		"cannot send type 22": func(id uint64) []byte {
			return frame.Append(nil, frame.Header{Session: id, Type: frame.Callback}, nil)
		},
		"no sequence number": func(id uint64) []byte {
			return frame.Append(nil, frame.Header{Number: frame.None, Session: id, Type: frame.Call}, nil)
		},
	} {
		c := r.admitted()
		c.write(bad(c.id))
		c.wantLost(reason)
	}
	if got := good.call(strings.Repeat("x", 500_000)); got != "0" {
		t.Errorf("the good client got %q", got)
	}
	r.stop()
	good.wantLost("the server is stopping")
}

func TestClientThatStopsReadingIsEnded(t *testing.T) {
	r := serve(t, func(c *session.Config) { c.Stall = 50 * time.Millisecond })
	deaf := r.admitted()
	good := r.admitted()
	// This is far more than the sockets and the backlog hold.
	for range 1000 {
		deaf.handler.Push(make([]byte, 64<<10))
	}
	<-deaf.handler.closed
	if got := good.call(""); got != "0" {
		t.Errorf("the good client got %q", got)
	}
}

func TestSlowClientLosesNothing(t *testing.T) {
	c := serve(t, func(c *session.Config) { c.Backlog = 100_000 }).admitted()
	const count = 250
	go func() {
		for i := range count {
			c.handler.Push(bytes.Repeat([]byte{byte(i)}, 90_000))
		}
	}()
	time.Sleep(50 * time.Millisecond)
	for i := range count {
		if _, payload := c.read(frame.Callback); !bytes.Equal(payload, bytes.Repeat([]byte{byte(i)}, 90_000)) {
			t.Fatalf("callback %d is wrong", i)
		}
	}
}
