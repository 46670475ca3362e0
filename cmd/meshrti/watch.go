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
		Use: "watch [CLASS...]", Short: "Print what federates send, decoded by their own FOM", ValidArgsFunction: cobra.NoFileCompletions,
		Long: "Print what federates send, decoded by their own FOM: all of it, or that of some classes and their subclasses.\n" +
			"It joins nothing and no sender waits for it, so it may miss messages. It says how many.",
	}
	federation := federationFlag(cmd, "watch only the federation of this `NAME`")
	count := cmd.Flags().UintP("count", "n", 0, "stop after this many messages")
	asJSON := cmd.Flags().Bool("json", false, `print a line of JSON for each message, and {"missed": N} for each gap`)
	cmd.RunE = func(cmd *cobra.Command, classes []string) error {
		enough := errors.New("enough")
		shown := uint(0)
		filter := watchFilter{*federation, classes}
		err := observing(cmd.Context(), func(o *monitor.Observer) error {
			return o.Watch(cmd.Context(), monitor.Watcher{
				Federation: *federation,
				Ready:      func() { cmd.PrintErrln("Watching. Ctrl-C stops.") },
				Found: func(federation string, model *monitor.Model) {
					for _, doubt := range filter.doubts(federation, model) {
						cmd.PrintErrln(doubt)
					}
				},
				Missed: func(n uint64) {
					_ = printResult(cmd, *asJSON, map[string]uint64{"missed": n}, fmt.Sprintf("(missed %d)\n", n)) // the next message fails alike
				},
				Message: func(m monitor.Message) error {
					if !filter.passes(m) {
						return nil
					}
					text := ""
					if !*asJSON {
						text = describeMessage(m, *federation == "")
					}
					if err := printResult(cmd, *asJSON, m, text); err != nil {
						return err
					}
					shown++
					if shown == *count {
						return enough
					}
					return nil
				},
			})
		})
		if errors.Is(err, enough) {
			return nil
		}
		return untilInterrupted(cmd, err)
	}
	return cmd
}

func describeMessage(m monitor.Message, withFederation bool) string {
	words := []string{timeText(m.Time), either(withFederation, m.Federation+"/", "") + m.Federate, m.Kind, m.Class}
	if m.Object != "" {
		words = append(words, m.Object)
	}
	for _, name := range slices.Sorted(maps.Keys(m.Values)) {
		value, _ := m.Values[name].MarshalJSON() // it falls back on hexadecimal
		words = append(words, name+"="+string(value))
	}
	if m.Tag != "" {
		words = append(words, "(tag "+m.Tag+")")
	}
	return monitor.Plain(strings.Join(words, " ")) + "\n"
}
