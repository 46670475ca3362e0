package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/monitor/guest"
	"github.com/meshrti/meshrti/peer/monitor/recording"
)

func init() { root.AddCommand(replayCommand()) }

func replayCommand() *cobra.Command {
	var config guest.Playback
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Send a recording's traffic again",
		Args:  cobra.ExactArgs(1),
		Long: "Send a recording's traffic again. A stand-in joins for each recorded federate, under its name, with its objects and its regions,\n" +
			"and answers requests for values. The federation is created unless it exists.\n" +
			"Timestamped messages keep their times and their order, and what a restore undid is left out.\n" +
			"With --except, a live federate can take its own place among the recorded ones.",
	}
	federation := federationFlag(cmd, "replay into the federation of this `NAME` (default: the recorded one)")
	cmd.Flags().Float64Var(&config.Speed, "speed", 1, "multiply the recorded pace by this; 0 is as fast as possible")
	cmd.Flags().BoolVar(&config.InLogicalTime, "logical", false, "keep step with the federation's logical time, not with the clock")
	cmd.Flags().IntVar(&config.Wait, "wait", 0, "start a second after `N` other federates have joined")
	cmd.Flags().StringVar(&config.Sync, "sync", "", "start at the synchronization point of this `LABEL`, in place of that second")
	cmd.Flags().StringArrayVar(&config.Only, "only", nil, "replay only the federate of this `NAME`; can be repeated")
	cmd.Flags().StringArrayVar(&config.Except, "except", nil, "leave out the federate of this `NAME`; can be repeated")
	part := spanFlags(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the summary as JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		config.Federation = *federation
		if config.InLogicalTime && !cmd.Flags().Changed("speed") {
			config.Speed = 0
		}
		var summary guest.Summary
		err := withRecording(args[0], func(r *recording.Recording) (err error) {
			config.From, config.To, err = part.parse(r)
			if err != nil {
				return err
			}
			if config.Wait > 0 {
				cmd.PrintErrf("Waiting for federates to join: %d.\n", config.Wait)
			}
			const alsoInLogs = false
			show, erase := showProgress(cmd, alsoInLogs)
			defer erase()
			config.Progress = show
			summary, err = guest.ReplayRecording(cmd.Context(), r, config)
			return err
		})
		if err != nil {
			return err
		}
		warnOfReplay(cmd, args[0], summary)
		return printResult(cmd, *asJSON, summary, "Replayed "+describeSummary(summary))
	}
	return cmd
}

func warnOfReplay(cmd *cobra.Command, path string, summary guest.Summary) {
	for _, gap := range summary.Gaps {
		warn(cmd, path, gap.String())
	}
	if summary.Mixed {
		cmd.PrintErrf("%s is of version 1 and spans a restore. "+
			"It does not say where the save was, so what the restore undid was replayed too.\n", path)
	}
	if summary.Skipped > 0 {
		warn(cmd, path, "the replay skipped "+counted(summary.Skipped, "message")+" whose object was missing or had another owner")
	}
	for _, name := range slices.Sorted(maps.Keys(summary.Renamed)) {
		warn(cmd, path, fmt.Sprintf("a live federate is called %q, so its stand-in joined as %q; --except leaves that out", name, summary.Renamed[name]))
	}
}
