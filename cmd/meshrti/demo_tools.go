package main

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/guest"
	"github.com/meshrti/meshrti/peer/monitor/web"
)

// demoTool runs beside the demo until ctx ends. It calls ready once the demo may start.
type demoTool func(ctx context.Context, ready func()) error

// startTools starts the page and the recorder, as far as they were asked for.
func (run demoRun) startTools(cmd *cobra.Command) (stop func() error, err error) {
	var tools []demoTool
	if run.record != "" {
		tools = append(tools, run.recorder)
	}
	if run.web {
		tools = append(tools, func(ctx context.Context, ready func()) error { return demoPage(ctx, cmd, ready) })
	}
	// The tools must share the demo's private domain.
	if len(tools) > 0 && os.Getenv("MESHRTI_DOMAIN") == "" {
		if err := os.Setenv("MESHRTI_DOMAIN", "demo-"+rand.Text()[:8]); err != nil {
			return nil, err
		}
	}

	ctx, cancel := context.WithCancel(cmd.Context())
	ended := make(chan error, len(tools))
	running := 0
	stop = func() (err error) {
		cancel()
		for range running {
			err = errors.Join(err, <-ended)
		}
		return err
	}
	for _, tool := range tools {
		ready := make(chan struct{})
		go func() { ended <- tool(ctx, func() { close(ready) }) }()
		running++
		select {
		case <-ready:
		case err := <-ended:
			running--
			stopErr := stop()
			return nil, errors.Join(err, stopErr)
		}
	}
	return stop, nil
}

// recorder creates the federation, so as to be in it from the start.
func (run demoRun) recorder(ctx context.Context, ready func()) error {
	creator, err := peer.Connect(peer.Config{})
	if err != nil {
		return err
	}
	err = creator.CreateFederationExecution(ctx, peer.Federation{Name: "demo", TimeType: peer.Integer64Time})
	if err == nil {
		_, err = recordTo(ctx, run.record, guest.Recording{Federation: "demo", Wait: run.Peers, Ready: ready})
	}
	return errors.Join(err, creator.Close())
}

func demoPage(ctx context.Context, cmd *cobra.Command, ready func()) error {
	return observing(ctx, func(o *monitor.Observer) error {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		url := "http://" + listener.Addr().String() + "/"
		cmd.PrintErrf("Watch it at %s, or with MESHRTI_DOMAIN=%s meshrti top\n", url, os.Getenv("MESHRTI_DOMAIN"))
		browser.Stdout = nil
		browser.Stderr = nil
		go func() { _ = browser.OpenURL(url) }() // With no browser, the address above will do.
		ready()
		return web.Serve(ctx, listener, o)
	})
}
