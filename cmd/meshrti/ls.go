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
			return printResult(cmd, *lsJSON, s, describeSurvey(s, false))
		})
	}
	root.AddCommand(ls)
}

func describeSurvey(s monitor.Survey, withRates bool) string {
	var text strings.Builder
	for _, warning := range s.Warnings {
		text.WriteString("Warning: " + monitor.Plain(warning) + "\n")
	}
	if len(s.Federations) == 0 {
		fmt.Fprintf(&text, "No federation is running in domain %q on %s. `meshrti doctor` looks for the cause.\n", s.Domain, s.Interface)
	}
	for i, f := range s.Federations {
		if i > 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "Federation %q: %d joined, %s", f.Name, len(f.Federates), f.TimeType)
		if f.Paused {
			text.WriteString(", PAUSED")
		}
		text.WriteString("\n" + describeHoldups(f.Holdups, withRates) + describeFederates(f.Federates, withRates))
	}
	return text.String()
}

// describeHoldups gives a live view a fixed number of lines, so that the table below stands still.
func describeHoldups(holdups []*monitor.Holdup, live bool) string {
	const liveLines = 4
	var lines []string
	for _, h := range holdups {
		lines = append(lines, "  > "+monitor.Plain(h.Text)+"\n")
	}
	if live && len(lines) > liveLines {
		lines = append(lines[:liveLines-1], fmt.Sprintf("  > and %d more, which `meshrti ls` lists\n", len(lines)-liveLines+1))
	} else if live && len(lines) == 0 {
		lines = []string{"  > nobody is waited for\n"}
	}
	for live && len(lines) < liveLines {
		lines = append(lines, "\n")
	}
	return strings.Join(lines, "")
}

func describeFederates(federates []*monitor.Federate, withRates bool) string {
	rows := [][]string{{"FEDERATE", "ROLE", "TIME", "REQUESTED", "LOOKAHEAD", "GALT"}}
	if withRates {
		rows[0] = append(rows[0], "SENT/S", "RECEIVED/S", "KB/S", "LOSS", "REPAIRS")
	} else {
		rows[0] = append(rows[0], "ADDRESS", "TYPE")
	}
	for _, m := range federates {
		var roles []string
		for i, has := range []bool{m.Silent, m.Steward, m.Proxy, m.Regulating, m.Constrained} {
			if has {
				roles = append(roles, []string{"SILENT", "steward", "proxy", "reg", "con"}[i])
			}
		}
		row := []string{m.Name, strings.Join(roles, ","), timeText(m.Time), timeText(m.Requested), timeText(m.Lookahead), timeText(m.GALT)}
		if r := m.Rates; withRates {
			row = append(row, strings.Fields(fmt.Sprintf("%.0f %.0f %.1f %.1f%% %d", r.Sent, r.Received, r.Bytes/1000, 100*r.Loss, m.Counters.Repairs))...)
		} else {
			row = append(row, m.Addr.String(), m.Type)
		}
		rows = append(rows, row)
	}
	return plainTable(rows)
}
