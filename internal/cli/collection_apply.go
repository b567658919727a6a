package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"baleen/internal/ops"
	"baleen/internal/run/collection"
	"baleen/internal/server/collectionfile"
)

type applyFlags struct{ prune, dryRun, detach bool }

func (a *app) collectionApplyCommand() *cobra.Command {
	var f applyFlags
	cmd := &cobra.Command{
		Use: "apply FILE", Short: "Set up the collections of a YAML file, and crawl those that are new or changed",
		Long: `Set up the collections of a YAML file, and crawl those that are new or changed. - is standard input.

  collections:
    docs:
      url: https://docs.example.com/
      every: 24h`,
		Args: takes(1, 1), ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			var declared []ops.Definition
			err := a.readInput(cmd.Context(), "the file of collections", args[0], func(r io.Reader) (err error) {
				declared, err = collectionfile.Read(r, a.environ)
				return err
			})
			if err != nil {
				return err
			}
			if f.dryRun {
				return a.withBackend(cmd.Context(), reading, func(b *backend) error {
					return a.showApply(cmd.Context(), b, declared, f.prune)
				})
			}
			return a.withCrawler(cmd.Context(), f.detach, func(_ context.Context, b *backend) error {
				return a.apply(cmd.Context(), b, declared, f)
			})
		},
	}
	cmd.Flags().BoolVar(&f.prune, "prune", false, "remove the collections that the file lacks, with their pages and runs")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "check the file, and say what would be done")
	cmd.Flags().BoolVar(&f.detach, "detach", false, "with a server, do not wait for the crawls")
	return cmd
}

func (b *backend) collectionsByName(ctx context.Context) (map[string]collection.Collection, error) {
	all, err := b.Collections(ctx)
	byName := map[string]collection.Collection{}
	for _, c := range all {
		byName[c.Name] = c
	}
	return byName, err
}

func undeclared(existing map[string]collection.Collection, declared []ops.Definition) (names []string) {
	for name := range existing {
		if !slices.ContainsFunc(declared, func(d ops.Definition) bool { return d.Name == name }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (a *app) showApply(ctx context.Context, b *backend, declared []ops.Definition, prune bool) error {
	existing, err := b.collectionsByName(ctx)
	if err != nil {
		return err
	}
	for _, d := range declared {
		verb := "added"
		if _, exists := existing[d.Name]; exists {
			verb = "set as the file says"
		}
		fmt.Fprintf(a.stdout, "%s would be %s\n", d.Name, verb)
	}
	if prune {
		for _, name := range undeclared(existing, declared) {
			fmt.Fprintf(a.stdout, "%s would be removed\n", name)
		}
	}
	return nil
}

func (a *app) apply(ctx context.Context, b *backend, declared []ops.Definition, f applyFlags) error {
	if b.inProcess() && slices.ContainsFunc(declared, func(d ops.Definition) bool { return d.Webhook != nil }) {
		return usagef("the file has a webhook, which only a server sends: give --server")
	}
	if err := b.prepare(ctx); err != nil {
		return err
	}
	existing, err := b.collectionsByName(ctx)
	if err != nil {
		return err
	}
	var toCrawl []string
	for _, d := range declared {
		c, err := b.Define(ctx, d)
		if err != nil {
			return fmt.Errorf("%s: %w", d.Name, err)
		}
		change := describeChange(existing[d.Name], c)
		fmt.Fprintf(a.stdout, "%s %s\n", c.Name, change)
		unfinished := c.Refreshing != "" || c.Last.Run != c.Current.Run
		if c.Outdated || unfinished || c.Current.Pages == 0 {
			toCrawl = append(toCrawl, c.Name)
		}
	}
	if f.prune {
		for _, name := range undeclared(existing, declared) {
			if err := b.RemoveCollection(ctx, name); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			fmt.Fprintf(a.stdout, "%s removed\n", name)
		}
	}
	if f.detach { // the server starts them by itself
		return nil
	}
	return a.refreshEach(ctx, b, toCrawl)
}

func describeChange(before, after collection.Collection) string {
	switch {
	case before.Name == "":
		return "added"
	case after.Outdated, !reflect.DeepEqual(before.Settings, after.Settings), before.HasWebhook != after.HasWebhook:
		return "changed"
	default:
		return "unchanged"
	}
}

// refreshEach goes on after a crawl that accepted nothing, and ends with the first such exit code.
func (a *app) refreshEach(interrupt context.Context, b *backend, names []string) (first error) {
	for _, name := range names {
		if interrupt.Err() != nil {
			return interrupt.Err()
		}
		fmt.Fprintln(a.stdout)
		err := a.refresh(interrupt, b, name, false)
		if err != nil && !errors.As(err, new(exitCode)) {
			return fmt.Errorf("%s: %w", name, err)
		}
		first = cmp.Or(first, err)
	}
	return first
}
