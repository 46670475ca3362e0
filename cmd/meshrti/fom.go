package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/omt"
)

var fomCommand = &cobra.Command{
	Use:   "fom",
	Short: "Work with object models: HLA 1.3 FED files and IEEE 1516 XML modules",
	Args:  cobra.NoArgs,
	RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
}

func init() {
	var asJSON bool
	check := &cobra.Command{
		Use:   "check [--json] FILE...",
		Short: "Merge modules in order, report what is wrong and count what they declare",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			model, err := omt.Load(files...)
			if err != nil {
				return err
			}
			if err := model.Check(); err != nil {
				return err
			}
			for _, warning := range model.Warnings() {
				cmd.PrintErrln("warning:", warning)
			}
			s := model.Summary()
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(s)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(),
				"format               %s\nobject classes       %d\nattributes           %d\ninteraction classes  %d\nparameters           %d\ndimensions           %d\n",
				s.Format, s.ObjectClasses, s.Attributes, s.InteractionClasses, s.Parameters, s.Dimensions)
			return err
		},
	}
	check.Flags().BoolVar(&asJSON, "json", false, "print the counts as JSON")
	fomCommand.AddCommand(check)
	root.AddCommand(fomCommand)
}
