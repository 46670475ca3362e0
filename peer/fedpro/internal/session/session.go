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

	server *server
	// guest is its place in the lobby, until it is admitted.
	guest   *stranger
	id      uint64
	ctx     context.Context
	end     context.CancelCauseFunc
	handler Handler
	// wake tells the writing goroutine that there is something to write.
	wake chan struct{}

	postponed postponed

	// mu guards the fields below.
	mu sync.Mutex
	// link is the newest socket, and attached says that it still works.
	link     *link
	attached bool
	admitted bool
	// expiry ends a session that is not admitted, or not resumed, in time.
	expiry *time.Timer
	// received is the number of the client's last call or callback response.
	received frame.Number
	// answered is the place in out of the latest callback that was answered.
	answered uint64
	out      history
	// moved, if it is not nil, is closed after the next write.
	moved chan struct{}
	// held are the callbacks that wait for the response to the running call. Up to holding more bytes may wait.
	held    []heldCallback
	holding int
}

func newSession(ctx context.Context, server *server, guest *stranger, id uint64, first *link) *Session {
	s := &Session{
		Log:      server.Log.With("client", first.conn.RemoteAddr()),
		server:   server,
		guest:    guest,
		id:       id,
		ctx:      ctx,
		end:      guest.end,
		wake:     make(chan struct{}, 1),
		link:     first,
		attached: true,
		received: frame.None,
		out:      history{dropped: firstNumber, last: firstNumber},
	}
	s.expireAfter(server.Admission, "connect")
	s.handler = server.Open(s)
	return s
}

// expireAfter ends the session unless the client does something in time.
func (s *Session) expireAfter(limit time.Duration, verb string) {
	s.expiry = time.AfterFunc(limit, func() { s.end(fmt.Errorf("the client did not %s within %v", verb, limit)) })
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
		_ = l.conn.SetDeadline(time.Time{}) // If this fails, so does the read.
	}
	l.idle = true
	s.mu.Unlock()
	s.wakeWriter()

	if l.before != nil {
		<-l.before.done
		l.before = nil
		s.restartAnswerTimeout()
	}

	for {
		limit, piledUp := s.allowance()
		if piledUp || !l.frames.Ready() {
			s.flush(l)
		}
		if piledUp {
			s.awaitRoom() // A client that calls and never reads meets the same limit as callbacks do.
		}
		ran := s.runPostponed(l)
		if ran {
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
func (s *Session) allowance() (limit int, piledUp bool) {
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
	s.expireAfter(s.server.Resume, "resume")
}

// attach moves the session to a new link. The client has our frames up to received, and holds its own from oldest on.
func (s *Session) attach(l *link, received, oldest frame.Number) (status uint32, last frame.Number) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.admitted || s.ctx.Err() != nil {
		return statusUnknownSession, frame.None
	}
	if !s.attached {
		inTime := s.expiry.Stop()
		if !inTime {
			return statusUnknownSession, frame.None
		}
	}

	if !received.Valid() {
		received = firstNumber
	}
	clientForgot := oldest.Valid() && s.received.Next().Since(oldest) > uint32(frame.None/2)
	serverRemembers := s.out.acknowledge(received)
	if clientForgot || !serverRemembers {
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
	stopWatching := context.AfterFunc(s.ctx, s.interrupt)
	defer stopWatching()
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
	s.finish(l)
}

// finish frees the session's place, tells the client why it has ended, and closes its socket.
func (s *Session) finish(l *link) {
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

	if usable {
		err := l.conn.SetWriteDeadline(time.Now().Add(closeTimeout))
		if err == nil {
			_, _ = l.conn.Write(rest) // Nobody is left to tell of a failure.
		}
	}
	_ = l.conn.Close()
}

// interrupt frees the goroutines that wait on the socket.
func (s *Session) interrupt() {
	s.mu.Lock()
	defer s.mu.Unlock()
	// These fail only on a closed socket, on which nobody waits.
	_ = s.link.conn.SetReadDeadline(time.Now())
	_ = s.link.conn.SetWriteDeadline(time.Now().Add(closeTimeout))
}

func (s *Session) newest() *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.link
}
