package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/monitor"
)

func init() {
	var checkup monitor.Checkup
	cmd := &cobra.Command{
		Use:   "doctor [HOST...]",
		Short: "Find out why federates do not find each other, or why time is stuck",
		Long: "Find out why federates do not find each other, or why time is stuck. Run it with the federates' settings.\n" +
			"It tests the path to every peer in sight, gives each finding with its fix, and exits with 1 if there is a fault.\n" +
			"Run on several hosts at once, it tests every path between them. HOSTs replace MESHRTI_SEEDS: they are\n" +
			"greeted by unicast, which tells blocked multicast from an empty network.",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().DurationVar(&checkup.For, "for", 3*time.Second,
		"how long to keep testing; raise it to start doctors on several hosts by hand")
	cmd.Flags().BoolVar(&checkup.AllAdapters, "all-adapters", false,
		"also look for peers on the other adapters, which sends multicast on each")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = func(cmd *cobra.Command, hosts []string) error {
		checkup.Settings.Seeds = hosts
		if checkup.For < time.Second {
			return errors.New("--for must be at least 1s")
		}
		d, err := monitor.Diagnose(cmd.Context(), checkup)
		if err != nil {
			return err
		}
		if err := printResult(cmd, *asJSON, d, describeDiagnosis(d)); err != nil {
			return err
		}
		if d.Faults() > 0 {
			return fmt.Errorf("faults found: %d", d.Faults())
		}
		return nil
	}
	root.AddCommand(cmd)
}

func describeDiagnosis(d *monitor.Diagnosis) string {
	text := fmt.Sprintf("Domain %q, with socket buffers of %d KiB\n\n", d.Domain, d.ReceiveBuffer>>10)
	text += describeAdapters(d) + "\n"
	if len(d.Paths) > 0 {
		text += describePaths(d) + "\n"
	}
	const indent = "\n       "
	for _, f := range d.Findings {
		label := either(f.Fault, "FAULT  ", "note   ")
		text += label + monitor.Plain(f.Problem) + indent + strings.ReplaceAll(f.Fix, "\n", indent) + "\n"
	}
	if d.Faults() == 0 {
		text += "No fault found.\n"
	}
	return text
}

func describeAdapters(d *monitor.Diagnosis) string {
	rows := [][]string{{"ADAPTER", "ADDRESS", "MTU", ""}}
	for _, a := range d.Adapters {
		rows = append(rows, []string{a.Name, a.Addr.String(), fmt.Sprint(a.MTU), either(a.InUse, "in use", "")})
	}
	return plainTable(rows)
}

func describePaths(d *monitor.Diagnosis) string {
	rows := [][]string{{"PEER", "FEDERATE", "UNICAST", "MULTICAST TO", "FROM", "TCP", "ROUND TRIP", "MTU"}}
	for _, p := range d.Paths {
		row := []string{p.Addr.String(), cmp.Or(p.Federate, "-")}
		for _, passes := range []bool{p.Unicast, p.MulticastTo, p.MulticastFrom, p.TCP} {
			row = append(row, either(passes, "ok", "NO"))
		}
		roundTrip := either(p.Unicast, p.RoundTrip.Round(time.Microsecond).String(), "-")
		row = append(row, roundTrip, fmt.Sprint(p.MTU))
		rows = append(rows, row)
	}
	return plainTable(rows)
}
