package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"baleen/internal/ops"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

const (
	defaultSample = 30
	// mapLifetime removes a server's run if this command does not live to do so.
	mapLifetime = run.Duration(time.Hour)
)

// siteMap is what a crawl would fetch.
type siteMap struct {
	URLs  []string    `json:"urls"`
	Paths []pathCount `json:"paths"`
	// Unread counts the URLs whose pages were not fetched, and whose links are therefore unknown.
	Unread int `json:"unread"`
	// LeftOut counts, by reason, the URLs that were found and would give no page.
	LeftOut map[reason.Code]int `json:"leftOut,omitempty"`
	Limit   run.Limit           `json:"limit,omitempty"`
}

func (a *app) mapCommand() *cobra.Command {
	var (
		f          crawlFlags
		onlyCounts bool
	)
	cmd := &cobra.Command{
		Use: "map URL...", Short: "List what a crawl would fetch, with counts by path",
		Long: `List what a crawl with the same flags would fetch. It reads the site's sitemaps and llms.txt, and the links
of a sample of its pages. The URLs go to standard output, and their counts by path to standard error. Nothing is kept.`,
		Example: `  baleen map docs.example.com --counts
  baleen map docs.example.com --exclude '^/(de|fr)/' > urls.txt`,
		RunE: func(cmd *cobra.Command, urls []string) error {
			if len(urls) == 0 && f.urlFile == "" {
				return usagef("give a URL, as in `baleen map docs.example.com`")
			}
			if f.request.Sample < 1 {
				return usagef("--sample must be 1 or more")
			}
			s, err := a.submission(cmd, &f, urls)
			if err != nil {
				return err
			}
			s.Request.Lifetime = mapLifetime
			starting, stop := a.deferInterrupt(cmd.Context())
			defer stop()
			return a.withBackend(starting, fetchingInMemory, func(b *backend) error {
				return a.mapSite(cmd.Context(), b, s, onlyCounts)
			})
		},
	}
	cmd.Flags().IntVar(&f.request.Sample, "sample", defaultSample, "fetch at most `N` pages, to read their links")
	cmd.Flags().BoolVar(&onlyCounts, "counts", false, "print only the counts by path")
	f.add(cmd)
	a.jsonFlag(cmd, "the URLs and the counts as JSON")
	a.backendFlags(cmd)
	return cmd
}

func (a *app) mapSite(interrupt context.Context, b *backend, s ops.Submission, onlyCounts bool) error {
	ctx := context.WithoutCancel(interrupt)
	info, err := b.Submit(ctx, s)
	if err != nil {
		return err
	}
	defer func() { // if either fails, the lifetime removes the run
		_, _ = b.Cancel(ctx, info.ID)
		_ = b.remove(ctx, info.ID)
	}()
	if err := a.follow(interrupt, b, &info); err != nil {
		return err
	}
	m, err := readMap(interrupt, b, &info)
	if err != nil {
		return err
	}
	if len(m.URLs) == 0 {
		fmt.Fprint(a.stderr, b.whyEmpty(ctx, &info), b.privateSeeds(ctx, &info))
		return exitForRun(&info)
	}
	return a.printMap(&m, &info, onlyCounts)
}

func readMap(ctx context.Context, b *backend, info *run.Info) (siteMap, error) {
	m := siteMap{LeftOut: map[reason.Code]int{}, Limit: info.Limit}
	for record, err := range tenantops.AllRecords(ctx, b, info.ID, ops.Query{}) {
		switch {
		case err != nil:
			return m, err
		case record.Outcome == run.Accepted, record.Outcome == run.Duplicate:
			m.URLs = append(m.URLs, record.URL)
		case record.Reason == reason.LimitReached && record.Rule != string(run.LimitPages):
			m.URLs = append(m.URLs, record.URL)
			m.Unread++
		default:
			m.LeftOut[cmp.Or(record.Reason, reason.PromptInjection)]++ // a quarantined page has no reason
		}
	}
	slices.Sort(m.URLs)
	m.Paths = countByPath(m.URLs)
	return m, nil
}

func (a *app) printMap(m *siteMap, info *run.Info, onlyCounts bool) error {
	if a.json {
		return a.printJSON(m)
	}
	var counts strings.Builder
	width := len(count(len(m.URLs))) + 2
	for _, p := range m.Paths {
		fmt.Fprintf(&counts, "%*s  %s%s\n", width, count(p.URLs), strings.Repeat("  ", p.Level), p.Path)
	}
	fmt.Fprintf(&counts, "\nA crawl would fetch %s.\n", counted(len(m.URLs), "URL"))
	if m.Unread > 0 {
		fmt.Fprintf(&counts, "It may find more: the links of %s were not read. --sample N reads more.\n",
			counted(m.Unread, "page"))
	}
	if m.Limit != "" {
		fmt.Fprintf(&counts, "The list stops at %s.\n", limitOf(info))
	}
	var leftOut []string
	for _, code := range byCountDescending(m.LeftOut) {
		leftOut = append(leftOut, count(m.LeftOut[code])+" "+string(code))
	}
	if len(leftOut) > 0 {
		fmt.Fprintf(&counts, "Left out: %s.\n", strings.Join(leftOut, ", "))
	}
	if onlyCounts {
		_, err := fmt.Fprint(a.stdout, counts.String())
		return err
	}
	_, err := fmt.Fprintln(a.stdout, strings.Join(m.URLs, "\n"))
	fmt.Fprint(a.stderr, "\n", counts.String())
	return err
}
