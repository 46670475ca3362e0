package main

import (
	"context"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/web"
)

func init() {
	page := &cobra.Command{
		Use:   "web",
		Short: "Show the running federations in a browser",
		Long: "Show the running federations in a browser: logical time, who is waited for, traffic, regions and objects.\n" +
			"The page is read-only and on loopback. Other users of the host need the token in the printed URL. " +
			"/metrics is for Prometheus.",
	}
	addServer(page, httpService{usualAddress: "127.0.0.1:8516", path: "/", token: pageToken, serve: web.ServeWithToken})

	metrics := &cobra.Command{
		Use:   "metrics",
		Short: "Serve every federate's counters and logical time to Prometheus",
		Long: "Serve every federate's counters and logical time to Prometheus. Peers are asked only when it scrapes.\n" +
			"On loopback, other users of the host need the token in the printed URL. " +
			"On any other address, whoever can reach it can read them.",
	}
	addServer(metrics, httpService{usualAddress: "127.0.0.1:9516", path: "/metrics", token: metricsToken, serve: serveMetrics})
}

// httpService is what differs between the commands that serve HTTP.
type httpService struct {
	usualAddress, path string
	// token returns the secret that lets in the other users of the host.
	token func() (string, error)
	serve func(ctx context.Context, listener net.Listener, o *monitor.Observer, token string) error
}

func pageToken() (string, error) { return rand.Text(), nil }

// metricsToken follows from the key and the domain, so that Prometheus can keep its address across restarts.
func metricsToken() (string, error) {
	config, err := peer.Settings{}.Resolve()
	if err != nil {
		return "", err
	}
	token, err := hkdf.Expand(sha256.New, config.Key[:], "meshrti metrics token "+config.Domain, 16)
	return hex.EncodeToString(token), err
}

func serveMetrics(ctx context.Context, listener net.Listener, o *monitor.Observer, token string) error {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", web.Metrics(func(r *http.Request) (monitor.Survey, error) { return o.Survey(r.Context()) }))
	if !isOnLoopback(listener) {
		return web.Listen(ctx, listener, mux)
	}
	return web.Listen(ctx, listener, web.Guard(mux, token))
}

func isOnLoopback(listener net.Listener) bool { return listener.Addr().(*net.TCPAddr).IP.IsLoopback() }

func addServer(cmd *cobra.Command, service httpService) {
	address := cmd.Flags().String("listen", service.usualAddress, "the `ADDRESS` to serve on; port 0 takes a free one")
	asJSON := cmd.Flags().Bool("json", false, "print the URL as JSON")
	cmd.Args = cobra.NoArgs
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		printURL := func(url string) error { return printResult(cmd, *asJSON, map[string]string{"url": url}, url+"\n") }
		err := observing(cmd.Context(), func(o *monitor.Observer) error {
			return service.listenAndServe(cmd.Context(), o, *address, printURL)
		})
		return untilInterrupted(cmd, err)
	}
	root.AddCommand(cmd)
}

// listenAndServe prints the URL once it listens, and serves until ctx ends.
func (s httpService) listenAndServe(ctx context.Context, o *monitor.Observer, address string, printURL func(string) error) error {
	token, err := s.token()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; --listen takes another address", err)
	}
	path := s.path
	if isOnLoopback(listener) {
		path = "/" + token + path
	}
	if err := printURL("http://" + listener.Addr().String() + path); err != nil {
		return errors.Join(err, listener.Close())
	}
	return s.serve(ctx, listener, o, token)
}
