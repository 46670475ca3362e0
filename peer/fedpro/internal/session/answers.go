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
	// place counts from 1 among all frames to the client. Session.mu guards it.
	place uint64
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
		callback := frame.Number(frame.Word(payload, 0))
		s.answered = max(s.answered, s.out.place(callback))
	}
	if len(s.postponed.calls) > 0 {
		s.restartAnswerTimeout()
	}
}

// postponed holds a call that is Handler.Early, and those behind it. Clients queue their calls and
// their answers apart, so a call can overtake an answer that was given before it.
// It belongs to the reading goroutine, and passes from link to link.
type postponed struct {
	calls []call
	size  int
	// until is when to give up on the answer.
	until time.Time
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
			s.runCall(number, request)
			return
		}
		s.restartAnswerTimeout()
	}
	p.calls = append(p.calls, call{number: number, request: bytes.Clone(request)})
	p.size += frame.HeaderSize + len(request)
}

func (s *Session) runCall(number frame.Number, request []byte) {
	response := s.handler.Call(s.ctx, request)
	s.respond(number, response)
}

func (s *Session) restartAnswerTimeout() { s.postponed.until = time.Now().Add(s.server.AnswerTimeout) }

// runPostponed runs the oldest postponed call, unless there is none or l should be read first.
func (s *Session) runPostponed(l *link) (ran bool) {
	p := &s.postponed
	if len(p.calls) == 0 {
		return false
	}
	oldest := p.calls[0]
	mayWait := p.size < s.server.Backlog && s.handler.Early(oldest.request)
	if mayWait {
		timedOut := s.silent(l, p.until)
		if !timedOut {
			return false
		}
	}
	if s.ctx.Err() != nil {
		return false
	}

	p.calls[0] = call{}
	p.calls = p.calls[1:]
	p.size -= frame.HeaderSize + len(oldest.request)
	s.mu.Lock()
	s.holding = holdSize
	s.mu.Unlock()
	s.runCall(oldest.number, oldest.request)
	return true
}

// silent waits for the next frame, and reports whether a time passes first. Any other failure shows at the next read.
func (s *Session) silent(l *link, until time.Time) bool {
	s.readUntil(l, until)
	defer s.readUntil(l, time.Time{})
	return errors.Is(l.frames.Await(), os.ErrDeadlineExceeded)
}

// readUntil sets the deadline for reads, unless that would undo Session.interrupt.
func (s *Session) readUntil(l *link, t time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() == nil {
		_ = l.conn.SetReadDeadline(t) // If this fails, so does the read.
	}
}
