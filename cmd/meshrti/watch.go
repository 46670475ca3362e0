package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/monitor"
)

func init() { root.AddCommand(watchCommand()) }

func watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "watch [CLASS...]",
		Short:             "Print what federates send, decoded by their own FOM",
		ValidArgsFunction: cobra.NoFileCompletions,
		Long: "Print what federates send, decoded by their own FOM: all of it, or that of some classes and their subclasses.\n" +
			"It joins nothing and no sender waits for it, so it may miss messages. It says how many.",
	}
	federation := federationFlag(cmd, "watch only the federation of this `NAME`")
	count := cmd.Flags().UintP("count", "n", 0, "stop after this many messages")
	asJSON := cmd.Flags().Bool("json", false, `print a line of JSON for each message, and {"missed": N} for each gap`)
	cmd.RunE = func(cmd *cobra.Command, classes []string) error {
		w := &watchRun{cmd: cmd, filter: watchFilter{federation: *federation, classes: classes}, asJSON: *asJSON, count: *count}
		return w.run()
	}
	return cmd
}

// errCountReached ends a watch that has shown as many messages as --count asks for.
var errCountReached = errors.New("the count is reached")

// watchRun is one run of `meshrti watch`.
type watchRun struct {
	cmd          *cobra.Command
	filter       watchFilter
	asJSON       bool
	count, shown uint
}

func (w *watchRun) run() error {
	watcher := monitor.Watcher{
		Federation: w.filter.federation,
		Ready:      func() { w.cmd.PrintErrln("Watching. Ctrl-C stops.") },
		Found:      w.printWarnings,
		Missed:     w.printGap,
		Message:    w.printMessage,
	}
	ctx := w.cmd.Context()
	err := observing(ctx, func(o *monitor.Observer) error { return o.Watch(ctx, watcher) })
	if errors.Is(err, errCountReached) {
		return nil
	}
	return untilInterrupted(w.cmd, err)
}

func (w *watchRun) printWarnings(federation string, model *monitor.Model) {
	for _, warning := range w.filter.warnings(federation, model) {
		w.cmd.PrintErrln(warning)
	}
}

func (w *watchRun) printGap(missed uint64) {
	// If the output is broken, the next message reports that.
	_ = printResult(w.cmd, w.asJSON, map[string]uint64{"missed": missed}, fmt.Sprintf("(missed %d)\n", missed))
}

func (w *watchRun) printMessage(m monitor.Message) error {
	if !w.filter.passes(m) {
		return nil
	}
	text := ""
	if !w.asJSON {
		text = w.describe(m)
	}
	if err := printResult(w.cmd, w.asJSON, m, text); err != nil {
		return err
	}
	w.shown++
	if w.shown == w.count {
		return errCountReached
	}
	return nil
}

func (w *watchRun) describe(m monitor.Message) string {
	sender := m.Federate
	if w.filter.federation == "" {
		sender = m.Federation + "/" + m.Federate
	}
	words := []string{timeText(m.Time), sender, m.Kind, m.Class}
	if m.Object != "" {
		words = append(words, m.Object)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Values)) {
		value, _ := m.Values[name].MarshalJSON() // It cannot fail, since it falls back on hexadecimal.
		words = append(words, name+"="+string(value))
	}
	if m.Tag != "" {
		words = append(words, "(tag "+m.Tag+")")
	}
	return monitor.Plain(strings.Join(words, " ")) + "\n"
}
