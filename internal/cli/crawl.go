package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/internal/run/seed"
)

// crawlFlags is a crawl as it was typed. The request holds only what was set, so that --since can supply the rest.
type crawlFlags struct {
	request run.Request
	depth   int
	urlFile string
	headers []string
	reset   []string
	detach  bool
}

func (a *app) crawlCommand() *cobra.Command {
	var f crawlFlags
	cmd := &cobra.Command{
		Use:   "crawl URL...",
		Short: "Crawl sites, and store the Markdown of each page that passes the scan",
		Long: `Crawl sites, and store the Markdown of each page that passes the scan in the run's accepted/ folder.
Ctrl-C cancels the run and keeps what it has; a second Ctrl-C exits at once.`,
		Example: `  baleen crawl docs.example.com/guide/ --scope path
  baleen crawl --urls sites.txt --max-pages 50000 --out /srv/runs
  baleen crawl --since latest
  baleen crawl wiki.example.com --header @login.txt`,
		RunE: func(cmd *cobra.Command, urls []string) error {
			submission, err := a.submission(cmd, &f, urls)
			if err != nil {
				return err
			}
			return a.crawl(cmd.Context(), submission, f.detach)
		},
	}
	flags, r := cmd.Flags(), &f.request
	f.add(cmd)
	flags.StringVar(&r.Since, "since", "", "mark what changed since this `RUN`; with no URL, repeat its request")
	flags.StringSliceVar(&f.reset, "reset", nil, "with --since, give this `FLAG` its default again (repeatable)")
	flags.Var(amount[run.Duration]{&r.Lifetime}, "lifetime", "remove the run this `DURATION` after its end, such as 30d")
	detachFlag(cmd, &f.detach)
	a.jsonFlag(cmd, "the final run.json")
	a.backendFlags(cmd)
	completeSince := func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return a.completeRun(cmd, nil, typed)
	}
	_ = cmd.RegisterFlagCompletionFunc("since", completeSince)
	return cmd
}

// add adds the flags that say what is fetched, and how.
func (f *crawlFlags) add(cmd *cobra.Command) {
	flags, r := cmd.Flags(), &f.request
	flags.StringVar(&f.urlFile, "urls", "", "also crawl the URLs in this `FILE`, one on each line; - is standard input")
	flags.IntVar(&f.depth, "depth", 0, "follow links at most `N` steps from a seed (default no limit)")
	flags.IntVar(&r.MaxPages, "max-pages", 0,
		fmt.Sprintf("stop after `N` pages have been scanned (default %d)", run.DefaultMaxPages))
	flags.Var(amount[run.Size]{&r.MaxBytes}, "max-bytes", "stop after pages of this `SIZE` in all, such as 500MB")
	flags.Var(amount[run.Duration]{&r.MaxDuration}, "max-duration", "stop after this `DURATION`, such as 10m")
	choiceFlag(cmd, &r.Scope, "scope", "stay within the seed's `origin|path|domain` (default origin)",
		scope.Origin, scope.Path, scope.Domain)
	listFlag(cmd, &r.Include, "include", "crawl only URLs whose path and query match this `REGEXP`")
	listFlag(cmd, &r.Exclude, "exclude", "leave out URLs whose path and query match this `REGEXP`")
	flags.BoolVar(&r.IgnoreQuery, "ignore-query", false, "fetch only one of the URLs that differ just in their query")
	flags.Var(amount[run.Duration]{&r.Delay}, "delay", "wait this `DURATION` between fetches from one host, such as 2s")
	choiceFlag(cmd, &r.Sitemap, "sitemap",
		"what to do with sitemaps and llms.txt: `include|skip|only` (default include)",
		run.SitemapInclude, run.SitemapSkip, run.SitemapOnly)
	pageFlags(cmd, &r.PageOptions)
	cmd.Flags().BoolVar(&r.SkipDocuments, "skip-documents", false, "leave out PDF and Office files")
	headerFlag(cmd, &f.headers)
	_ = cmd.MarkFlagFilename("urls")
}

func detachFlag(cmd *cobra.Command, detach *bool) {
	cmd.Flags().BoolVar(detach, "detach", false, "with a server, print the run's id and do not wait")
}

// submission reads the files that the flags name, and checks all that can be checked without a store.
func (a *app) submission(cmd *cobra.Command, f *crawlFlags, urls []string) (s ops.Submission, err error) {
	flags, ctx := cmd.Flags(), cmd.Context()
	s.Request = f.request
	if flags.Changed("depth") {
		s.Request.Depth = &f.depth
	}
	if s.Cleared, err = clearedFields(cmd, f.reset); err != nil {
		return s, err
	}
	switch {
	case flags.Changed("max-pages") && f.request.MaxPages < 1:
		return s, usagef("--max-pages must be 1 or more")
	case f.urlFile == "-" && slices.Contains(f.headers, "@-"):
		return s, usagef("--urls and --header cannot both read standard input")
	}
	for _, url := range urls {
		if seed.Typed(url) == "" || url == "-" {
			return s, usagef("an argument is not a URL; to read a list, give --urls FILE or --urls -")
		}
		// "sites.txt" would pass for a host's name.
		if file, err := os.Stat(url); err == nil && file.Mode().IsRegular() && !strings.Contains(url, "://") {
			return s, usagef("%s is a file: give --urls to read it, or start it with https:// if it is a site", url)
		}
	}
	s.Header, err = a.readHeaders(ctx, f.headers)
	if err != nil {
		return s, err
	}
	var listed []string
	if f.urlFile != "" {
		err := a.readInput(ctx, "--urls", f.urlFile, func(r io.Reader) (err error) {
			listed, err = seed.URLList(r)
			return err
		})
		if err != nil {
			return s, err
		}
	}
	s.Request.URLs = slices.Concat(urls, listed)
	if len(s.Request.URLs) == 0 {
		if f.request.Since == "" {
			return s, usagef("give a URL, --urls FILE or --since RUN, as in `baleen crawl docs.example.com`")
		}
	} else {
		whole := s.Request.WithDefaults()
		whole.Since = "" // it may be "latest" or a folder, and not yet an id
		if err := whole.Validate(); err != nil {
			return s, usagef("%v", err)
		}
	}
	if f.request.Since != "" {
		s.Request.Since, err = a.resolveRunArg(f.request.Since)
	}
	return s, err
}

// withCrawler calls use with a back end that can crawl, and a context that the interrupt does not end.
func (a *app) withCrawler(interrupt context.Context, detach bool, use func(context.Context, *backend) error) error {
	starting, stop := a.deferInterrupt(interrupt)
	defer stop()
	return a.withBackend(starting, fetching, func(b *backend) error {
		if detach && b.inProcess() {
			return usagef("--detach needs --server, as a local crawl lives in this process")
		}
		return use(starting, b)
	})
}

func (a *app) crawl(interrupt context.Context, s ops.Submission, detach bool) error {
	return a.withCrawler(interrupt, detach, func(starting context.Context, b *backend) error {
		if s.Request.Since != "" {
			earlier, err := b.earlierCrawl(starting, &s.Request)
			if err != nil {
				return err
			}
			s.Request.Since = earlier.ID
		}
		if err := b.prepare(starting); err != nil {
			return err
		}
		info, err := b.Submit(starting, s)
		if err != nil {
			return err
		}
		return a.reportStarted(interrupt, b, info, detach)
	})
}

// reportStarted follows a new run to its end, or with detach only names it.
func (a *app) reportStarted(interrupt context.Context, b *backend, info run.Info, detach bool) error {
	switch {
	case !detach || interrupt.Err() != nil:
		a.notef("Run %s: crawling %s", info.ID, subject(&info))
		defer a.removeExpired(interrupt, b)
		return a.followToEnd(interrupt, b, info)
	case a.json:
		return a.printJSON(info)
	}
	_, err := fmt.Fprintln(a.stdout, info.ID)
	return err
}

// earlierCrawl finds the run that a request's Since names. Where URLs are given, latest means the last crawl of those.
func (b *backend) earlierCrawl(ctx context.Context, r *run.Request) (run.Info, error) {
	kind, seeds := "ended crawls", seedIDs(r.URLs)
	if len(seeds) > 0 {
		kind += " of these URLs"
	}
	return b.findRun(ctx, r.Since, kind, func(info *run.Info) bool {
		sameSeeds := len(seeds) == 0 || slices.Equal(seeds, seedIDs(info.Request.URLs))
		return info.Ended() && info.Kind == run.KindCrawl && sameSeeds
	})
}

func seedIDs(urls []string) (ids []run.PageID) {
	for _, url := range urls {
		ids = append(ids, run.PageIDOf(seed.Canonical(url)))
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
