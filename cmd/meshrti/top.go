package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer"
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

	var t topRun
	top := &cobra.Command{
		Use: "top", Short: "Show logical time, rates and who is being waited for, live", Args: cobra.NoArgs, RunE: t.run,
		Long: "Show logical time, rates and who is being waited for, live. It joins nothing, so it holds nobody up.\n" +
			"The arrow keys scroll, and q quits. With --json, --count or no terminal, it prints one view after another.",
	}
	t.federation = federationFlag(top, "show only the federation of this `NAME`")
	top.Flags().DurationVar(&t.every, "every", time.Second, "time between views")
	top.Flags().IntVarP(&t.count, "count", "n", 0, "print this many views and stop")
	top.Flags().BoolVar(&t.asJSON, "json", false, "print a line of JSON for each view")
	root.AddCommand(ls, top)
}

type topRun struct {
	federation *string
	every      time.Duration
	count      int
	asJSON     bool
}

func (t *topRun) run(cmd *cobra.Command, _ []string) error {
	if t.every < 50*time.Millisecond || t.count < 0 {
		return errors.New("--every must be at least 50ms, and --count not negative")
	}
	return untilInterrupted(cmd, observing(cmd.Context(), func(o *monitor.Observer) error {
		if t.asJSON || t.count > 0 || !term.IsTerminal(os.Stdout.Fd()) {
			return t.follow(cmd.Context(), o, func(s monitor.Survey) error { return printResult(cmd, t.asJSON, s, describeSurvey(s, true)+"\n") })
		}
		ctx, cancel := context.WithCancel(cmd.Context())
		defer cancel()
		// Few frames, since each is a wake-up on a machine that may be running the federation.
		program := tea.NewProgram(&screen{}, tea.WithFPS(10), tea.WithoutSignalHandler())
		ended := make(chan error, 1)
		go func() {
			ended <- t.follow(ctx, o, func(s monitor.Survey) error { program.Send(s); return nil })
			program.Quit()
		}()
		_, err := program.Run()
		cancel()
		if followErr := <-ended; !errors.Is(followErr, context.Canceled) {
			return followErr
		}
		return err
	}))
}

// follow shows surveys. The first only serves for the rates of the second.
func (t *topRun) follow(ctx context.Context, o *monitor.Observer, show func(monitor.Survey) error) error {
	_, err := o.Survey(ctx)
	for shown, pause := 0, min(t.every, 250*time.Millisecond); err == nil && (t.count == 0 || shown < t.count); shown, pause = shown+1, t.every {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
		var s monitor.Survey
		if s, err = o.Survey(ctx); err == nil {
			s.Federations = slices.DeleteFunc(slices.Clone(s.Federations), func(f *monitor.Federation) bool { return *t.federation != "" && f.Name != *t.federation })
			err = show(s)
		}
	}
	return err
}

// screen is a text that scrolls.
type screen struct {
	lines       []string
	top, height int
}

func (s *screen) Init() tea.Cmd { return nil }

func (s *screen) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch m := message.(type) {
	case monitor.Survey:
		s.lines = strings.Split(describeSurvey(m, true), "\n")
	case tea.WindowSizeMsg:
		s.height = m.Height
	case tea.KeyPressMsg:
		if key := m.String(); key == "q" || key == "esc" || key == "ctrl+c" {
			return s, tea.Quit
		}
		s.top += map[string]int{"up": -1, "down": 1, "pgup": -s.height, "pgdown": s.height}[m.String()]
	}
	s.top = max(min(s.top, len(s.lines)-s.height), 0)
	return s, nil
}

func (s *screen) View() tea.View {
	view := tea.NewView(strings.Join(s.lines[s.top:min(s.top+s.height, len(s.lines))], "\n"))
	view.AltScreen = true
	return view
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

func timeText(t peer.Time) string {
	if !t.IsSet() {
		return "-"
	}
	return t.String()
}

// plainTable lines up rows of text that others may have supplied.
func plainTable(rows [][]string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = monitor.Plain(row[i])
		}
		_, _ = fmt.Fprintln(table, "  "+strings.Join(row, "\t")) // a Builder cannot fail
	}
	_ = table.Flush()
	return text.String()
}
