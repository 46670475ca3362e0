package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/cmd/meshrti/internal/bench"
)

func (r *benchRun) sweepCommand() *cobra.Command {
	var folder string
	cmd := &cobra.Command{
		Use:   "sweep",
		Short: "Chart the step rate of two federates against update size, and against updates per step",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return r.sweep(cmd, folder) },
	}
	cmd.Flags().StringVarP(&folder, "output", "o", ".", "write update-size.svg and updates-per-step.svg to this `FOLDER`")
	return cmd
}

func (r *benchRun) sweep(cmd *cobra.Command, folder string) error {
	if err := r.check(); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	bySize, err := r.sweepSizes(cmd)
	if err != nil {
		return err
	}
	byCount, err := r.sweepCounts(cmd)
	if err != nil {
		return err
	}
	sizeErr := r.draw(cmd, filepath.Join(folder, "update-size.svg"), bySize)
	countErr := r.draw(cmd, filepath.Join(folder, "updates-per-step.svg"), byCount)
	return cmp.Or(sizeErr, countErr)
}

func (r *benchRun) sweepSizes(cmd *cobra.Command) (bench.Chart, error) {
	chart := bench.Chart{Title: "Step rate against update size", XLabel: "bytes per update", YLabel: "steps per second"}
	for size := 4; size <= 4<<20; size *= 4 {
		steps := min(5000, (256<<20)/size)
		rate, err := r.stepRate(cmd, steps, size, 1)
		if err != nil {
			return chart, err
		}
		chart.Points = append(chart.Points, bench.Point{X: float64(size), Y: rate})
	}
	return chart, nil
}

func (r *benchRun) sweepCounts(cmd *cobra.Command) (bench.Chart, error) {
	const (
		steps = 1000
		size  = 256
	)
	chart := bench.Chart{
		Title:  "Time for 1,000 steps against updates per step",
		XLabel: "updates of 256 B per step",
		YLabel: "seconds",
	}
	for _, perStep := range []int{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000} {
		rate, err := r.stepRate(cmd, steps, size, perStep)
		if err != nil {
			return chart, err
		}
		chart.Points = append(chart.Points, bench.Point{X: float64(perStep), Y: steps / rate})
	}
	return chart, nil
}

func (r *benchRun) stepRate(cmd *cobra.Command, steps, size, perStep int) (float64, error) {
	lockstep := exchange{kind: "lockstep", federates: 2, count: steps, size: size, perStep: perStep}
	figures, err := r.medians(cmd, benchmark{workload: lockstep})
	return figures["steps_per_s"], err
}

func (r *benchRun) draw(cmd *cobra.Command, path string, chart bench.Chart) error {
	if err := os.WriteFile(path, []byte(chart.SVG()), 0o644); err != nil {
		return err
	}
	if r.json {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(chart)
	}
	table := fmt.Sprintf("%s (%s)\n%26s %18s\n", chart.Title, path, chart.XLabel, chart.YLabel)
	for _, p := range chart.Points {
		table += fmt.Sprintf("%26.0f %18.5g\n", p.X, p.Y)
	}
	_, err := fmt.Fprint(cmd.OutOrStdout(), table)
	return err
}
