package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"baleen/internal/run"
	"baleen/internal/run/collection"
)

const completionTimeout = 3 * time.Second

// completeRun offers the newest runs for a first argument.
func (a *app) completeRun(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	if strings.ContainsAny(typed, `./\~`) {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	names, _ := a.completeCollection(cmd, nil, typed)
	offers := append([]string{cobra.CompletionWithDesc(latest, "the newest run")}, names...)
	_ = a.withBackend(ctx, reading, func(b *backend) error { // a shell has no place for an error
		runs, _, err := b.List(ctx, "", listBatch)
		for _, info := range runs {
			if run.ValidID(info.ID) {
				offers = append(offers, cobra.CompletionWithDesc(info.ID, string(info.Status)+" "+subject(&info)))
			}
		}
		return err
	})
	return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

// completeCollection offers the collections' names for a first argument.
func (a *app) completeCollection(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	var offers []string
	_ = a.withBackend(ctx, reading, func(b *backend) error { // a shell has no place for an error
		all, err := b.Collections(ctx)
		for _, c := range all {
			if collection.ValidName(c.Name) {
				about := "the collection of " + subject(&run.Info{Request: c.Request})
				offers = append(offers, cobra.CompletionWithDesc(c.Name, about))
			}
		}
		return err
	})
	return offers, cobra.ShellCompDirectiveNoFileComp
}
