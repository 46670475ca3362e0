package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/guest"
)

func init() { root.AddCommand(watchCommand(), sendCommand()) }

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
		enough, shown := errors.New("enough"), uint(0)
		err := observing(cmd.Context(), func(o *monitor.Observer) error {
			return o.Watch(cmd.Context(), monitor.Watcher{
				Federation: *federation,
				Ready:      func() { cmd.PrintErrln("Watching. Ctrl-C stops.") },
				Missed: func(n uint64) {
					_ = printResult(cmd, *asJSON, map[string]uint64{"missed": n}, fmt.Sprintf("(missed %d)\n", n)) // the next message fails alike
				},
				Message: func(m monitor.Message) error {
					within := func(class string) bool {
						return strings.Contains(".HLAobjectRoot.HLAinteractionRoot."+m.Class+".", "."+class+".")
					}
					if len(classes) > 0 && !slices.ContainsFunc(classes, within) {
						return nil
					}
					text := ""
					if !*asJSON {
						text = describeMessage(m, *federation == "")
					}
					if err := printResult(cmd, *asJSON, m, text); err != nil {
						return err
					}
					if shown++; shown == *count {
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

func sendCommand() *cobra.Command {
	var message guest.Sending
	cmd := &cobra.Command{
		Use: "send CLASS [JSON]", Short: "Send an interaction or an update to a running federation",
		Long: "Send an interaction or, with --object, an update. JSON has the values by name, as `meshrti watch --json` prints them.\n" +
			"It joins for a moment, and uses the federation's own FOM. A new object is deleted when it leaves;\n" +
			"of one that exists, it can update the attributes that have no owner.",
		Example: `  meshrti send Horn '{"Loudness": 3}'` + "\n" + `  meshrti send Car '{"Speed": 12.5}' --object car-1 --time 40`,
		Args:    cobra.RangeArgs(1, 2), ValidArgsFunction: cobra.NoFileCompletions,
	}
	federation := federationFlag(cmd, theOnlyFederation)
	cmd.Flags().StringVar(&message.Object, "object", "", "update the object of this `NAME`")
	cmd.Flags().Func("time", "give it this logical `TIME`", func(text string) (err error) {
		message.Time, err = hla.ParseTime(text)
		return err
	})
	cmd.Flags().DurationVar(&message.Stay, "stay", 0, "stay joined this long afterwards, which keeps a new object")
	tag := cmd.Flags().String("tag", "", "the user-supplied tag")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if message.Class, message.Tag = args[0], []byte(*tag); len(args) == 2 {
			if err := json.Unmarshal([]byte(args[1]), &message.Values); err != nil {
				return fmt.Errorf(`the values must be a JSON object, such as {"Name": 1}: %w`, err)
			}
		}
		return inFederation(cmd.Context(), *federation, func(_ *monitor.Observer, f *monitor.Federation) error {
			message.Federation = f.Name
			if err := guest.Send(cmd.Context(), message); err != nil {
				return errors.New(monitor.Plain(err.Error())) // it may quote the federation's FOM
			}
			return printResult(cmd, *asJSON, map[string]string{"federation": f.Name, "done": "send"}, fmt.Sprintf("Sent to %q.\n", f.Name))
		})
	}
	return cmd
}
