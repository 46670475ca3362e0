package session_test

import (
	"strings"
	"testing"
	"time"

	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
	"github.com/meshrti/meshrti/peer/fedpro/internal/session"
)

func shortAnswerTimeout(c *session.Config) { c.AnswerTimeout = time.Millisecond }

// cause returns the number of the callback that a request causes.
func (c *client) cause(request string) frame.Number {
	c.call(request)
	h, _ := c.read(frame.Callback)
	return h.Number
}

func (c *client) answer(n frame.Number) { c.send(frame.CallbackResponse, "", uint32(n)) }

func (c *client) wantResponse(want string) {
	c.Helper()
	if _, payload := c.read(frame.CallResponse); string(payload[4:]) != want {
		c.Errorf("got %q, want %q", payload[4:], want)
	}
}

func (c *client) wantAnswered(want string) {
	c.Helper()
	c.send(frame.Call, "answered?")
	c.wantResponse(want)
}

// sync returns once the server has read all that was sent.
func (c *client) sync() {
	c.Helper()
	c.send(frame.Heartbeat, "")
	c.read(frame.HeartbeatResponse)
}

func TestReceiptAcrossTheWrap(t *testing.T) {
	r := serve(t, shortAnswerTimeout)
	for before := range frame.Number(8) {
		c := r.admitted()
		c.handler.SkipTo(frame.None - 1 - before)
		earlier := c.cause("echo")
		followed := c.cause("follow")
		later := c.cause("echo")
		c.answer(earlier)
		c.answer(frame.None | followed)
		c.send(frame.CallbackResponse, "")
		c.wantAnswered("false")
		c.answer([]frame.Number{followed, later}[before%2])
		c.answer(earlier)
		c.wantAnswered("true")
		c.handler.SkipTo((followed - 2) % frame.None) // once around
		c.wantAnswered("true")
		c.wantAnswered("true")
	}
}

func TestAnswerToNoCallbackCountsForNothing(t *testing.T) {
	c := serve(t, shortAnswerTimeout).admitted()
	c.answer(c.cause("follow") + 1)
	c.wantAnswered("false")
}

func TestEarlyCallWaitsForItsAnswerAndKeepsItsPlace(t *testing.T) {
	c := serve(t, defaults).admitted()
	earlier := c.cause("echo")
	followed := c.cause("follow")
	c.send(frame.Call, "answered?")
	c.answer(earlier)
	c.send(frame.Call, "echo")
	c.sync()
	c.answer(followed)
	c.wantResponse("true")
	c.wantResponse("2")
	c.read(frame.Callback)
}

func TestEarlyCallOutlastsItsSocket(t *testing.T) {
	c := serve(t, defaults).admitted()
	followed := c.cause("follow")
	c.send(frame.Call, "answered?")
	early := c.sent
	c.sync()
	_ = c.conn.Close()
	if status, last := c.resume(0); status != 0 || last != early {
		t.Fatalf("resumed with status %d after %d, want 0 after %d", status, last, early)
	}
	c.read(frame.HeartbeatResponse)
	c.answer(followed)
	c.wantResponse("true")
}

func TestCallsBehindAnEarlyOneAreBounded(t *testing.T) {
	c := serve(t, func(c *session.Config) {
		c.Backlog = 1000
		c.AnswerTimeout = time.Hour
	}).admitted()
	c.cause("follow")
	c.send(frame.Call, "answered?")
	c.send(frame.Call, strings.Repeat("x", 1000))
	c.wantResponse("false")
	c.wantResponse("1")
}

func TestEarlyCallDoesNotDelayTheEnd(t *testing.T) {
	r := serve(t, func(c *session.Config) { c.AnswerTimeout = time.Hour })
	c := r.admitted()
	c.cause("follow")
	c.send(frame.Call, "answered?")
	c.sync()
	r.stop()
	c.wantLost("stopping")
}
