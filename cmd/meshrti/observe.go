package main

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/meshrti/meshrti/peer"
	"github.com/meshrti/meshrti/peer/monitor"
)

// observing runs use with an observer of the domain that the settings name.
func observing(ctx context.Context, use func(*monitor.Observer) error) error {
	// What a peer would log of its network is in each survey.
	o, err := monitor.Open(ctx, peer.Settings{}, slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	err = use(o)
	return errors.Join(err, o.Close())
}

// inFederation runs use with the federation of a name or, if that is empty, the only one.
func inFederation(ctx context.Context, name string, use func(*monitor.Observer, *monitor.Federation) error) error {
	return observing(ctx, func(o *monitor.Observer) error {
		s, err := o.Survey(ctx)
		if err != nil {
			return err
		}
		f, err := s.Choose(name)
		if err != nil {
			return err
		}
		return use(o, f)
	})
}

// untilInterrupted drops the error of a command that runs until its user ends it.
func untilInterrupted(cmd *cobra.Command, err error) error {
	if cmd.Context().Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// completeFrom offers the names that pick finds in each running federation.
func completeFrom(pick func(*monitor.Federation) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		ctx, cancel := context.WithTimeout(cmd.Context(), 2*time.Second)
		defer cancel()
		// A shell has no use for the error.
		_ = observing(ctx, func(o *monitor.Observer) error {
			s, err := o.Survey(ctx)
			for _, f := range s.Federations {
				for _, name := range pick(f) {
					if isSafeToOffer(name) {
						names = append(names, name)
					}
				}
			}
			return err
		})
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// isSafeToOffer refuses names with characters that a shell acts on, since some shells expand what they are offered.
func isSafeToOffer(name string) bool {
	return monitor.Plain(name) == name && !strings.ContainsAny(name, "$`\\\"';&|<>(){}")
}

const theOnlyFederation = "the federation's `NAME` (default: the only one running)"

// federationFlag adds --federation, which completes to the names of the running federations.
func federationFlag(cmd *cobra.Command, usage string) *string {
	name := cmd.Flags().StringP("federation", "f", "", usage)
	complete := completeFrom(func(f *monitor.Federation) []string { return []string{f.Name} })
	err := cmd.RegisterFlagCompletionFunc("federation", complete)
	cobra.CheckErr(err)
	return name
}
