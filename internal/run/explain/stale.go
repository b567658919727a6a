package explain

import (
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"baleen/internal/run"
)

// Stale says when a stale record's copy was fetched, and why there is no newer one.
func Stale(r *run.Record) string {
	failure := run.Record{Reason: r.Stale.Reason, Rule: r.Stale.Rule, HTTPStatus: r.Stale.HTTPStatus}
	return "this is the copy of " + r.RetrievedAt.UTC().Format(time.DateOnly) +
		", as the page could not be reached: " + Cause(&failure)
}

// StalePages says how many of a run's accepted pages are copies.
func StalePages(c run.Counts) string {
	return english.Plural(c.Stale, "accepted page is a stale copy", "accepted pages are stale copies") +
		" of what could not be reached"
}

// Changes sums up how a recrawl differs from the earlier run.
func Changes(c run.Counts) string {
	var parts []string
	add := func(change run.Change) {
		parts = append(parts, humanize.Comma(int64(c.Changes[change]))+" "+string(change))
	}
	for _, change := range []run.Change{run.New, run.Changed, run.Unchanged, run.Gone} {
		add(change)
	}
	for _, rare := range []run.Change{run.NowBlocked, run.Stale} {
		if c.Changes[rare] > 0 {
			add(rare)
		}
	}
	return strings.Join(parts, ", ")
}
