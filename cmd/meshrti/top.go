package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/monitor"
)

func init() {
	var t topRun
	top := &cobra.Command{
		Use:   "top",
		Short: "Show logical time, rates and who is being waited for, live",
		Args:  cobra.NoArgs,
		RunE:  t.run,
		Long: "Show logical time, rates and who is being waited for, live. It joins nothing, so it holds nobody up.\n" +
			"The arrow keys scroll, and q quits. With --json, --count or no terminal, it prints one view after another.",
	}
	t.federation = federationFlag(top, "show only the federation of this `NAME`")
	top.Flags().DurationVar(&t.every, "every", time.Second, "time between views")
	top.Flags().IntVarP(&t.count, "count", "n", 0, "print this many views and stop")
	top.Flags().BoolVar(&t.asJSON, "json", false, "print a line of JSON for each view")
	root.AddCommand(top)
}

// topRun holds the flags of `meshrti top`.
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
	err := observing(cmd.Context(), func(o *monitor.Observer) error {
		if t.asJSON || t.count > 0 || !term.IsTerminal(os.Stdout.Fd()) {
			return t.printViews(cmd, o)
		}
		return t.runFullScreen(cmd.Context(), o)
	})
	return untilInterrupted(cmd, err)
}

func (t *topRun) printViews(cmd *cobra.Command, o *monitor.Observer) error {
	return t.follow(cmd.Context(), o, func(s monitor.Survey) error {
		return printResult(cmd, t.asJSON, s, describeSurvey(s, liveView)+"\n")
	})
}

func (t *topRun) runFullScreen(ctx context.Context, o *monitor.Observer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The frame rate is low, since each frame is a wake-up on a machine that may be running the federation.
	program := tea.NewProgram(&screen{}, tea.WithFPS(10), tea.WithoutSignalHandler())
	ended := make(chan error, 1)
	go func() {
		ended <- t.follow(ctx, o, func(s monitor.Survey) error {
			program.Send(s)
			return nil
		})
		program.Quit()
	}()

	_, err := program.Run()
	cancel()
	followErr := <-ended
	if !errors.Is(followErr, context.Canceled) {
		return followErr
	}
	return err
}

// follow takes surveys and shows them. The first is not shown, and only serves for the rates of the second.
func (t *topRun) follow(ctx context.Context, o *monitor.Observer, show func(monitor.Survey) error) error {
	if _, err := o.Survey(ctx); err != nil {
		return err
	}
	pause := min(t.every, 250*time.Millisecond)
	for shown := 0; t.count == 0 || shown < t.count; shown++ {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
		s, err := o.Survey(ctx)
		if err != nil {
			return err
		}
		s.Federations = slices.DeleteFunc(slices.Clone(s.Federations), t.hides)
		if err := show(s); err != nil {
			return err
		}
		pause = t.every
	}
	return nil
}

func (t *topRun) hides(f *monitor.Federation) bool {
	return *t.federation != "" && f.Name != *t.federation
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
		s.lines = strings.Split(describeSurvey(m, liveView), "\n")
	case tea.WindowSizeMsg:
		s.height = m.Height
	case tea.KeyPressMsg:
		switch m.String() {
		case "q", "esc", "ctrl+c":
			return s, tea.Quit
		case "up":
			s.top--
		case "down":
			s.top++
		case "pgup":
			s.top -= s.height
		case "pgdown":
			s.top += s.height
		}
	}
	s.top = max(min(s.top, len(s.lines)-s.height), 0)
	return s, nil
}

func (s *screen) View() tea.View {
	bottom := min(s.top+s.height, len(s.lines))
	view := tea.NewView(strings.Join(s.lines[s.top:bottom], "\n"))
	view.AltScreen = true
	return view
}
