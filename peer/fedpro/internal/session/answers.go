package session

import (
	"bytes"
	"errors"
	"os"
	"time"

	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
)

// Receipt follows one callback. The zero value is that of a callback which is yet to be sent.
type Receipt struct {
	place uint64 // among all frames to the client, from 1; guarded by Session.mu
}

// Progress reports whether the callback of r was sent, and whether the client has answered it or a later one.
func (s *Session) Progress(r *Receipt) (sent, answered bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return r.place > 0, r.place > 0 && r.place <= s.answered
}

// noteAnswer takes the payload of a callback response. Some clients leave it empty.
func (s *Session) noteAnswer(payload []byte) {
	if len(payload) >= 4 {
		s.answered = max(s.answered, s.out.place(frame.Number(frame.Word(payload, 0))))
	}
	if len(s.postponed.calls) > 0 {
		s.renewPatience()
	}
}

// postponed holds a call that is Handler.Early, and those behind it. Clients queue their calls and
// their answers apart, so a call can overtake an answer that was given before it.
// It belongs to the reading goroutine, and passes from link to link.
type postponed struct {
	calls []call
	size  int
	until time.Time // when to give up on the answer
}

type call struct {
	number  frame.Number
	request []byte
}

// dispatch runs a call, or postpones it.
func (s *Session) dispatch(number frame.Number, request []byte) {
	p := &s.postponed
	if len(p.calls) == 0 {
		if !s.handler.Early(request) {
			s.respond(number, s.handler.Call(s.ctx, request))
			return
		}
		s.renewPatience()
	}
	p.calls = append(p.calls, call{number, bytes.Clone(request)})
	p.size = p.size + frame.HeaderSize + len(request)
}

func (s *Session) renewPatience() { s.postponed.until = time.Now().Add(s.server.Patience) }

// runPostponed runs the oldest postponed call, unless there is none or l should be read first.
func (s *Session) runPostponed(l *link) (ran bool) {
	p := &s.postponed
	if len(p.calls) == 0 {
		return false
	}
	c := p.calls[0]
	if p.size < s.server.Backlog && s.handler.Early(c.request) && !s.silent(l, p.until) || s.ctx.Err() != nil {
		return false
	}
	p.calls[0] = call{}
	p.calls = p.calls[1:]
	p.size = p.size - frame.HeaderSize - len(c.request)
	s.mu.Lock()
	s.holding = holdSize
	s.mu.Unlock()
	s.respond(c.number, s.handler.Call(s.ctx, c.request))
	return true
}

// silent reports whether no frame begins before a time. Any other failure shows at the next read.
func (s *Session) silent(l *link, until time.Time) bool {
	s.readUntil(l, until)
	defer s.readUntil(l, time.Time{})
	return errors.Is(l.frames.Await(), os.ErrDeadlineExceeded)
}

// readUntil does not undo Session.interrupt.
func (s *Session) readUntil(l *link, t time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		_ = l.conn.SetReadDeadline(t) // if this fails, so does the read
	}
}
