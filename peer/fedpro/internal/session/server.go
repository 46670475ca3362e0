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
	// closeTimeout is how long the last frames of a connection may take.
	closeTimeout = time.Second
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
	// after each frame, until Config.AnswerTimeout runs out.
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
	// AnswerTimeout is how long an early call waits while the client answers nothing.
	AnswerTimeout time.Duration
	// MaxFrame is the size of the largest frame accepted.
	MaxFrame int
	// MaxSessions limits the admitted sessions at one time.
	MaxSessions int
	// MaxStrangers limits the connections that are not admitted yet. They do not count towards MaxSessions.
	MaxStrangers int
	// Log hears of clients that are refused, and of sessions that end badly.
	Log *slog.Logger
}

type server struct {
	Config
	running sync.WaitGroup
	lobby   lobby
	// seats holds one element for each admitted session.
	seats chan struct{}

	mu       sync.Mutex
	sessions map[uint64]*Session
}

var errStopped = errors.New("the server is stopping")

// Serve serves clients until ctx ends or the listener fails. It then closes the listener,
// ends every session and waits for their handlers to close.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	s := &server{
		Config:   config,
		sessions: map[uint64]*Session{},
		lobby:    lobby{limit: config.MaxStrangers},
		seats:    make(chan struct{}, config.MaxSessions),
	}
	defer s.running.Wait()
	serving, stop := context.WithCancelCause(context.WithoutCancel(ctx))
	defer stop(errStopped)
	stopWatching := context.AfterFunc(ctx, func() { _ = listener.Close() })
	defer stopWatching()

	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			s.receive(serving, conn)
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		default:
			// An error such as too many open files must not end the sessions that run.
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
		// A new session takes over ctx and the place in the lobby. A resumed one has its own.
		if session == nil || session.guest != guest {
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
	_ = link.conn.SetDeadline(time.Now().Add(s.Admission)) // If this fails, so does the read.
	stopWatching := context.AfterFunc(ctx, link.close)
	h, payload, err := link.frames.Next(strangerLimit)
	isOpen := stopWatching()

	switch {
	case !isOpen:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, err
	case h.Type == frame.NewSession && len(payload) == 4:
		version := frame.Word(payload, 0)
		return s.start(ctx, guest, link, version)
	case h.Type == frame.Resume && len(payload) == 8:
		received := frame.Number(frame.Word(payload, 0))
		oldest := frame.Number(frame.Word(payload, 1))
		return s.resume(link, h.Session, received, oldest)
	}
	return nil, fmt.Errorf("%w: type %d with %d bytes neither starts nor resumes a session", frame.ErrBad, h.Type, len(payload))
}

// firstNumber is that of a session's status frame. Some clients cannot begin at 0.
const firstNumber = 1

func (s *server) start(ctx context.Context, guest *stranger, link *link, version uint32) (*Session, error) {
	header := frame.Header{Number: firstNumber, LastReceived: frame.None, Type: frame.NewSessionStatus}
	if version != protocolVersion {
		link.writeStatus(header, statusWrongVersion)
		return nil, fmt.Errorf("it speaks version %d of the protocol, not %d", version, protocolVersion)
	}

	s.mu.Lock()
	// Whoever knows the id can resume the session, so it is random and is never logged.
	for header.Session == 0 || s.sessions[header.Session] != nil {
		var id [8]byte
		_, _ = rand.Read(id[:]) // It never fails.
		header.Session = binary.BigEndian.Uint64(id[:])
	}
	session := newSession(ctx, s, guest, header.Session, link)
	s.sessions[session.id] = session
	s.mu.Unlock()

	link.writeStatus(header, statusOK)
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
	header := frame.Header{Number: frame.None, Session: id, LastReceived: last, Type: frame.ResumeStatus}
	link.writeStatus(header, status, uint32(last))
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
	// before is the link that this one replaced, whose last call may still run.
	before *link
	// done is closed once neither this link nor any before it runs a call.
	done chan struct{}
	// idle says that the status frame is out, and that no write is in progress. Session.mu guards it.
	idle bool
}

// writeStatus writes a status frame, which is never repeated. A failure shows at the next read.
func (l *link) writeStatus(h frame.Header, words ...uint32) {
	_, _ = l.conn.Write(frame.Append(nil, h, nil, words...))
}

// close does not wait, although closing a TLS connection writes to it.
func (l *link) close() {
	go func() { _ = l.conn.Close() }()
}
