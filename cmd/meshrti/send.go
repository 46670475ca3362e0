package main

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/hla"
	"github.com/meshrti/meshrti/peer/monitor"
	"github.com/meshrti/meshrti/peer/monitor/guest"
)

func init() { root.AddCommand(sendCommand()) }

func sendCommand() *cobra.Command {
	var message guest.Sending
	cmd := &cobra.Command{
		Use:   "send CLASS [JSON]",
		Short: "Send an interaction or an update to a running federation",
		Long: "Send an interaction or, with --object, an update. JSON has the values by name, as `meshrti watch --json` prints them.\n" +
			"It joins for a moment, and uses the federation's own FOM. A new object is deleted when it leaves;\n" +
			"of one that exists, it can update the attributes that have no owner.",
		Example: `  meshrti send Horn '{"Loudness": 3}'` + "\n" +
			`  meshrti send Car '{"Speed": 12.5}' --object car-1 --time 40`,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: cobra.NoFileCompletions,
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
		message.Class = args[0]
		message.Tag = []byte(*tag)
		if len(args) == 2 {
			if err := json.Unmarshal([]byte(args[1]), &message.Values); err != nil {
				return fmt.Errorf(`the values must be a JSON object, such as {"Name": 1}: %w`, err)
			}
		}
		return inFederation(cmd.Context(), *federation, func(_ *monitor.Observer, f *monitor.Federation) error {
			message.Federation = f.Name
			if err := guest.Send(cmd.Context(), message); err != nil {
				return errors.New(monitor.Plain(err.Error())) // The error may quote the federation's FOM.
			}
			result := map[string]string{"federation": f.Name, "done": "send"}
			return printResult(cmd, *asJSON, result, fmt.Sprintf("Sent to %q.\n", f.Name))
		})
	}
	return cmd
}
