package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/guest"
)

func init() { root.AddCommand(recordCommand()) }

func recordCommand() *cobra.Command {
	var config guest.Recording
	cmd := &cobra.Command{
		Use:   "record FILE",
		Short: "Record all of a federation's traffic, with its FOM, to a new file",
		Args:  cobra.ExactArgs(1),
		Long: "Record all of a federation's traffic, with its FOM, to a new file. It joins as a federate, so that it misses nothing,\n" +
			"and stops at Ctrl-C or when the last other federate has left. With --federation, it waits for that one to begin.",
	}
	federation := federationFlag(cmd, theOnlyFederation)
	cmd.Flags().IntVar(&config.Wait, "wait", 0, "hold synchronization points until `N` other federates have joined")
	asJSON := cmd.Flags().Bool("json", false, "print the summary as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		config.Federation = *federation
		if *federation == "" {
			err := inFederation(cmd.Context(), "", func(_ *monitor.Observer, f *monitor.Federation) error {
				config.Federation = f.Name
				return nil
			})
			if errors.Is(err, peer.ErrFederationExecutionDoesNotExist) {
				return fmt.Errorf("%w; to wait for a federation to begin, name it with --federation", err)
			}
			if err != nil {
				return err
			}
		} else {
			cmd.PrintErrf("Looking for %q.\n", config.Federation)
		}
		config.Ready = func() { cmd.PrintErrf("Recording %q. Ctrl-C stops.\n", config.Federation) }
		summary, err := recordTo(cmd.Context(), args[0], config)
		if err != nil {
			return untilInterrupted(cmd, err)
		}
		return printResult(cmd, *asJSON, summary, "Recorded "+describeSummary(summary))
	}
	return cmd
}

// recordTo never overwrites a file, and leaves none behind if nothing was recorded.
func recordTo(ctx context.Context, path string, config guest.Recording) (guest.Summary, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return guest.Summary{}, err
	}
	summary, err := guest.Record(ctx, file, config)
	info, statErr := file.Stat()
	err = errors.Join(err, statErr, file.Close())
	if statErr == nil && info.Size() == 0 {
		err = errors.Join(err, os.Remove(path))
	}
	return summary, err
}

func describeSummary(s guest.Summary) string {
	return fmt.Sprintf("%s, %s and %s in %.1f s.\n",
		counted(s.Objects, "object"), counted(s.Updates, "update"), counted(s.Interactions, "interaction"), s.Seconds)
}
