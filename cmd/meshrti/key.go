package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/gossip"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "key",
		Short: "Show the key that peers must share, making one on first use",
		Long: "Show the key that peers on this host use, making one on first use.\n" +
			"Give it to the peers of other hosts as MESHRTI_KEY, and keep it secret.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			key, err := gossip.Settings{}.ShowKey()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), key)
			return err
		},
	})
}
