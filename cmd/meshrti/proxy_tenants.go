package main

import (
	"encoding/json"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer/proxy/tenants"
)

func init() {
	var asJSON bool
	command := &cobra.Command{
		Use:   "tenants",
		Short: "List the tenant id of every object instance that called a service",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			entries, err := tenants.List(command.Context(), proxyDatabase)
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(command.OutOrStdout()).Encode(entries)
			}
			return printTenants(command.OutOrStdout(), entries)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	proxyCommand.AddCommand(command)
}

// printTenants quotes the names, which come from federates and may hold control characters.
func printTenants(out io.Writer, entries []tenants.Entry) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	// The table holds everything back until Flush, which reports a failed write.
	_, _ = fmt.Fprintln(table, "FEDERATION\tRUN\tFID\tINSTANCE\tNAME\tTENANT")
	for _, e := range entries {
		_, _ = fmt.Fprintf(table, "%q\t%d\t%d\t%d\t%q\t%s\n", e.Federation, e.Run, e.FID, e.Instance, e.Name, e.Tenant)
	}
	return table.Flush()
}
