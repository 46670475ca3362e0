package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/cmd/meshrti/internal/export"
	"github.com/meshrti/meshrti/peer/monitor/recording"
)

func recordingExportCommand() *cobra.Command {
	var options export.Options
	cmd := &cobra.Command{
		Use:   "export FILE -o PATH",
		Short: "Write a recording as a table for each class",
		Args:  cobra.ExactArgs(1),
		Long: "Write a recording as a table for each class, with a row for each update or interaction and a column for each part of a value.\n" +
			"The table " + export.EventsTable + " has all other events. Nothing is overwritten.",
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Format, "format", "parquet", "write this `FORMAT`: "+strings.Join(export.Formats, ", "))
	flags.StringVarP(&options.Output, "output", "o", "", "write to this `PATH`: a new file for sqlite, and else a new or empty folder")
	flags.StringArrayVar(&options.Classes, "class", nil, "export only the class of this `NAME` and its subclasses; can be repeated")
	flags.StringArrayVar(&options.Federates, "federate", nil, "export only what the federate of this `NAME` did; can be repeated")
	part := spanFlags(cmd)
	asJSON := flags.Bool("json", false, "print the summary as JSON")
	_ = cmd.MarkFlagRequired("output") // The flag exists.

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		began := time.Now()
		var result export.Result
		err := withRecording(args[0], func(r *recording.Recording) (err error) {
			options.From, options.To, err = part.parse(r)
			if err != nil {
				return err
			}
			const alsoInLogs = true
			show, erase := showProgress(cmd, alsoInLogs)
			defer erase()
			options.Progress = show
			result, err = export.Export(cmd.Context(), r, options)
			return err
		})
		if err != nil {
			return err
		}
		for _, warning := range result.Warnings {
			warn(cmd, args[0], warning)
		}
		return printResult(cmd, *asJSON, result, describeExport(result, options.Output, time.Since(began)))
	}
	return cmd
}

func describeExport(result export.Result, output string, took time.Duration) string {
	rows := [][]string{{"TABLE", "ROWS"}}
	for _, t := range result.Tables {
		rows = append(rows, []string{t.Name, strconv.FormatUint(t.Rows, 10)})
	}
	return plainTable(rows) + fmt.Sprintf("Wrote %s to %s in %.1f s.\n", counted(result.Rows, "row"), output, took.Seconds())
}
