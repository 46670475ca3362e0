// Package session keeps Federate Protocol sessions: numbering, heartbeats and resumption.
// It carries calls and callbacks as bytes and knows no HLA.
//
// Invariant: however often its socket drops, a session runs each call once and in order, and
// delivers each response and callback once and in order, or else it ends.
package session

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/meshrti/meshrti/peer/fedpro/internal/frame"
)

const (
	protocolVersion = 1
	// Until it is admitted, a client may be anyone and is given little memory.
	strangerLimit = 16 << 10
	// farewell is how long the last frames of a connection may take.
	farewell = time.Second
)

// The results in status frames.
const (
	statusOK             = 0
	statusWrongVersion   = 1
	statusUnknownSession = 1
	statusHistoryGone    = 2
)

// Handler serves one session. Its methods are never called concurrently.
type Handler interface {
	// Call returns the response to a request. Neither is used after the next call.
	Call(ctx context.Context, request []byte) []byte
	// Early reports whether a request should wait for the answer to a callback. It is asked again
	// after each frame, until Config.Patience runs out.
	Early(request []byte) bool
	// Close is called last.
	Close()
}

// Config is what Serve needs. Every field must be set.
type Config struct {
	// Open makes the handler of a new session.
	Open func(*Session) Handler
	// Lost makes the callback that tells a client why its session ends.
	Lost func(reason string) []byte
	// Admission is how long a client has from its first byte until Session.Admit.
	Admission time.Duration
	// Resume is how long a session outlives its socket.
	Resume time.Duration
	// Backlog is how many bytes may wait for a client before Session.Push waits too.
	// As many are kept after they were written, until the client acknowledges them,
	// and as many bytes of calls may wait behind an early one.
	Backlog int
	// Stall is how long Session.Push waits for a client that takes nothing.
	Stall time.Duration
	// Patience is how long an early call waits while the client answers nothing.
	Patience time.Duration
	// MaxFrame is the size of the largest frame accepted.
	MaxFrame int
	// MaxSessions limits the admitted sessions at one time.
	MaxSessions int
	// MaxStrangers limits the other connections, which take nothing from that limit.
	MaxStrangers int
	Log          *slog.Logger
}

type server struct {
	Config
	running sync.WaitGroup
	lobby   lobby
	seats   chan struct{} // holds one element for each admitted session

	mu       sync.Mutex
	sessions map[uint64]*Session
}

var errStopped = errors.New("the server is stopping")

// Serve serves clients until ctx ends or the listener fails. It then closes the listener,
// ends every session and waits for their handlers to close.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	s := &server{
		Config: config, sessions: map[uint64]*Session{},
		lobby: lobby{limit: config.MaxStrangers}, seats: make(chan struct{}, config.MaxSessions),
	}
	defer s.running.Wait()
	serving, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stop(errStopped)
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			s.receive(serving, conn)
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		default: // such as too many open files, which must not end the sessions that run
			s.Log.Warn("cannot accept a client", "error", err)
			time.Sleep(100 * time.Millisecond)
		}
	}
}

// receive puts a connection in the lobby, and serves it in the background.
func (s *server) receive(serving context.Context, conn net.Conn) {
	ctx, end := context.WithCancelCause(serving)
	guest := s.lobby.enter(conn.RemoteAddr(), end)
	s.running.Go(func() {
		link := &link{conn: conn, frames: frame.NewReader(conn), done: make(chan struct{})}
		session, err := s.open(ctx, guest, link)
		if session == nil || session.guest != guest { // otherwise ctx now belongs to the session
			s.lobby.leave(guest)
			end(nil)
		}
		if err != nil {
			s.Log.Warn("refused a client", "client", conn.RemoteAddr(), "reason", err)
			link.close()
			return
		}
		session.serve(link)
	})
}

// open reads a connection's first frame, which starts or resumes a session.
func (s *server) open(ctx context.Context, guest *stranger, link *link) (*Session, error) {
	_ = link.conn.SetDeadline(time.Now().Add(s.Admission)) // if this fails, so does the read
	keep := context.AfterFunc(ctx, link.close)
	h, payload, err := link.frames.Next(strangerLimit)
	switch {
	case !keep():
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, err
	case h.Type == frame.NewSession && len(payload) == 4:
		return s.start(ctx, guest, link, frame.Word(payload, 0))
	case h.Type == frame.Resume && len(payload) == 8:
		return s.resume(link, h.Session, frame.Number(frame.Word(payload, 0)), frame.Number(frame.Word(payload, 1)))
	}
	return nil, fmt.Errorf("%w: type %d with %d bytes neither starts nor resumes a session", frame.ErrBad, h.Type, len(payload))
}

// firstNumber is that of a session's status frame. Some clients cannot begin at 0.
const firstNumber = 1

func (s *server) start(ctx context.Context, guest *stranger, link *link, version uint32) (*Session, error) {
	header := frame.Header{Number: firstNumber, LastReceived: frame.None, Type: frame.NewSessionStatus}
	if version != protocolVersion {
		link.greet(header, statusWrongVersion)
		return nil, fmt.Errorf("it speaks version %d of the protocol, not %d", version, protocolVersion)
	}
	s.mu.Lock()
	// Whoever knows the id can resume the session, so it is random and is never logged.
	for header.Session == 0 || s.sessions[header.Session] != nil {
		var id [8]byte
		_, _ = rand.Read(id[:]) // never fails
		header.Session = binary.BigEndian.Uint64(id[:])
	}
	session := newSession(ctx, s, guest, header.Session, link)
	s.sessions[session.id] = session
	s.mu.Unlock()

	link.greet(header, statusOK)
	s.running.Go(func() {
		session.run()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.sessions, session.id)
	})
	return session, nil
}

func (s *server) resume(link *link, id uint64, received, oldest frame.Number) (*Session, error) {
	s.mu.Lock()
	session := s.sessions[id]
	s.mu.Unlock()
	status := uint32(statusUnknownSession)
	last := frame.None
	if session != nil {
		status, last = session.attach(link, received, oldest)
	}
	link.greet(frame.Header{Number: frame.None, Session: id, LastReceived: last, Type: frame.ResumeStatus}, status, uint32(last))
	switch status {
	case statusUnknownSession:
		return nil, errors.New("the session to resume has ended")
	case statusHistoryGone:
		return nil, errHistoryGone
	}
	return session, nil
}

// link is one socket of a session.
type link struct {
	conn   net.Conn
	frames *frame.Reader
	before *link         // the link that this one replaced, whose last call may still run
	done   chan struct{} // closed once neither this link nor any before it runs a call
	idle   bool          // the status frame is out and no write is in progress; guarded by Session.mu
}

// greet writes a status frame, which is never repeated. A failure shows at the next read.
func (l *link) greet(h frame.Header, words ...uint32) {
	_, _ = l.conn.Write(frame.Append(nil, h, nil, words...))
}

// close does not wait, although closing a TLS connection writes to it.
func (l *link) close() {
	go func() { _ = l.conn.Close() }()
}
