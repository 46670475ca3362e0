package main

import "github.com/spf13/cobra"

func init() {
	cmd := &cobra.Command{Use: "bench", Short: "Measure federations of processes on this machine"}
	cmd.AddCommand(benchFederateCommand())
	root.AddCommand(cmd)
}
