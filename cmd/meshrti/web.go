package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/web"
)

func init() {
	addServer(&cobra.Command{
		Use: "web", Short: "Show the running federations in a browser",
		Long: "Show the running federations in a browser: logical time, who is waited for, traffic, regions and objects.\n" +
			"The page is read-only and on loopback. /metrics is for Prometheus.",
	}, "127.0.0.1:8516", "/", web.Serve)
	addServer(&cobra.Command{
		Use: "metrics", Short: "Serve every federate's counters and logical time to Prometheus",
		Long: "Serve every federate's counters and logical time to Prometheus. Peers are asked only when it scrapes.\n" +
			"Whoever can reach the address can read them.",
	}, "127.0.0.1:9516", "/metrics", func(ctx context.Context, listener net.Listener, o *monitor.Observer) error {
		mux := http.NewServeMux()
		mux.Handle("GET /metrics", web.Metrics(func(r *http.Request) (monitor.Survey, error) { return o.Survey(r.Context()) }))
		return web.Listen(ctx, listener, mux)
	})
}

func addServer(cmd *cobra.Command, usualAddress, path string, serve func(context.Context, net.Listener, *monitor.Observer) error) {
	address := cmd.Flags().String("listen", usualAddress, "the `ADDRESS` to serve on; port 0 takes a free one")
	asJSON := cmd.Flags().Bool("json", false, "print the URL as JSON")
	cmd.Args, cmd.RunE = cobra.NoArgs, func(cmd *cobra.Command, _ []string) error {
		return untilInterrupted(cmd, observing(cmd.Context(), func(o *monitor.Observer) error {
			listener, err := net.Listen("tcp", *address)
			if err != nil {
				return fmt.Errorf("%w; --listen takes another address", err)
			}
			url := "http://" + listener.Addr().String() + path
			if err := printResult(cmd, *asJSON, map[string]string{"url": url}, url+"\n"); err != nil {
				return errors.Join(err, listener.Close())
			}
			return serve(cmd.Context(), listener, o)
		}))
	}
	root.AddCommand(cmd)
}
