package main

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "version",
		Short: "Show the version of this build",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			info, ok := debug.ReadBuildInfo()
			if !ok {
				return errors.New("this build does not record its version")
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "meshrti %s %s %s/%s\n",
				info.Main.Version, info.GoVersion, runtime.GOOS, runtime.GOARCH)
			return err
		},
	})
}
