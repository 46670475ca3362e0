package fedpro

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"os"
	"time"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/fedpro/internal/session"
	"github.com/meshrti/meshrti/peer/internal/network/system"
)

// The defaults of Config.
const (
	DefaultAddress = "127.0.0.1:15164"
	DefaultResume  = 10 * time.Second
)

// The limits on clients.
const (
	// MaxFrame bounds one call, in bytes.
	MaxFrame = 64 << 20
	// MaxClients bounds the clients of one server whose connect has succeeded.
	MaxClients = 256

	// session.Config explains the rest.
	maxUnadmitted    = 2 * MaxClients
	admissionTimeout = time.Minute
	backlog          = 64 << 20
	stallTimeout     = 2 * time.Second
	answerTimeout    = 500 * time.Millisecond
)

// Config sets up a Server. The zero value serves the clients that this user runs on this host.
type Config struct {
	// Address is where to listen. One that is not on loopback needs TLS and Password.
	Address string
	// TLS, if set, is required of every client.
	TLS *tls.Config
	// Password, if set, is required of every client. Without one, only this process's user can connect.
	Password string
	// FOMDir holds the modules that clients name without sending them.
	FOMDir string
	// Resume is how long a client whose socket has dropped stays joined.
	Resume time.Duration
	// Settings are those of every client's peer.
	Settings peer.Settings
	// Log is slog.Default if nil.
	Log *slog.Logger
}

// Server makes a federate of each client that connects.
type Server struct {
	config        Config
	listener      net.Listener
	answerTimeout time.Duration
}

// Listen checks config and opens its address.
func Listen(config Config) (*Server, error) {
	config.Address = cmp.Or(config.Address, DefaultAddress)
	config.Resume = cmp.Or(config.Resume, DefaultResume)
	address, err := net.ResolveTCPAddr("tcp", config.Address)
	if err != nil {
		return nil, err
	}
	isSecured := config.TLS != nil && config.Password != ""
	if !address.IP.IsLoopback() && !isSecured {
		return nil, fmt.Errorf("%s is not a loopback address, so it needs both TLS and a password", config.Address)
	}
	err = config.check()
	if err != nil {
		return nil, err
	}

	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	server := &Server{config: config, listener: listener, answerTimeout: answerTimeout}
	if config.TLS != nil {
		server.listener = tls.NewListener(listener, config.TLS)
	}
	return server, nil
}

// check finds now what would otherwise fail each client later.
func (c *Config) check() error {
	if c.Resume < 0 {
		return fmt.Errorf("the resume period of %v is negative", c.Resume)
	}
	if c.Password != "" {
		if err := checkPassword(c.Password); err != nil {
			return err
		}
	}
	if c.FOMDir != "" {
		if _, err := os.ReadDir(c.FOMDir); err != nil {
			return fmt.Errorf("the FOM folder: %w", err)
		}
	}
	_, err := c.Settings.Resolve()
	return err
}

// Addr returns the address that s listens on.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// Serve runs until ctx ends. It then resigns every client by its automatic resign directive
// and closes the address.
func (s *Server) Serve(ctx context.Context) error {
	logs := system.NewLog(s.config.Log)
	defer logs.Flush()
	files := &fileBudget{}
	listener := &reserveListener{Listener: s.listener}
	defer listener.drop()

	return session.Serve(ctx, listener, session.Config{
		Open: func(client *session.Session) session.Handler {
			return &federate{config: &s.config, files: files, session: client}
		},
		Lost:          connectionLost,
		Admission:     admissionTimeout,
		Resume:        s.config.Resume,
		Backlog:       backlog,
		Stall:         stallTimeout,
		AnswerTimeout: s.answerTimeout,
		MaxFrame:      MaxFrame,
		MaxSessions:   MaxClients,
		MaxStrangers:  unadmittedLimit(),
		Log:           logs.Logger(),
	})
}
