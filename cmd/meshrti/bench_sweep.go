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
		Use: "sweep", Args: cobra.NoArgs,
		Short: "Chart the step rate of two federates against update size, and against updates per step",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := cmp.Or(r.check(), os.MkdirAll(folder, 0o750)); err != nil {
				return err
			}
			bySize := bench.Chart{Title: "Step rate against update size", XLabel: "bytes per update", YLabel: "steps per second"}
			for size := 4; size <= 4<<20; size *= 4 {
				rate, err := r.stepRate(cmd, min(5000, (256<<20)/size), size, 1)
				if err != nil {
					return err
				}
				bySize.Points = append(bySize.Points, bench.Point{X: float64(size), Y: rate})
			}
			byCount := bench.Chart{Title: "Time for 1,000 steps against updates per step", XLabel: "updates of 256 B per step", YLabel: "seconds"}
			for _, perStep := range []int{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000} {
				rate, err := r.stepRate(cmd, 1000, 256, perStep)
				if err != nil {
					return err
				}
				byCount.Points = append(byCount.Points, bench.Point{X: float64(perStep), Y: 1000 / rate})
			}
			return cmp.Or(r.draw(cmd, filepath.Join(folder, "update-size.svg"), bySize), r.draw(cmd, filepath.Join(folder, "updates-per-step.svg"), byCount))
		},
	}
	cmd.Flags().StringVarP(&folder, "output", "o", ".", "write update-size.svg and updates-per-step.svg to this `FOLDER`")
	return cmd
}

func (r *benchRun) stepRate(cmd *cobra.Command, steps, size, perStep int) (float64, error) {
	figures, err := r.medians(cmd, benchmark{measure: exchange("lockstep", 2, steps, size, perStep)})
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
