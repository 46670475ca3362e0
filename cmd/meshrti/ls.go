package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/monitor"
)

func init() {
	ls := &cobra.Command{Use: "ls", Short: "List the running federations and their federates", Args: cobra.NoArgs}
	lsJSON := ls.Flags().Bool("json", false, "print JSON")
	ls.RunE = func(cmd *cobra.Command, _ []string) error {
		return observing(cmd.Context(), func(o *monitor.Observer) error {
			s, err := o.Survey(cmd.Context())
			if err != nil {
				return err
			}
			return printResult(cmd, *lsJSON, s, describeSurvey(s, listing))
		})
	}
	root.AddCommand(ls)
}

// viewKind says how a survey is shown.
type viewKind uint8

const (
	// listing is printed once by `meshrti ls`, and has the federates' addresses and types.
	listing viewKind = iota
	// liveView is redrawn by `meshrti top`, and has their rates.
	liveView
)

func describeSurvey(s monitor.Survey, kind viewKind) string {
	var text strings.Builder
	for _, warning := range s.Warnings {
		text.WriteString("Warning: " + monitor.Plain(warning) + "\n")
	}
	if len(s.Federations) == 0 {
		fmt.Fprintf(&text, "No federation is running in domain %q on %s. `meshrti doctor` looks for the cause.\n",
			s.Domain, s.Interface)
	}
	for i, f := range s.Federations {
		if i > 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "Federation %q: %d joined, %s", f.Name, len(f.Federates), f.TimeType)
		if f.Paused {
			text.WriteString(", PAUSED")
		}
		text.WriteString("\n")
		text.WriteString(describeHoldups(f.Holdups, kind))
		text.WriteString(describeFederates(f.Federates, kind))
	}
	return text.String()
}

// describeHoldups gives a live view a fixed number of lines, so that the table below stands still.
func describeHoldups(holdups []*monitor.Holdup, kind viewKind) string {
	var lines []string
	for _, h := range holdups {
		lines = append(lines, "  > "+monitor.Plain(h.Text)+"\n")
	}
	if kind == listing {
		return strings.Join(lines, "")
	}

	const liveLines = 4
	if len(lines) == 0 {
		lines = []string{"  > nobody is waited for\n"}
	}
	if len(lines) > liveLines {
		shown := lines[:liveLines-1]
		more := fmt.Sprintf("  > and %d more, which `meshrti ls` lists\n", len(lines)-len(shown))
		return strings.Join(shown, "") + more
	}
	return strings.Join(lines, "") + strings.Repeat("\n", liveLines-len(lines))
}

func describeFederates(federates []*monitor.Federate, kind viewKind) string {
	header := []string{"FEDERATE", "ROLE", "TIME", "REQUESTED", "LOOKAHEAD", "GALT"}
	if kind == liveView {
		header = append(header, "SENT/S", "RECEIVED/S", "KB/S", "LOSS", "REPAIRS")
	} else {
		header = append(header, "ADDRESS", "TYPE")
	}
	rows := [][]string{header}
	for _, f := range federates {
		row := []string{f.Name, describeRoles(f), timeText(f.Time), timeText(f.Requested), timeText(f.Lookahead), timeText(f.GALT)}
		if kind == liveView {
			row = append(row,
				fmt.Sprintf("%.0f", f.Rates.Sent),
				fmt.Sprintf("%.0f", f.Rates.Received),
				fmt.Sprintf("%.1f", f.Rates.Bytes/1000),
				fmt.Sprintf("%.1f%%", 100*f.Rates.Loss),
				fmt.Sprint(f.Counters.Repairs))
		} else {
			row = append(row, f.Addr.String(), f.Type)
		}
		rows = append(rows, row)
	}
	return plainTable(rows)
}

func describeRoles(f *monitor.Federate) string {
	var roles []string
	add := func(has bool, role string) {
		if has {
			roles = append(roles, role)
		}
	}
	add(f.Silent, "SILENT")
	add(f.Steward, "steward")
	add(f.Proxy, "proxy")
	add(f.Regulating, "reg")
	add(f.Constrained, "con")
	return strings.Join(roles, ",")
}
