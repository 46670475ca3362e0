package session

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
)

var (
	errTerminated  = errors.New("the client ended the session")
	errHistoryGone = errors.New("frames that the resumed session needs are no longer held")
)

// Session is one client, across all the sockets that it uses.
type Session struct {
	// Log names the client.
	Log *slog.Logger

	server  *server
	guest   *stranger // its place in the lobby, until it is admitted
	id      uint64
	ctx     context.Context
	end     context.CancelCauseFunc
	handler Handler
	wake    chan struct{} // there is something to write

	postponed postponed

	mu       sync.Mutex
	link     *link // the newest
	attached bool  // link still works
	admitted bool
	expiry   *time.Timer
	received frame.Number // of the last call or callback response
	answered uint64       // the place of the latest callback that was answered
	out      history
	moved    chan struct{}  // if not nil, closed after the next write
	held     []heldCallback // callbacks that wait for the response to the running call
	holding  int            // how many more bytes of them may wait
}

func newSession(ctx context.Context, server *server, guest *stranger, id uint64, first *link) *Session {
	s := &Session{
		Log: server.Log.With("client", first.conn.RemoteAddr()), server: server, guest: guest, id: id,
		ctx: ctx, end: guest.end, wake: make(chan struct{}, 1),
		link: first, attached: true, received: frame.None, out: history{dropped: firstNumber, last: firstNumber},
	}
	s.expiry = time.AfterFunc(server.Admission, func() { s.end(fmt.Errorf("the client did not connect within %v", server.Admission)) })
	s.handler = server.Open(s)
	return s
}

// Addrs returns the two ends of the session's newest socket.
func (s *Session) Addrs() (server, client net.Addr) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.link.conn.LocalAddr(), s.link.conn.RemoteAddr()
}

// Admit trusts the client: it may now stay, resume and send frames of full size.
// It fails if the server is full.
func (s *Session) Admit() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.admitted {
		return nil
	}
	select {
	case s.server.seats <- struct{}{}:
	default:
		return fmt.Errorf("the server's limit of %d clients is reached", s.server.MaxSessions)
	}
	s.server.lobby.leave(s.guest)
	s.admitted = true
	s.expiry.Stop()
	return nil
}

// serve runs the frames of a link. Calls run on the reading goroutine, since a hand-over would
// double their round trip.
func (s *Session) serve(l *link) {
	defer close(l.done)
	s.mu.Lock()
	if s.ctx.Err() == nil {
		_ = l.conn.SetDeadline(time.Time{}) // if this fails, so does the read
	}
	l.idle = true
	s.mu.Unlock()
	s.wakeWriter()
	if l.before != nil {
		<-l.before.done
		l.before = nil
		s.renewPatience()
	}
	for {
		limit, urgent := s.allowance()
		if urgent || !l.frames.Ready() {
			s.flush(l)
		}
		if urgent {
			s.awaitRoom() // a client that calls and never reads meets the same limit
		}
		if s.runPostponed(l) {
			continue
		}
		h, payload, err := l.frames.Next(limit)
		if err == nil {
			err = s.accept(l, h, payload)
		}
		if err != nil {
			s.fail(l, err)
			return
		}
		if h.Type == frame.Call {
			s.dispatch(h.Number, payload)
		}
	}
}

// allowance returns the size that the next frame may have, and whether output has piled up.
func (s *Session) allowance() (limit int, urgent bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	limit = strangerLimit
	if s.admitted {
		limit = s.server.MaxFrame
	}
	return limit, s.out.waiting() >= writeSize
}

// accept takes a frame into the session. Clients skip numbers, so their order is not checked.
func (s *Session) accept(l *link, h frame.Header, payload []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.link != l || s.ctx.Err() != nil:
		return context.Canceled
	case h.Session != s.id:
		return fmt.Errorf("%w: it names another session", frame.ErrBad)
	case !h.Number.Valid():
		return fmt.Errorf("%w: it has no sequence number", frame.ErrBad)
	case !s.admitted && len(s.out.frames) > strangerLimit:
		return fmt.Errorf("%w: too many came before a successful connect", frame.ErrBad)
	}
	s.out.acknowledge(h.LastReceived)
	switch h.Type {
	case frame.Call:
		s.received = h.Number
		s.holding = holdSize
	case frame.CallbackResponse:
		s.received = h.Number
		s.noteAnswer(payload)
	case frame.Heartbeat:
		s.add(frame.HeartbeatResponse, nil, uint32(h.Number))
	case frame.Terminate:
		return errTerminated
	default:
		return fmt.Errorf("%w: a client cannot send type %d in a session", frame.ErrBad, h.Type)
	}
	return nil
}

// fail ends the session, unless it is only the socket that failed and the client may come back.
func (s *Session) fail(l *link, err error) {
	if errors.Is(err, frame.ErrBad) || errors.Is(err, errTerminated) {
		s.end(err)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link != l || !s.attached || s.ctx.Err() != nil {
		return
	}
	s.attached = false
	l.close()
	if !s.admitted {
		s.end(err)
		return
	}
	s.Log.Info("socket dropped", "reason", err)
	s.expiry = time.AfterFunc(s.server.Resume, func() { s.end(fmt.Errorf("the client did not resume within %v", s.server.Resume)) })
}

// attach moves the session to a new link. The client has our frames up to received, and holds its own from oldest on.
func (s *Session) attach(l *link, received, oldest frame.Number) (status uint32, last frame.Number) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.admitted || s.ctx.Err() != nil || !s.attached && !s.expiry.Stop() {
		return statusUnknownSession, frame.None
	}
	if !received.Valid() {
		received = firstNumber
	}
	clientForgot := oldest.Valid() && s.received.Next().Since(oldest) > uint32(frame.None/2)
	if clientForgot || !s.out.acknowledge(received) {
		s.end(errHistoryGone)
		return statusHistoryGone, frame.None
	}
	s.link.close()
	l.before = s.link
	s.link = l
	s.attached = true
	s.out.written = 0
	s.Log.Info("resumed")
	return statusOK, s.received
}

// run writes what the reading goroutine does not, and clears up when the session ends.
func (s *Session) run() {
	defer context.AfterFunc(s.ctx, s.interrupt)()
	for s.ctx.Err() == nil {
		select {
		case <-s.wake:
			s.flush(s.newest())
		case <-s.ctx.Done():
		}
	}
	s.interrupt()
	l := s.newest()
	<-l.done
	s.handler.Close()

	reason := context.Cause(s.ctx)
	s.mu.Lock()
	s.expiry.Stop()
	s.server.lobby.leave(s.guest)
	if s.admitted {
		<-s.server.seats
	}
	if errors.Is(reason, errTerminated) {
		s.add(frame.Terminated, nil)
	} else {
		s.Log.Warn("session ended", "reason", reason)
		s.add(frame.Callback, s.server.Lost(reason.Error()))
	}
	rest := s.out.frames[s.out.written:]
	usable := s.attached && l.idle
	s.mu.Unlock()
	if usable && l.conn.SetWriteDeadline(time.Now().Add(farewell)) == nil {
		_, _ = l.conn.Write(rest) // nobody is left to tell of a failure
	}
	_ = l.conn.Close()
}

// interrupt frees the goroutines that wait on the socket.
func (s *Session) interrupt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	// These fail only on a closed socket, on which nobody waits.
	_ = s.link.conn.SetReadDeadline(time.Now())
	_ = s.link.conn.SetWriteDeadline(time.Now().Add(farewell))
}

func (s *Session) newest() *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.link
}
