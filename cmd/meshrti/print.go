package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
)

func timeText(t peer.Time) string {
	if !t.IsSet() {
		return "-"
	}
	return t.String()
}

// counted returns a count with its noun, as in "1 object" and "2 objects".
func counted[N int | int64 | uint64](count N, noun string) string {
	return fmt.Sprint(count, " ", english.PluralWord(int(count), noun, ""))
}

// plainTable lines up rows of text that others may have supplied.
func plainTable(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = monitor.Plain(row[i])
		}
		_, _ = fmt.Fprintln(table, "  "+strings.Join(row, "\t")) // A Builder cannot fail.
	}
	_ = table.Flush()
	return text.String()
}

// printResult prints result as a line of JSON, or else text.
func printResult[T any](cmd *cobra.Command, asJSON bool, result T, text string) error {
	if asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(result)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), text)
	return err
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
