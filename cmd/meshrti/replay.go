package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/guest"
)

func init() { root.AddCommand(replayCommand()) }

func replayCommand() *cobra.Command {
	var config guest.Playback
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Send a recording's traffic again",
		Args:  cobra.ExactArgs(1),
		Long: "Send a recording's traffic again, as one regulating federate. The federation is created unless it exists.\n" +
			"Timestamped messages keep their times and their order, and what a restore undid is left out.\n" +
			"A file that was cut off is replayed up to the cut.",
	}
	federation := federationFlag(cmd, "replay into the federation of this `NAME` (default: the recorded one)")
	cmd.Flags().Float64Var(&config.Speed, "speed", 1, "multiply the recorded pace by this; 0 is as fast as possible")
	cmd.Flags().BoolVar(&config.InLogicalTime, "logical", false, "keep step with the federation's logical time, not with the clock")
	cmd.Flags().IntVar(&config.Wait, "wait", 0, "start a second after `N` other federates have joined")
	cmd.Flags().StringVar(&config.Sync, "sync", "", "start at the synchronization point of this `LABEL`, in place of that second")
	asJSON := cmd.Flags().Bool("json", false, "print the summary as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		config.Federation = *federation
		if config.InLogicalTime && !cmd.Flags().Changed("speed") {
			config.Speed = 0
		}
		file, err := os.Open(args[0])
		if err != nil {
			return err
		}
		if config.Wait > 0 {
			cmd.PrintErrf("Waiting for federates to join: %d.\n", config.Wait)
		}
		summary, err := replayWithProgress(cmd, file, config)
		err = errors.Join(err, file.Close())
		if err != nil {
			return fmt.Errorf("%s: %s", args[0], monitor.Plain(err.Error()))
		}
		if summary.Cut {
			cmd.PrintErrf("%s is cut off or damaged, and was replayed up to there.\n", args[0])
		}
		if summary.Mixed {
			cmd.PrintErrf("%s is of version 1 and spans a restore. "+
				"It does not say where the save was, so what the restore undid was replayed too.\n", args[0])
		}
		return printResult(cmd, *asJSON, summary, "Replayed "+describeSummary(summary))
	}
	return cmd
}

// replayWithProgress draws a progress bar during the replay, if standard error is a terminal.
func replayWithProgress(cmd *cobra.Command, file *os.File, config guest.Playback) (guest.Summary, error) {
	const width = 40
	if term.IsTerminal(os.Stderr.Fd()) {
		config.Progress = func(share float64) {
			bar := strings.Repeat("=", int(share*width))
			cmd.PrintErrf("\r[%-*s] %3.0f%%", width, bar, 100*share)
		}
		defer cmd.PrintErrf("\r%*s\r", width+8, "") // This erases the bar.
	}
	return guest.Replay(cmd.Context(), file, config)
}
