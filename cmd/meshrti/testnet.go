package main

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/testnet/launch"
)

// testnetRun holds the flags of `meshrti testnet run`.
type testnetRun struct {
	count                  int
	planFile, domain, logs string
	hosts, keepGoing, json bool
	// options are applied over the plan file.
	options []planOption
}

// planOption is a name and a value for launch.Plan.Set.
type planOption struct{ name, value string }

func init() {
	var r testnetRun
	run := &cobra.Command{
		Use:   "run [flags] (-- COMMAND... | --plan FILE)",
		Short: "Run several processes in a private domain, under faults if asked",
		Long: "Run several processes in a private domain, under faults if asked.\n" +
			"Each gets MESHRTI_DOMAIN, MESHRTI_INDEX and MESHRTI_COUNT. If one fails, the rest are stopped.\n" +
			"WHO is a list of indexes or names. Flags override a plan's values and add to its faults.",
		Example: "  meshrti testnet run -n 4 -- ./federate\n" +
			"  meshrti testnet run -n 5 --loss 5% --kill 0@3s --partition 3,4@5s+20s --timeout 1m -- ./federate",
		DisableFlagsInUseLine: true,
		RunE:                  r.run,
	}
	flags := run.Flags()
	flags.SetInterspersed(false)
	flags.IntVarP(&r.count, "count", "n", 2, "number of processes")
	flags.StringVar(&r.planFile, "plan", "", "TOML `FILE` of commands, counts and options")
	flags.StringVar(&r.domain, "domain", "", "`NAME` of the domain, in place of a random one")
	flags.StringVar(&r.logs, "logs", "", "`FOLDER` that gets a log file for each process")
	flags.BoolVar(&r.hosts, "hosts", false, "give each process its own network namespace (Linux)")
	flags.BoolVar(&r.keepGoing, "keep-going", false, "let the others run on after a process fails")
	flags.BoolVar(&r.json, "json", false, "print the result as JSON, and the processes' output on standard error")
	for name, usage := range map[string]string{
		"timeout":   "stop after this `TIME`, such as 90s, and say who was still running",
		"loss":      "drop this `SHARE` of packets, such as 5% (implies --hosts)",
		"rate":      "limit each link to this `RATE`, such as 100mbit (implies --hosts)",
		"kill":      "kill processes: `WHO@TIME` (repeatable)",
		"pause":     "pause processes: `WHO@TIME[+LENGTH]` (repeatable)",
		"partition": "cut processes off from the rest: `WHO@TIME[+LENGTH]` (repeatable; implies --hosts)",
	} {
		flags.Func(name, usage, func(value string) error {
			r.options = append(r.options, planOption{name: name, value: value})
			return nil
		})
	}
	testnet := &cobra.Command{
		Use:   "testnet",
		Short: "Try federates together on this machine",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	testnet.AddCommand(run)
	root.AddCommand(testnet)
}

// plan combines the plan file or the command with the flags.
func (r *testnetRun) plan(cmd *cobra.Command, args []string) (plan launch.Plan, err error) {
	given := cmd.Flags().Changed
	switch {
	case r.planFile != "" && (len(args) > 0 || given("count")):
		err = errors.New("a plan has its own commands and counts; give --plan, or -n and a command")
	case r.planFile != "":
		plan, err = launch.ReadPlan(r.planFile)
	case len(args) == 0:
		err = errors.New("nothing to run; give a command after --, or --plan FILE")
	case r.count < 1:
		err = errors.New("-n must be at least 1")
	default:
		plan.Commands = []launch.Command{{Args: args, Count: r.count}}
	}
	for _, option := range r.options {
		optionErr := plan.Set(option.name, option.value)
		err = errors.Join(err, optionErr)
	}
	plan.Domain = cmp.Or(r.domain, plan.Domain)
	plan.LogDir = cmp.Or(r.logs, plan.LogDir)
	if given("hosts") {
		plan.Hosts = r.hosts
	}
	if given("keep-going") {
		plan.KeepGoing = r.keepGoing
	}
	return plan, err
}

func (r *testnetRun) run(cmd *cobra.Command, args []string) error {
	plan, err := r.plan(cmd, args)
	if err != nil {
		return err
	}
	plan.Stdout = cmd.OutOrStdout()
	plan.Stderr = cmd.ErrOrStderr()
	if r.json {
		plan.Stdout = plan.Stderr
	}
	result, err := launch.Run(cmd.Context(), plan)
	for _, f := range result.Faults {
		if !f.Applied {
			cmd.PrintErrf("testnet: %s came too late and was not applied\n", f.Fault)
		}
	}
	if r.json {
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		err = errors.Join(err, encoder.Encode(result))
	}
	return err
}
