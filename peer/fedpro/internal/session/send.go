package session

import (
	"bytes"
	"fmt"
	"time"

	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
)

const (
	// writeSize limits one write, so that a slow client is seen to make progress.
	writeSize = 256 << 10
	// holdSize limits the callbacks kept back for a response: a call may itself wait for them to drain.
	holdSize = 64 << 10
)

type heldCallback struct {
	callback []byte
	receipt  *Receipt
}

// Push sends a copy of a callback. During a call it follows the response, since some clients
// lose callbacks that come first. It waits while the backlog is full, and ends a session
// whose client then takes nothing.
func (s *Session) Push(callback []byte) { s.PushWithReceipt(callback, nil) }

// PushWithReceipt is Push for a callback that a receipt follows, unless that is nil.
func (s *Session) PushWithReceipt(callback []byte, receipt *Receipt) {
	hasRoom := s.awaitRoom()
	if !hasRoom {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holding = max(s.holding-len(callback), 0)
	if s.holding > 0 {
		s.held = append(s.held, heldCallback{callback: bytes.Clone(callback), receipt: receipt})
		return
	}
	s.release()
	s.addCallback(callback, receipt)
	s.wakeWriter()
}

// awaitRoom waits until the backlog has room. It returns false if the session ends first.
func (s *Session) awaitRoom() bool {
	for {
		s.mu.Lock()
		waiting := s.out.waiting()
		if waiting < s.server.Backlog {
			s.mu.Unlock()
			return true
		}
		if s.moved == nil {
			s.moved = make(chan struct{})
		}
		moved := s.moved
		s.mu.Unlock()

		select {
		case <-moved:
		case <-s.ctx.Done():
			return false
		case <-time.After(s.server.Stall):
			s.end(fmt.Errorf("the client read nothing for %v while %d bytes waited for it", s.server.Stall, waiting))
			// It would not read a last callback either, and its federate cannot resign until the stuck write ends.
			s.newest().close()
		}
	}
}

func (s *Session) respond(call frame.Number, response []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.holding = 0
	s.add(frame.CallResponse, response, uint32(call))
	s.release()
}

// release sends the callbacks that were held back for a response.
func (s *Session) release() {
	for _, held := range s.held {
		s.addCallback(held.callback, held.receipt)
	}
	s.held = nil
}

func (s *Session) addCallback(callback []byte, receipt *Receipt) {
	s.add(frame.Callback, callback)
	if receipt != nil {
		receipt.place = s.out.count
	}
}

func (s *Session) add(kind frame.Type, body []byte, words ...uint32) {
	s.out.add(frame.Header{Session: s.id, LastReceived: s.received, Type: kind}, body, words...)
}

// flush writes once, unless another goroutine is writing. It leaves the rest to Session.run.
func (s *Session) flush(l *link) {
	s.mu.Lock()
	isWritable := s.link == l && s.attached && l.idle
	if !isWritable || s.out.waiting() == 0 {
		s.mu.Unlock()
		return
	}
	l.idle = false
	next := s.out.take(writeSize, s.server.Backlog)
	s.mu.Unlock()

	_, err := l.conn.Write(next)
	if err != nil {
		s.fail(l, err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.out.lent--
	if err != nil {
		return
	}
	l.idle = true
	if s.moved != nil {
		close(s.moved)
		s.moved = nil
	}
	if s.out.waiting() > 0 {
		s.wakeWriter()
	}
}

func (s *Session) wakeWriter() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
