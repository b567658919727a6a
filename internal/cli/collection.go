package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/collection"
)

func (a *app) collectionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "collection", Aliases: []string{"collections"},
		Short: "Keep a site's accepted pages current at one address",
		Long: `A collection is a name, a saved crawl, and one address that holds the site's current accepted pages.
Its name works wherever a RUN does.`,
		Example: `  baleen collection add docs docs.example.com --every 24h
  baleen collection refresh docs
  baleen find docs rate limits`,
		Args: knownCommand, RunE: showHelp,
	}
	for _, sub := range []*cobra.Command{
		a.collectionAddCommand(), a.collectionRefreshCommand(), a.collectionListCommand(), a.collectionRemoveCommand(),
		a.collectionApplyCommand(),
	} {
		sub.Flags().SortFlags = false
		a.backendFlags(sub)
		cmd.AddCommand(sub)
	}
	return cmd
}

func (a *app) collectionAddCommand() *cobra.Command {
	var (
		f       crawlFlags
		d       ops.Definition
		replace bool
	)
	cmd := &cobra.Command{
		Use: "add NAME URL...", Short: "Save a crawl under a name, and run it", Args: takes(1, run.MaxSeeds+1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if d.Name, err = collectionName(args[0]); err != nil {
				return err
			}
			if len(args) == 1 && f.urlFile == "" {
				return usagef("give a name and a URL, as in `baleen collection add docs docs.example.com`")
			}
			if cmd.Flags().Changed("keep") && d.Keep < 1 {
				return usagef("--keep must be 1 or more")
			}
			s, err := a.submission(cmd, &f, args[1:])
			if err != nil {
				return err
			}
			d.Request, d.Header = s.Request, s.Header
			if err := d.WithDefaults().Validate(); err != nil {
				return usagef("%v", err)
			}
			return a.addCollection(cmd.Context(), d, replace, f.detach)
		},
	}
	cmd.Flags().StringVar((*string)(&d.Every), "every", "",
		"have a server refresh it on this `SCHEDULE`: a period such as 6h, or a cron line")
	cmd.Flags().IntVar(&d.Keep, "keep", 0, fmt.Sprintf("keep the newest `N` runs (default %d)", collection.DefaultKeep))
	cmd.Flags().BoolVar(&replace, "replace", false, "replace all settings of a collection that has the name")
	f.add(cmd)
	detachFlag(cmd, &f.detach)
	a.jsonFlag(cmd, "the final run.json")
	return cmd
}

func collectionName(typed string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(typed))
	if !collection.ValidName(name) {
		return "", usagef("%s", collection.NameRule)
	}
	return name, nil
}

func (a *app) addCollection(interrupt context.Context, d ops.Definition, replace, detach bool) error {
	return a.withCrawler(interrupt, detach, func(ctx context.Context, b *backend) error {
		_, err := b.Collection(ctx, d.Name)
		if err == nil && !replace {
			return usagef("the collection %s exists: `baleen collection refresh %[1]s` crawls it again, "+
				"and --replace changes its settings", d.Name)
		}
		if err != nil && !apierr.Is(err, apierr.NotFound) {
			return err
		}
		if err := b.prepare(ctx); err != nil {
			return err
		}
		if _, err := b.Define(ctx, d); err != nil {
			return err
		}
		if d.Every != "" && b.inProcess() {
			defer a.notef("The schedule runs only while a server has this store, as with `baleen serve`.")
		}
		return a.refresh(interrupt, b, d.Name, detach)
	})
}

func (a *app) collectionRefreshCommand() *cobra.Command {
	var detach bool
	cmd := &cobra.Command{
		Use: "refresh NAME", Short: "Crawl a collection again, and bring its address up to date",
		Long: "Crawl a collection again, and bring its address up to date. " +
			"A refresh that is under way, or whose process was killed, is followed to its end instead.",
		Args: takes(1, 1), ValidArgsFunction: a.completeCollection,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withCrawler(cmd.Context(), detach, func(ctx context.Context, b *backend) error {
				c, err := b.findCollection(ctx, args[0])
				if err != nil {
					return err
				}
				return a.refresh(cmd.Context(), b, c.Name, detach)
			})
		},
	}
	detachFlag(cmd, &detach)
	a.jsonFlag(cmd, "the final run.json")
	return cmd
}

// refresh reports a refresh as crawl does its run. If another process has the run and dies, this one takes it over.
func (a *app) refresh(interrupt context.Context, b *backend, name string, detach bool) error {
	err := a.followRefresh(interrupt, b, name, detach)
	c, readErr := b.Collection(interrupt, name)
	if readErr != nil || detach {
		return err
	}
	unfinished := &run.Info{Ref: run.Ref{Tenant: c.Tenant, ID: c.Refreshing}, Status: run.Running}
	if c.Refreshing != "" && b.abandoned(interrupt, unfinished) {
		a.notef("The process that had the run is gone. Going on with it here.")
		return a.followRefresh(interrupt, b, name, detach)
	}
	return err
}

func (a *app) followRefresh(interrupt context.Context, b *backend, name string, detach bool) error {
	ctx := context.WithoutCancel(interrupt)
	info, err := b.Refresh(ctx, name, "")
	if err != nil {
		return err
	}
	c, err := b.Collection(ctx, name)
	if err != nil {
		return err
	}
	if c.Outdated && !detach {
		a.notef("Run %s began before the last change. Waiting for its end.", info.ID)
		if err := a.follow(interrupt, b, &info); err != nil {
			return err
		}
		return a.refresh(interrupt, b, name, detach)
	}
	if err := a.reportStarted(interrupt, b, info, detach); !errors.Is(err, exitDone) {
		return err
	}
	c, err = b.Collection(ctx, name)
	if err == nil && c.Last.Run == info.ID && c.Last.Lost > 0 {
		return exitUnfetched
	}
	return exitDone
}

func (b *backend) findCollection(ctx context.Context, typed string) (collection.Collection, error) {
	name, err := collectionName(typed)
	if err != nil {
		return collection.Collection{}, err
	}
	c, err := b.Collection(ctx, name)
	c.Name = name
	if apierr.Is(err, apierr.NotFound) {
		err = apierr.Errorf(apierr.NotFound, "there is no collection %s %s; `baleen collection list` has the names",
			name, b.where())
	}
	return c, err
}

func (a *app) collectionListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List the collections", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withBackend(cmd.Context(), reading, func(b *backend) error { return a.listCollections(cmd.Context(), b) })
		},
	}
	a.jsonFlag(cmd, "an array with each collection")
	return cmd
}

func (a *app) listCollections(ctx context.Context, b *backend) error {
	all, err := b.Collections(ctx)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(all)
	case len(all) == 0:
		a.notef("There are no collections %s. `baleen collection add NAME URL` makes one.", b.where())
		return nil
	}
	table := newTable(a.stdout)
	fmt.Fprintln(table, "NAME\tSTATUS\tPAGES\tREFRESHED\tEVERY\tNEXT\tURL")
	for _, c := range all {
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\t%s\t%s\n", c.Name, c.Status(), c.Current.Pages, timeOrDash(c.Current.EndedAt),
			cmp.Or(c.Every.String(), "-"), timeOrDash(c.NextAt), subject(&run.Info{Request: c.Request}))
	}
	return table.Flush()
}

func (a *app) collectionRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "remove NAME", Short: "Remove a collection, with its pages and its runs",
		Args: takes(1, 1), ValidArgsFunction: a.completeCollection,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withBackend(cmd.Context(), fetching, func(b *backend) error {
				c, err := b.findCollection(cmd.Context(), args[0])
				if err != nil && !apierr.Is(err, apierr.Conflict) { // a damaged one can be removed
					return err
				}
				if err := b.RemoveCollection(cmd.Context(), c.Name); err != nil {
					return err
				}
				_, err = fmt.Fprintf(a.stdout, "Removed the collection %s and %s.\n", c.Name, counted(len(c.Runs), "run"))
				return err
			})
		},
	}
}

// collectionLine says, for a run's summary, where the pages of its collection are.
func (b *backend) collectionLine(ctx context.Context, info *run.Info) string {
	c, err := b.Collection(ctx, info.Collection)
	if err != nil || c.Current.Run == "" { // it only adds detail
		return ""
	}
	address := b.collectionAt(c.Name)
	if c.Location != "" {
		address = c.Location + "/" + run.AcceptedPrefix
	}
	if c.Last.Run == info.ID && c.Last.Lost > 0 {
		return fmt.Sprintf("The collection %s keeps run %s, as this one could not get %s of it: %s\n",
			c.Name, c.Current.Run, counted(c.Last.Lost, "page"), address)
	}
	if c.Current.Run != info.ID {
		return fmt.Sprintf("The collection %s holds run %s: %s\n", c.Name, c.Current.Run, address)
	}
	return fmt.Sprintf("The collection %s holds these pages: %s\n", c.Name, address)
}
