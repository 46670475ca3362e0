package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/testnet/launch"
)

func (r *testnetRun) runRepeatedly(cmd *cobra.Command, plan launch.Plan) error {
	summary, err := launch.Repeat(cmd.Context(), plan, r.repeat, r.parallel)
	for _, run := range summary.Runs {
		warnOfLateFaults(cmd, fmt.Sprintf("run %d: ", run.Run), run.Result)
	}
	if r.json {
		return errors.Join(err, printIndented(cmd, summary))
	}
	if len(summary.Runs) == 0 {
		return err
	}
	_, printErr := fmt.Fprint(cmd.OutOrStdout(), describeRuns(summary))
	return errors.Join(err, printErr)
}

func describeRuns(summary launch.Summary) string {
	var text strings.Builder
	for _, run := range summary.Runs {
		if !run.OK {
			fmt.Fprintf(&text, "Run %d: %s\n", run.Run, run.Error)
		}
	}
	fmt.Fprintf(&text, "%s passed and %d failed.\n", counted(summary.Passed, "run"), summary.Failed)
	if summary.Passed == 0 {
		return text.String()
	}

	rows := [][]string{{"", "COUNT", "MEAN", "DEVIATION", "MIN", "MAX"}, statisticsRow("(seconds)", summary.Seconds)}
	for _, name := range summary.Names() {
		rows = append(rows, statisticsRow(name, summary.Figures[name]))
	}
	return text.String() + plainTable(rows)
}

func statisticsRow(name string, s launch.Statistics) []string {
	row := []string{name, strconv.Itoa(s.Count)}
	for _, number := range []float64{s.Mean, s.Deviation, s.Min, s.Max} {
		row = append(row, fmt.Sprintf("%.6g", number))
	}
	return row
}
