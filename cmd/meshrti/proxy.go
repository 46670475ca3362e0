package main

import "github.com/spf13/cobra"

var proxyCommand = &cobra.Command{
	Use:   "proxy",
	Short: "Work with the microservice proxy",
	Args:  cobra.NoArgs,
}

// proxyDatabase is where the run and tenant tables are; empty means the default.
var proxyDatabase string

func init() {
	proxyCommand.PersistentFlags().StringVar(&proxyDatabase, "database", "",
		"SQLite file, or mysql://user:password@host:3306/name (default $MESHRTI_DATABASE, or meshrti/tenants.db in your configuration folder)")
	root.AddCommand(proxyCommand)
}
