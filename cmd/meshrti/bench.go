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
	measure     func(*benchRun, *cobra.Command) (bench.Figures, error)
}

var benchmarks = []benchmark{
	{"latency", "round trips of 64 B", exchange("latency", 2, 10_000, 64, 1)},
	{"stream-1", "64 B to 1 receiver", exchange("throughput", 2, 500_000, 64, 1)},
	{"stream-7", "64 B to 7 receivers", exchange("throughput", 8, 200_000, 64, 1)},
	{"stream-1k", "1 KiB to 1 receiver", exchange("throughput", 2, 200_000, 1024, 1)},
	{"step-2", "2 federates, 64 B each a step", exchange("lockstep", 2, 10_000, 64, 1)},
	{"step-8", "8 federates, 64 B each a step", exchange("lockstep", 8, 2000, 64, 1)},
	{"step-32", "32 federates, 64 B each a step", exchange("lockstep", 32, 200, 64, 1)},
	{"frame", "2 federates, 1,000 x 256 B each", exchange("lockstep", 2, 200, 256, 1000)},
	{"bulk-2", "2 federates, 2 MiB each a step", exchange("lockstep", 2, 200, 2<<20, 1)},
	{"bulk-4", "4 federates, 2 MiB each a step", exchange("lockstep", 4, 50, 2<<20, 1)},
	{"events", "4 federates, next message request", exchange("events", 4, 2000, 64, 1)},
	{"ddm", "8 federates, moving regions", moving(true)},
	{"ddm-off", "the same updates without regions", moving(false)},
	{"priority", "8 B with priority beside 2 MiB", prioritized(true)},
	{"no-priority", "the same without", prioritized(false)},
}

// benchRun holds the flags of `meshrti bench`.
type benchRun struct {
	plan          launch.Plan
	scale         float64
	runs, objects int
	json          bool
	profile       string
}

const maxBenchScale, maxBenchObjects = 1000, 10_000_000

func init() {
	var r benchRun
	cmd := &cobra.Command{
		Use:   "bench [WORKLOAD...]",
		Short: "Measure federations of processes on this machine",
		Long:  "Measure federations of processes on this machine. Every federate checks what it received.\n\nWorkloads (all by default):",
		Args:  cobra.OnlyValidArgs,
		RunE:  r.run,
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
	flags.Func("rate", "limit each link to this `RATE`, such as 1gbit (implies --hosts)", func(v string) error { return r.plan.Set("rate", v) })
	flags.Func("loss", "drop this `SHARE` of packets, such as 1% (implies --hosts)", func(v string) error { return r.plan.Set("loss", v) })
	flags.StringVar(&r.profile, "cpuprofile", "", "write a federate's CPU profile to `FILE`")
	flags.Lookup("cpuprofile").Hidden = true
	cmd.AddCommand(benchFederateCommand(&r.profile), r.sweepCommand(),
		copyCommand("priority-part", func(cmd *cobra.Command, w bench.Priority, index int) (bench.Figures, error) {
			return profiled(r.profileOf(index), func() (bench.Figures, error) { return w.Federate(cmd.Context(), index) })
		}),
		copyCommand("part", func(cmd *cobra.Command, run bench.Run, index int) (bench.Figures, error) {
			run.Index = index
			return profiled(r.profileOf(index), func() (bench.Figures, error) { return bench.Federate(cmd.Context(), run) })
		}),
		copyCommand("ddm-part", func(cmd *cobra.Command, d bench.DDM, index int) (bench.DDMReport, error) {
			return profiled(r.profileOf(index), func() (bench.DDMReport, error) { return d.Federate(cmd.Context(), index) })
		}))
	root.AddCommand(cmd)
}

// profileOf gives the profile to the first of a workload's processes.
func (r *benchRun) profileOf(index int) string {
	if index > 0 {
		return ""
	}
	return r.profile
}

func (r *benchRun) scaled(count int) int { return max(10, int(float64(count)*r.scale)) }

func exchange(workload string, federates, count, size, perStep int) func(*benchRun, *cobra.Command) (bench.Figures, error) {
	return func(r *benchRun, cmd *cobra.Command) (bench.Figures, error) {
		run := bench.Run{Workload: workload, Federates: federates, Count: r.scaled(count), Size: size, PerStep: perStep, FOM: "-"}
		reports, err := runCopies[bench.Figures](cmd, r.plan, federates, run, "bench", "part", "--cpuprofile="+r.profile)
		if err != nil {
			return nil, err
		}
		return reports[0], nil
	}
}

func moving(regions bool) func(*benchRun, *cobra.Command) (bench.Figures, error) {
	return func(r *benchRun, cmd *cobra.Command) (bench.Figures, error) {
		d := bench.DDM{Objects: r.objects, Steps: r.scaled(100), Regions: regions}
		reports, err := runCopies[bench.DDMReport](cmd, r.plan, bench.DDMPeers, d, "bench", "ddm-part", "--cpuprofile="+r.profile)
		if err != nil {
			return nil, err
		}
		return d.Figures(reports), nil
	}
}

func prioritized(on bool) func(*benchRun, *cobra.Command) (bench.Figures, error) {
	return func(r *benchRun, cmd *cobra.Command) (bench.Figures, error) {
		reports, err := runCopies[bench.Figures](cmd, r.plan, 2, bench.Priority{Alarms: r.scaled(1000), On: on}, "bench", "priority-part", "--cpuprofile="+r.profile)
		if err != nil {
			return nil, err
		}
		return reports[1], nil
	}
}

func (r *benchRun) check() error {
	switch {
	case !(r.scale > 0 && r.scale <= maxBenchScale):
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
		figures, err := b.measure(r, cmd)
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
	for _, unit := range slices.Sorted(maps.Keys(figures)) {
		if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%-11s %-34s %12.1f  %s\n", b.name, b.about, figures[unit], words.Replace(unit)); err != nil {
			return err
		}
		b = benchmark{}
	}
	return nil
}
