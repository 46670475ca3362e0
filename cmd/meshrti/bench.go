package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/cmd/meshrti/internal/bench"
	"github.com/meshrti/meshrti/testnet/launch"
)

// benchmark is a row of the table.
type benchmark struct {
	name, about string
	workload    workload
}

// workload is something that `meshrti bench` can run once and measure.
type workload interface {
	measure(r *benchRun, cmd *cobra.Command) (bench.Figures, error)
}

var benchmarks = []benchmark{
	{"latency", "round trips of 64 B", exchange{kind: "latency", federates: 2, count: 10_000, size: 64, perStep: 1}},
	{"stream-1", "64 B to 1 receiver", exchange{kind: "throughput", federates: 2, count: 500_000, size: 64, perStep: 1}},
	{"stream-7", "64 B to 7 receivers", exchange{kind: "throughput", federates: 8, count: 200_000, size: 64, perStep: 1}},
	{"stream-1k", "1 KiB to 1 receiver", exchange{kind: "throughput", federates: 2, count: 200_000, size: 1024, perStep: 1}},
	{"step-2", "2 federates, 64 B each a step", exchange{kind: "lockstep", federates: 2, count: 10_000, size: 64, perStep: 1}},
	{"step-8", "8 federates, 64 B each a step", exchange{kind: "lockstep", federates: 8, count: 2000, size: 64, perStep: 1}},
	{"step-32", "32 federates, 64 B each a step", exchange{kind: "lockstep", federates: 32, count: 200, size: 64, perStep: 1}},
	{"frame", "2 federates, 1,000 x 256 B each", exchange{kind: "lockstep", federates: 2, count: 200, size: 256, perStep: 1000}},
	{"bulk-2", "2 federates, 2 MiB each a step", exchange{kind: "lockstep", federates: 2, count: 200, size: 2 << 20, perStep: 1}},
	{"bulk-4", "4 federates, 2 MiB each a step", exchange{kind: "lockstep", federates: 4, count: 50, size: 2 << 20, perStep: 1}},
	{"events", "4 federates, next message request", exchange{kind: "events", federates: 4, count: 2000, size: 64, perStep: 1}},
	{"ddm", "8 federates, moving regions", movingObjects{regions: true}},
	{"ddm-off", "the same updates without regions", movingObjects{regions: false}},
	{"priority", "8 B with priority beside 2 MiB", alarms{priority: true}},
	{"no-priority", "the same without", alarms{priority: false}},
}

// benchRun holds the flags of `meshrti bench`.
type benchRun struct {
	plan          launch.Plan
	scale         float64
	runs, objects int
	json          bool
	profile       string
}

const (
	maxBenchScale   = 1000
	maxBenchObjects = 10_000_000
)

func init() {
	var r benchRun
	cmd := &cobra.Command{
		Use:   "bench [WORKLOAD...]",
		Short: "Measure federations of processes on this machine",
		Long: "Measure federations of processes on this machine. Every federate checks what it received.\n\n" +
			"Workloads (all by default):",
		Args: cobra.OnlyValidArgs,
		RunE: r.run,
	}
	for _, b := range benchmarks {
		cmd.ValidArgs = append(cmd.ValidArgs, b.name)
		cmd.Long += fmt.Sprintf("\n  %-11s %s", b.name, b.about)
	}

	flags := cmd.PersistentFlags()
	flags.Float64Var(&r.scale, "scale", 1, "multiply the number of updates or steps by this")
	flags.IntVar(&r.runs, "runs", 1, "report the medians of this many runs")
	flags.IntVar(&r.objects, "objects", 100_000, "objects in the ddm workloads, with a subscription region for each 100")
	flags.BoolVar(&r.json, "json", false, "print a line of JSON for each workload")
	flags.BoolVar(&r.plan.Hosts, "hosts", false, "give each process its own network namespace (Linux)")
	flags.Func("rate", "limit each link to this `RATE`, such as 1gbit (implies --hosts)",
		func(value string) error { return r.plan.Set("rate", value) })
	flags.Func("loss", "drop this `SHARE` of packets, such as 1% (implies --hosts)",
		func(value string) error { return r.plan.Set("loss", value) })
	flags.StringVar(&r.profile, "cpuprofile", "", "write a federate's CPU profile to `FILE`")
	flags.Lookup("cpuprofile").Hidden = true

	cmd.AddCommand(
		benchFederateCommand(&r.profile),
		r.sweepCommand(),
		copyCommand("part", r.playExchange),
		copyCommand("ddm-part", r.playMovingObjects),
		copyCommand("priority-part", r.playAlarms))
	root.AddCommand(cmd)
}

func (r *benchRun) check() error {
	scaleFits := r.scale > 0 && r.scale <= maxBenchScale // It is false for NaN.
	switch {
	case !scaleFits:
		return fmt.Errorf("--scale must be above 0 and at most %d", maxBenchScale)
	case r.runs < 1:
		return errors.New("--runs must be at least 1")
	case r.objects < bench.MinObjects || r.objects > maxBenchObjects:
		return fmt.Errorf("--objects must be from %d to %d", bench.MinObjects, maxBenchObjects)
	}
	return nil
}

func (r *benchRun) run(cmd *cobra.Command, chosen []string) error {
	if err := r.check(); err != nil {
		return err
	}
	for _, b := range benchmarks {
		if len(chosen) > 0 && !slices.Contains(chosen, b.name) {
			continue
		}
		figures, err := r.medians(cmd, b)
		if err != nil {
			return fmt.Errorf("%s: %w", b.name, err)
		}
		if err := r.print(cmd, b, rounded(figures)); err != nil {
			return err
		}
	}
	return nil
}

func (r *benchRun) medians(cmd *cobra.Command, b benchmark) (bench.Figures, error) {
	values := map[string][]float64{}
	for range r.runs {
		figures, err := b.workload.measure(r, cmd)
		if err != nil {
			return nil, err
		}
		for unit, value := range figures {
			values[unit] = append(values[unit], value)
		}
	}
	medians := bench.Figures{}
	for unit, all := range values {
		slices.Sort(all)
		medians[unit] = (all[(len(all)-1)/2] + all[len(all)/2]) / 2
	}
	return medians, nil
}

// print writes a workload's rows as soon as it ends, so the columns have fixed widths.
func (r *benchRun) print(cmd *cobra.Command, b benchmark, figures bench.Figures) error {
	if r.json {
		row := map[string]any{"workload": b.name}
		for unit, value := range figures {
			row[unit] = value
		}
		return json.NewEncoder(cmd.OutOrStdout()).Encode(row)
	}
	words := strings.NewReplacer("_per_", "/", "_us", " µs", "_kib", " KiB", "_mib", " MiB", "_", " ")
	name := b.name
	about := b.about
	for _, unit := range slices.Sorted(maps.Keys(figures)) {
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "%-11s %-34s %12.1f  %s\n", name, about, figures[unit], words.Replace(unit))
		if err != nil {
			return err
		}
		// Only the first row names the workload.
		name = ""
		about = ""
	}
	return nil
}
