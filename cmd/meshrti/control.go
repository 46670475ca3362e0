package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/monitor"
)

func init() {
	root.AddCommand(pauseCommand(), resumeCommand(), evictCommand())
}

func pauseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pause",
		Short: "Hold logical time until `meshrti resume`",
		Long:  "Hold logical time: no federate is granted an advance until `meshrti resume`. Other services go on.",
		Args:  cobra.NoArgs,
	}
	setAction(cmd, "Paused", func(ctx context.Context, o *monitor.Observer, f *monitor.Federation, _ []string) error {
		return o.SetPaused(ctx, f, true)
	})
	return cmd
}

func resumeCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "resume", Short: "Let logical time go on after `meshrti pause`", Args: cobra.NoArgs}
	setAction(cmd, "Resumed", func(ctx context.Context, o *monitor.Observer, f *monitor.Federation, _ []string) error {
		return o.SetPaused(ctx, f, false)
	})
	return cmd
}

func evictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evict FEDERATE...",
		Short: "Remove a hung federate",
		Long: "Remove a hung federate, as if it had crashed. " +
			"Its automatic resign directive is applied, and it gets ConnectionLost.\n\n" +
			"If its host does not answer, the others must be a quorum without it. " +
			"Where they are not, and you know that the host is dead,\n" +
			"name every federate on it and add --force. A federate that does still run could then carry on as a second side.",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeFrom(federateNames),
	}
	force := cmd.Flags().Bool("force", false, "take your word that their hosts are dead, and need no quorum")
	setAction(cmd, "Evicted", func(ctx context.Context, o *monitor.Observer, f *monitor.Federation, names []string) error {
		if *force {
			return o.ForceEvict(ctx, f, names...)
		}
		for _, name := range names {
			if err := o.Evict(ctx, f, name); err != nil {
				return err
			}
		}
		return nil
	})
	return cmd
}

func federateNames(f *monitor.Federation) (names []string) {
	for _, federate := range f.Federates {
		names = append(names, federate.Name)
	}
	return names
}

// action changes a federation, and returns once the change is in effect.
type action func(ctx context.Context, o *monitor.Observer, f *monitor.Federation, args []string) error

// setAction makes cmd act on the federation that its flags name, and then report it with the word done.
func setAction(cmd *cobra.Command, done string, act action) {
	federation := federationFlag(cmd, theOnlyFederation)
	timeout := cmd.Flags().Duration("timeout", 30*time.Second, "how long to wait for it to take effect")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, cancel := context.WithTimeout(cmd.Context(), *timeout)
		defer cancel()
		return inFederation(ctx, *federation, func(o *monitor.Observer, f *monitor.Federation) error {
			if err := act(ctx, o, f, args); err != nil {
				return err
			}
			result := map[string]string{"federation": f.Name, "done": cmd.Name()}
			subject := fmt.Sprintf("%q", f.Name)
			if len(args) > 0 {
				names := strings.Join(args, ", ")
				result["federate"] = names
				subject = fmt.Sprintf("%q from %q", names, f.Name)
			}
			return printResult(cmd, *asJSON, result, done+" "+subject+".\n")
		})
	}
}
