package main

import (
	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/cmd/meshrti/internal/bench"
)

// Each kind of workload has two halves. Its measure method starts the processes, and a play method is what each of them runs.

// exchange is a workload in which each federate has one object. Its fields are those of bench.Run.
type exchange struct {
	kind                            string
	federates, count, size, perStep int
}

func (w exchange) measure(r *benchRun, cmd *cobra.Command) (bench.Figures, error) {
	run := bench.Run{
		Workload:  w.kind,
		Federates: w.federates,
		Count:     r.scaled(w.count),
		Size:      w.size,
		PerStep:   w.perStep,
		FOM:       "-",
	}
	reports, err := runCopies[bench.Figures](cmd, r.plan, w.federates, run, r.partArgs("part")...)
	if err != nil {
		return nil, err
	}
	return reports[0], nil
}

func (r *benchRun) playExchange(cmd *cobra.Command, run bench.Run, index int) (bench.Figures, error) {
	run.Index = index
	return profiled(r.profileOf(index), func() (bench.Figures, error) { return bench.Federate(cmd.Context(), run) })
}

// movingObjects is the workload of bench.DDM.
type movingObjects struct{ regions bool }

func (w movingObjects) measure(r *benchRun, cmd *cobra.Command) (bench.Figures, error) {
	job := bench.DDM{Objects: r.objects, Steps: r.scaled(100), Regions: w.regions}
	reports, err := runCopies[bench.DDMReport](cmd, r.plan, bench.DDMPeers, job, r.partArgs("ddm-part")...)
	if err != nil {
		return nil, err
	}
	return job.Figures(reports), nil
}

func (r *benchRun) playMovingObjects(cmd *cobra.Command, job bench.DDM, index int) (bench.DDMReport, error) {
	return profiled(r.profileOf(index), func() (bench.DDMReport, error) { return job.Federate(cmd.Context(), index) })
}

// alarms is the workload of bench.Priority.
type alarms struct{ priority bool }

func (w alarms) measure(r *benchRun, cmd *cobra.Command) (bench.Figures, error) {
	const (
		federates = 2
		receiver  = 1
	)
	job := bench.Priority{Alarms: r.scaled(1000), On: w.priority}
	reports, err := runCopies[bench.Figures](cmd, r.plan, federates, job, r.partArgs("priority-part")...)
	if err != nil {
		return nil, err
	}
	return reports[receiver], nil
}

func (r *benchRun) playAlarms(cmd *cobra.Command, job bench.Priority, index int) (bench.Figures, error) {
	return profiled(r.profileOf(index), func() (bench.Figures, error) { return job.Federate(cmd.Context(), index) })
}

// scaled applies --scale to a number of updates or steps.
func (r *benchRun) scaled(count int) int { return max(10, int(float64(count)*r.scale)) }

// partArgs returns the arguments that make this program run one of the hidden commands of bench.
func (r *benchRun) partArgs(command string) []string {
	return []string{"bench", command, "--cpuprofile=" + r.profile}
}

// profileOf gives the profile to the first of a workload's processes.
func (r *benchRun) profileOf(index int) string {
	if index > 0 {
		return ""
	}
	return r.profile
}
