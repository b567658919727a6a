package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"baleen/internal/worker/fault"
	"baleen/internal/worker/subresource"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

const (
	// A crawl can wait out a Crawl-delay for each sheet. The caller of an open cannot.
	crawlSheetTimeout, openSheetTimeout = 10 * time.Minute, 30 * time.Second
	// A crawl is one snapshot, where the run of a day's opens must see a site change.
	crawlSheetMaxAge, openSheetMaxAge = time.Hour, 5 * time.Minute
	// maxStoredSheetBytes bounds the addresses in a record. A page with more gets no conditional request.
	maxStoredSheetBytes = 4 << 10
)

var errSheetNotFetched = errors.New("a style sheet has not been fetched yet")

func decodeSheet(response *fetch.Response) (sheet *extract.StyleSheet, size int, err error) {
	sheet, err = extract.ParseStyleSheet(response.URL, response.ContentType, response.Body)
	if err != nil {
		return nil, 0, fmt.Errorf("parsing a style sheet: %w", err)
	}
	return sheet, sheet.Size(), nil
}

// loadSheetsFor gives the job a loader for the page that has just answered.
func (j *jobRun) loadSheetsFor(response *fetch.Response) {
	j.sheets = j.sheetCache.For(j.subresourcePage(response))
}

func (j *jobRun) subresourcePage(response *fetch.Response) subresource.Page {
	page := subresource.Page{
		URL: response.URL, Run: j.job.Run, Login: j.login, Reach: response.Reach, Accept: "text/css,*/*;q=0.1",
		Requests: &j.subrequests,
		Allow:    j.allowSubresource, Interval: j.job.Interval, Timeout: crawlSheetTimeout, MaxAge: crawlSheetMaxAge,
	}
	if j.job.Open {
		page.Timeout, page.MaxAge = openSheetTimeout, openSheetMaxAge
	}
	return page
}

// allowSubresource holds a request to robots.txt, but not to the run's scope. It is safe for concurrent use.
func (j *jobRun) allowSubresource(ctx context.Context, u weburl.URL, reach guard.Reach) (time.Duration, error) {
	if j.cfg.IgnoreRobots {
		return 0, nil
	}
	site, _, err := j.robots.get(ctx, u.Origin(), reach)
	if err != nil {
		return 0, err
	}
	return site.Rules.CrawlDelay, checkRobots(site.Rules, u)
}

// convertWithSheets converts a page with the sheets that the worker has. If that shows others to be needed, it
// fetches them and starts again, so that no page holds a core or a parse tree while it waits for a site.
func (j *jobRun) convertWithSheets(
	ctx context.Context, page extract.Page, options extract.Options,
) (*extract.Document, error) {
	var missing []weburl.URL
	options.StyleSheet = func(u weburl.URL) (*extract.StyleSheet, error) {
		r, err := j.sheets.Cached(u)
		switch {
		case err != nil:
			return nil, err
		case r == nil:
			missing = append(missing, u)
			return nil, errSheetNotFetched
		}
		if caught, ok := errors.AsType[*fault.Panic](r.Err); ok {
			panic(caught)
		}
		// A browser would apply a sheet that is past our limits, so the page cannot be judged without it.
		if cause := reason.Of(r.Err); cause != nil && cause.Code == reason.ContentTooLarge {
			return nil, cause
		}
		return r.Value, nil
	}
	for {
		doc, err := j.convert(ctx, page, options)
		if !errors.Is(err, errSheetNotFetched) {
			return doc, err
		}
		if err := j.fetchSheets(ctx, missing); err != nil {
			return nil, err
		}
		missing = nil
	}
}

// fetchSheets gets sheets, and all that they import.
func (j *jobRun) fetchSheets(ctx context.Context, addresses []weburl.URL) error {
	defer j.metrics.time("fetch").ObserveDuration()
	seen := map[weburl.URL]bool{}
	for len(addresses) > 0 {
		if err := j.sheets.Fetch(ctx, addresses); err != nil {
			return err
		}
		var imports []weburl.URL
		for _, u := range addresses {
			if r, _ := j.sheets.Cached(u); r.Err == nil && !seen[u] {
				imports = append(imports, r.Value.Imports()...)
			}
			seen[u] = true
		}
		addresses = slices.DeleteFunc(imports, func(u weburl.URL) bool { return seen[u] })
	}
	return nil
}

// listSheets returns what a recrawl needs to check a page's sheets, as run.Validators.StyleSheets spells it,
// and whether that is fit to store.
func (j *jobRun) listSheets(page *verdict.Accepted, addresses []string) (list string, fit bool) {
	var entries []string
	for _, address := range addresses {
		u, _ := weburl.Parse(address)
		r, _ := j.sheets.Cached(u)
		if r == nil || !page.Covers(address) || j.containsSecret(address) || u.HasUserinfo() {
			return "", false
		}
		entries = append(entries, address+"#"+r.Hash)
	}
	list = strings.Join(entries, " ")
	return list, len(list) <= maxStoredSheetBytes
}

// sheetsUnchanged reports whether a page that answered 304 still looks as it did. A sheet that is out of reach
// just now counts as unchanged, since the earlier copy is better than one made without it.
func (j *jobRun) sheetsUnchanged(ctx context.Context, response *fetch.Response, list string) bool {
	var addresses []weburl.URL
	before := map[weburl.URL]string{}
	for entry := range strings.FieldsSeq(list) {
		address, hash, _ := strings.Cut(entry, "#")
		u, _ := weburl.Parse(address) // The guard refuses the zero URL.
		addresses = append(addresses, u)
		before[u] = hash
	}
	j.loadSheetsFor(response)
	if err := j.sheets.Fetch(ctx, addresses); err != nil {
		return false
	}
	return !slices.ContainsFunc(addresses, func(u weburl.URL) bool {
		r, _ := j.sheets.Cached(u)
		return r.Hash != before[u] && !r.Transient
	})
}
