package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"runtime/pprof"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/cmd/meshrti/internal/bench"
)

func benchFederateCommand(profile *string) *cobra.Command {
	return &cobra.Command{
		Use:   "federate WORKLOAD INDEX FEDERATES COUNT SIZE PER_STEP FOM",
		Short: "Be one federate of a workload, to measure across hosts",
		Long: "Be one federate of a workload, to measure across hosts.\n" +
			"WORKLOAD is latency, throughput, lockstep or events. FOM is a file, or - for the built-in one.\n" +
			"The federate of index 0 prints the result as one line of JSON.",
		Args: cobra.ExactArgs(7),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			given := cmd.Flags().NFlag()
			if *profile != "" {
				given-- // The hidden --cpuprofile is allowed.
			}
			if given > 0 {
				return errors.New("a single federate takes none of the flags of bench")
			}
			run := bench.Run{Workload: args[0], FOM: args[6]}
			for i, number := range []*int{&run.Index, &run.Federates, &run.Count, &run.Size, &run.PerStep} {
				*number, err = strconv.Atoi(args[i+1])
				if err != nil {
					return fmt.Errorf("%q is not a whole number", args[i+1])
				}
			}
			figures, err := profiled(*profile, func() (bench.Figures, error) { return bench.Federate(cmd.Context(), run) })
			if err != nil || run.Index > 0 {
				return err
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(rounded(figures))
		},
	}
}

// rounded rounds the figures to one decimal, in place.
func rounded(figures bench.Figures) bench.Figures {
	for unit, value := range figures {
		figures[unit] = math.Round(value*10) / 10
	}
	return figures
}

// profiled runs work, and writes its CPU profile to path unless that is empty.
func profiled[T any](path string, work func() (T, error)) (result T, err error) {
	if path == "" {
		return work()
	}
	file, err := os.Create(path)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	if err := pprof.StartCPUProfile(file); err != nil {
		return result, err
	}
	defer pprof.StopCPUProfile()
	return work()
}
