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
	setPaused := func(paused bool) order {
		return func(ctx context.Context, o *monitor.Observer, f *monitor.Federation, _ []string) error {
			return o.SetPaused(ctx, f, paused)
		}
	}
	addOrder(&cobra.Command{
		Use: "pause", Short: "Hold logical time until `meshrti resume`", Args: cobra.NoArgs,
		Long: "Hold logical time: no federate is granted an advance until `meshrti resume`. Other services go on.",
	}, "Paused", setPaused(true))
	addOrder(&cobra.Command{Use: "resume", Short: "Let logical time go on after `meshrti pause`", Args: cobra.NoArgs}, "Resumed", setPaused(false))
	var force bool
	evict := &cobra.Command{
		Use: "evict FEDERATE...", Short: "Remove a hung federate", Args: cobra.MinimumNArgs(1),
		Long: "Remove a hung federate, as if it had crashed. Its automatic resign directive is applied, and it gets ConnectionLost.\n\n" +
			"If its host does not answer, the others must be a quorum without it. Where they are not, and you know that the host is dead,\n" +
			"name every federate on it and add --force. A federate that does still run could then carry on as a second side.",
		ValidArgsFunction: completeFrom(func(f *monitor.Federation) (names []string) {
			for _, m := range f.Federates {
				names = append(names, m.Name)
			}
			return names
		}),
	}
	evict.Flags().BoolVar(&force, "force", false, "take your word that their hosts are dead, and need no quorum")
	addOrder(evict, "Evicted", func(ctx context.Context, o *monitor.Observer, f *monitor.Federation, names []string) error {
		if force {
			return o.ForceEvict(ctx, f, names...)
		}
		for _, name := range names {
			if err := o.Evict(ctx, f, name); err != nil {
				return err
			}
		}
		return nil
	})
}

// order changes a federation, and returns once that is in effect.
type order func(ctx context.Context, o *monitor.Observer, f *monitor.Federation, args []string) error

func addOrder(cmd *cobra.Command, done string, give order) {
	federation := federationFlag(cmd, theOnlyFederation)
	timeout := cmd.Flags().Duration("timeout", 30*time.Second, "how long to wait for it to take effect")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, cancel := context.WithTimeout(cmd.Context(), *timeout)
		defer cancel()
		return inFederation(ctx, *federation, func(o *monitor.Observer, f *monitor.Federation) error {
			if err := give(ctx, o, f, args); err != nil {
				return err
			}
			result := map[string]string{"federation": f.Name, "done": cmd.Name()}
			subject := fmt.Sprintf("%q", f.Name)
			if len(args) > 0 {
				names := strings.Join(args, ", ")
				result["federate"], subject = names, fmt.Sprintf("%q from %q", names, f.Name)
			}
			return printResult(cmd, *asJSON, result, done+" "+subject+".\n")
		})
	}
	root.AddCommand(cmd)
}
