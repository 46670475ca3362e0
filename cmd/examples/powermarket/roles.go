package main

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/meshrti/meshrti/cmd/examples/powermarket/market"
	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy"
	"github.com/meshrti/meshrti/peer/proxy/service"
)

// The program starts itself as `powermarket play ROLE DIR`. DIR is the services folder, and holds these too.
const (
	playCommand  = "play"
	flowFile     = "flow.toml"
	exchangeFile = "exchange.toml"
	setupFile    = "setup.gob"
)

// stateLines is what each service's file says of its state.
var stateLines = map[string]string{
	flowFile:     "stateless = true\n",
	exchangeFile: "save = \"save\"\nrestore = \"restore\"\n",
}

// setup is what every country is told.
type setup struct {
	Grid  market.Case
	Hours int
}

// report is a line of a country's output.
type report struct {
	Award   *market.Award
	Failure string
}

func play(ctx context.Context, args []string, out io.Writer) error {
	roles := map[string]func(context.Context, string, io.Writer) error{
		"flow": playFlow, "exchange": playExchange, "proxy": playProxy, "country": playCountry,
	}
	if len(args) != 2 || roles[args[0]] == nil {
		return fmt.Errorf("%s needs a role and a folder", playCommand)
	}
	return roles[args[0]](ctx, args[1], out)
}

// marketSettings keep a market on loopback, where the user's seeds and advertised address would not work.
func marketSettings() peer.Settings {
	return peer.Settings{IgnoreEnvironment: true, Domain: os.Getenv("MESHRTI_DOMAIN"), Key: os.Getenv("MESHRTI_KEY")}
}

func playFlow(ctx context.Context, dir string, out io.Writer) error {
	return serve(ctx, market.PowerFlow, filepath.Join(dir, flowFile), out)
}

func playExchange(ctx context.Context, dir string, out io.Writer) error {
	folder, err := service.OpenFolder(dir)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }() // only read from
	flow, err := folder.Service(flowFile)
	if err != nil {
		return err
	}
	exchange, err := market.OpenExchange(ctx, filepath.Join(dir, "exchange.db"), flow)
	if err != nil {
		return err
	}
	err = serve(ctx, exchange.Serve, filepath.Join(dir, exchangeFile), out)
	return errors.Join(err, exchange.Close())
}

// serve writes the service file of a free port on loopback, prints a line, and serves until ctx ends.
func serve(ctx context.Context, f service.Func, file string, out io.Writer) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	// Every country's call waits while one hour of a large case is solved.
	text := fmt.Appendf(nil, "url = \"http://%s\"\ntimeout = \"10m\"\n%s", listener.Addr(), stateLines[filepath.Base(file)])
	if err := os.WriteFile(file, text, 0o600); err != nil {
		return errors.Join(err, listener.Close())
	}
	_, _ = fmt.Fprintln(out, "listening on", listener.Addr()) // fails only if the starter has gone
	server := &http.Server{Handler: f, ReadHeaderTimeout: time.Minute}
	stopWatching := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stopWatching()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func playProxy(ctx context.Context, dir string, _ io.Writer) error {
	serviceProxy, err := proxy.Open(ctx, proxy.Config{Services: dir, Database: filepath.Join(dir, "tenants.db")})
	if err != nil {
		return err
	}
	err = serviceProxy.Serve(ctx, marketSettings(), federationName)
	return errors.Join(err, serviceProxy.Close())
}

func playCountry(ctx context.Context, dir string, out io.Writer) error {
	index, err := strconv.Atoi(os.Getenv("MESHRTI_INDEX"))
	if err != nil {
		return fmt.Errorf("MESHRTI_INDEX: %w", err)
	}
	file, err := os.Open(filepath.Join(filepath.Clean(dir), setupFile))
	if err != nil {
		return err
	}
	var s setup
	err = gob.NewDecoder(file).Decode(&s)
	err = errors.Join(err, file.Close())
	if err != nil {
		return err
	}
	lines := json.NewEncoder(out)
	c := country{
		grid:     s.Grid,
		bus:      index + 1,
		hours:    s.Hours,
		proxies:  1,
		settings: marketSettings(),
		stepped:  func(award *market.Award) error { return lines.Encode(report{Award: award}) },
	}
	err = c.trade(ctx)
	if errors.Is(err, peer.ErrMicroserviceFailed) {
		return errors.Join(err, lines.Encode(report{Failure: err.Error()}))
	}
	return err
}
