// Command meshrti checks object models and runs, measures and inspects federations.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// root holds the commands; each file adds its own.
var root = &cobra.Command{
	Use:           "meshrti",
	Short:         "An HLA run-time infrastructure with no central server",
	SilenceUsage:  true,
	SilenceErrors: true,
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "meshrti:", err)
		os.Exit(1)
	}
}
