package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/testnet/launch"
)

// runCopies runs count processes of this program under plan, and returns their reports. Each runs the
// copyCommand that args names. What they print on standard error is passed on.
func runCopies[Report, Job any](cmd *cobra.Command, plan launch.Plan, count int, job Job, args ...string) ([]Report, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	commandLine := slices.Concat([]string{self}, args, []string{string(encoded)})
	plan.Commands = []launch.Command{{Args: commandLine, Count: count}}
	plan.Domain = os.Getenv("MESHRTI_DOMAIN")
	plan.Capture = true
	plan.Stderr = cmd.ErrOrStderr()
	result, err := launch.Run(cmd.Context(), plan)
	if err != nil {
		return nil, err
	}
	reports := make([]Report, count)
	for i, process := range result.Processes {
		if err := json.Unmarshal(process.Stdout, &reports[i]); err != nil {
			return nil, fmt.Errorf("the report of process %d: %w", i, err)
		}
	}
	return reports, nil
}

// copyCommand is the hidden command of a process that runCopies starts, with its Job as JSON.
func copyCommand[Job, Report any](name string, run func(cmd *cobra.Command, job Job, index int) (Report, error)) *cobra.Command {
	return &cobra.Command{
		Use:    name + " JOB",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			index, err := strconv.Atoi(os.Getenv("MESHRTI_INDEX"))
			if err != nil {
				return fmt.Errorf("MESHRTI_INDEX: %w", err)
			}
			var job Job
			if err := json.Unmarshal([]byte(args[0]), &job); err != nil {
				return err
			}
			report, err := run(cmd, job, index)
			if err != nil {
				return err
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(report)
		},
	}
}
