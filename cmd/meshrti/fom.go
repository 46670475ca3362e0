package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/omt"
)

func init() { root.AddCommand(fomCommand()) }

func fomCommand() *cobra.Command {
	fom := &cobra.Command{
		Use:   "fom",
		Short: "Work with object models: HLA 1.3 FED files and IEEE 1516 XML modules",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	fom.AddCommand(fomCheckCommand(), fomShowCommand(), fomGenCommand())
	return fom
}

const fomSummary = `format               %s
object classes       %d
attributes           %d
interaction classes  %d
parameters           %d
dimensions           %d
`

func fomCheckCommand() *cobra.Command {
	var asJSON bool
	var soms []string
	check := &cobra.Command{
		Use:   "check [--json] [--som SOM] FILE...",
		Short: "Merge modules in order, report what is wrong and count what they declare",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			model, err := checkedModel(files, soms)
			if err != nil {
				return err
			}
			printFOMWarnings(cmd, model.Warnings())
			s := model.Summary()
			text := fmt.Sprintf(fomSummary, s.Format, s.ObjectClasses, s.Attributes, s.InteractionClasses, s.Parameters, s.Dimensions)
			return printResult(cmd, asJSON, s, text)
		},
	}
	check.Flags().BoolVar(&asJSON, "json", false, "print the counts as JSON")
	check.Flags().StringArrayVar(&soms, "som", nil,
		"fail unless the modules have all that this `SOM` states; repeat it for a SOM of several modules")
	return check
}

func checkedModel(files, soms []string) (*omt.Model, error) {
	model, err := omt.Load(files...)
	if err != nil {
		return nil, err
	}
	if err := model.Check(); err != nil {
		return nil, err
	}
	for _, path := range soms {
		som, err := omt.ReadFile(path)
		if err != nil {
			return nil, err
		}
		if err := model.Covers(som); err != nil {
			return nil, err
		}
	}
	return model, nil
}

func printFOMWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning:", warning)
	}
}
