package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/proxy"
)

var proxyCommand = &cobra.Command{
	Use:   "proxy --services DIR",
	Short: "Call microservices for the federations of this domain",
	Long: `Joins every federation of the domain, or those named, and offers to call the services in DIR
for their _microService objects. The first to offer is the proxy, and the others stand by.
It leaves a federation with its last federate, and runs until it is interrupted.`,
	Args: cobra.NoArgs,
}

// proxyDatabase is where the run and tenant tables are; empty means the default.
var proxyDatabase string

func init() {
	var services string
	var federations []string
	proxyCommand.RunE = func(command *cobra.Command, _ []string) error {
		if services == "" {
			return errors.New("name the folder of service files with --services DIR")
		}
		serviceProxy, err := proxy.Open(command.Context(), proxy.Config{Services: services, Database: proxyDatabase})
		if err != nil {
			return err
		}
		err = serviceProxy.Serve(command.Context(), peer.Settings{}, federations...)
		return errors.Join(err, serviceProxy.Close())
	}
	proxyCommand.Flags().StringVar(&services, "services", "", "the folder of service files")
	proxyCommand.Flags().StringArrayVar(&federations, "federation", nil, "serve only this federation (may be repeated)")
	proxyCommand.PersistentFlags().StringVar(&proxyDatabase, "database", "",
		"SQLite file, or mysql://user:password@host:3306/name "+
			"(default $MESHRTI_DATABASE, or meshrti/tenants.db in your configuration folder)")
	root.AddCommand(proxyCommand)
}
