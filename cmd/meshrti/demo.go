package main

import (
	"cmp"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/cmd/meshrti/internal/demo"
	"github.com/meshrti/meshrti/testnet/launch"
)

// maxDemoPeers keeps a slip of the keyboard from filling the machine with processes.
const maxDemoPeers = 128

// demoRun holds the flags of `meshrti demo`. Its processes are given the exported ones.
type demoRun struct {
	demo.World
	Pace time.Duration

	asJSON, web bool
	record      string
}

func init() {
	var run demoRun
	world := &run.World
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Run a federation of processes on this machine, and check what they receive",
		Long: "Run a federation of processes on this machine, and check what they receive.\n" +
			"Each moves entities through a plane in lockstep, and subscribes to an area of its own.\n" +
			"The command fails if the deliveries differ from a brute-force calculation.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return run.start(cmd) },
	}
	cmd.Flags().IntVar(&world.Peers, "peers", 4, "number of processes")
	cmd.Flags().IntVar(&world.Steps, "steps", 200, "number of time steps")
	cmd.Flags().Uint64Var(&world.Seed, "seed", 1, "fixes the areas and the movements")
	cmd.Flags().BoolVar(&run.asJSON, "json", false, "print the result as JSON")
	cmd.Flags().DurationVar(&run.Pace, "pace", 0, "sleep this long after each step")
	cmd.Flags().BoolVar(&run.web, "web", false, "show it in a browser; the defaults become --steps 6000 --pace 50ms")
	cmd.Flags().StringVar(&run.record, "record", "", "record it to `FILE`, for meshrti replay")
	cmd.AddCommand(copyCommand("part", playDemo))
	root.AddCommand(cmd)
}

// playDemo is one process of the demo. The first reports its progress five times.
func playDemo(cmd *cobra.Command, run demoRun, index int) (demo.Report, error) {
	reportEvery := max(run.Steps/5, 1)
	return run.Federate(cmd.Context(), index, func(step int) {
		if index == 0 && step%reportEvery == 0 {
			cmd.PrintErrf("step %d of %d\n", step, run.Steps)
		}
		time.Sleep(run.Pace)
	})
}

const demoSummary = `sent       %s
delivered  %d
filtered   %d, by region at the sender
repairs    %s
digest     %s
`

func (run demoRun) start(cmd *cobra.Command) error {
	if run.web && !cmd.Flags().Changed("steps") {
		run.Steps = 6000
	}
	if run.web && !cmd.Flags().Changed("pace") {
		run.Pace = 50 * time.Millisecond
	}
	world := run.World
	if world.Peers < 1 || world.Peers > maxDemoPeers || world.Steps < 1 {
		return fmt.Errorf("--peers must be from 1 to %d, and --steps at least 1", maxDemoPeers)
	}

	cmd.PrintErrf("Starting %s with %d entities each, and no server.\n", counted(world.Peers, "peer"), demo.Entities)
	stopTools, err := run.startTools(cmd)
	if err != nil {
		return err
	}
	reports, err := runCopies[demo.Report](cmd, launch.Plan{}, world.Peers, run, "demo", "part")
	toolErr := stopTools()
	if err := cmp.Or(err, toolErr); err != nil {
		return err
	}

	total, mismatch := world.Total(reports)
	text := fmt.Sprintf(demoSummary,
		counted(total.Sent, "update"), total.Delivered, total.Filtered, counted(total.Repairs, "datagram"), total.Digest)
	if mismatch == nil {
		text += "Every delivery and grant matches a brute-force calculation.\n"
	}
	err = printResult(cmd, run.asJSON, total, text)
	return cmp.Or(mismatch, err)
}
