package worker

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/worker/sitemap"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

const (
	// maxSitemapBytes is the sitemap protocol's own limit.
	maxSitemapBytes = 50 << 20
	// entriesPerScan keeps a scan small, and so the search for a hostile entry short.
	entriesPerScan = 200
	// maxRescans bounds that search in one file. Past it, a hostile entry takes its neighbours with it.
	maxRescans = 20_000
)

// source reads a file that names pages. Its entries are hints: only those that pass the scan leave the worker.
func (v *visit) source(ctx context.Context) *message.Result {
	read := v.readList
	if v.job.Source == run.SourceRobots {
		read = v.readRobots
	}
	res, list := read(ctx)
	if list.Truncated {
		res.Record.Warnings = append(res.Record.Warnings, run.WarnTruncated)
	}
	rescans := maxRescans
	pages, sitemaps := v.passing(ctx, list.Pages, &rescans), v.passing(ctx, list.Sitemaps, &rescans)
	if len(pages)+len(sitemaps) < len(list.Pages)+len(list.Sitemaps) {
		res.Record.Warnings = append(res.Record.Warnings, run.WarnBlocked)
	}
	res.Links, res.Refused = v.checkLinks(pages, v.reach())
	named, refused := v.checkLinks(sitemaps, v.reach())
	res.Sitemaps = slices.DeleteFunc(named, func(sitemap string) bool { return refused[sitemap] != nil })
	return res
}

func (v *visit) readRobots(ctx context.Context) (res *message.Result, list sitemap.List) {
	site, _, err := v.robots.get(ctx, v.url.Origin(), v.reach())
	if err != nil {
		return failure(err, nil), list
	}
	named := site.Rules.Sitemaps
	if len(named) == 0 {
		named = []string{"/sitemap.xml"}
	}
	for _, written := range named {
		if u, err := v.url.Resolve(written); err == nil {
			list.Sitemaps = append(list.Sitemaps, sitemap.Entry{URL: u.WithoutFragment().String(), AsWritten: weburl.AsWritten(v.url, written, u)})
		}
	}
	return &message.Result{Record: run.Record{HTTPStatus: site.Status}}, list
}

func (v *visit) readList(ctx context.Context) (res *message.Result, list sitemap.List) {
	request, parse := v.request(v.job.URL), sitemap.Sitemap
	// Sitemaps come under every type, HTML too.
	request.MaxBytes, request.Accept = maxSitemapBytes, func(string) bool { return true }
	if v.job.Source == run.SourceLLMS {
		request.MaxBytes, parse = 0, sitemap.LLMSText
		request.Accept = func(mediaType string) bool { return mediaType != fetch.TypeHTML && mediaType != fetch.TypeXHTML }
	}
	response, err := v.web.Get(ctx, request)
	defer response.Release()
	if err == nil {
		err = statusError(response, reason.HTTPError)
	}
	if err == nil {
		err = v.memory.parsers.Acquire(ctx, 1)
	}
	if err != nil {
		res = failure(err, response)
		if res.Record.HTTPStatus/100 != http.StatusNotFound/100 && run.OutcomeOf(res.Record.Reason) != run.Skipped {
			res.Record.Warnings = []string{run.WarnUnreadable}
		}
		return res, list
	}
	defer v.memory.parsers.Release(1)
	res = &message.Result{}
	describe(res, response)
	// Many sites answer any path with a page. That is no sitemap, and no fault.
	if list, err = parse(response.Body, response.URL); err != nil && response.MediaType != fetch.TypeHTML {
		res.Record.Warnings = []string{run.WarnUnreadable}
	}
	return res, list
}

// passing returns the entries that pass the scan.
func (v *visit) passing(ctx context.Context, entries []sitemap.Entry, rescans *int) (passed []extract.Link) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e sitemap.Entry) bool { return v.holdsSecret(e.URL) })
	for group := range slices.Chunk(entries, entriesPerScan) {
		passed = v.sift(ctx, group, passed, rescans)
	}
	return passed
}

// sift scans a group of entries, and halves it until the hostile ones stand alone.
func (v *visit) sift(ctx context.Context, group []sitemap.Entry, passed []extract.Link, rescans *int) []extract.Link {
	var text strings.Builder
	for _, entry := range group {
		text.WriteString(entry.URL + "\n")
	}
	switch judged := verdict.Judge(ctx, v.scanner, v.job.Policy, []byte(text.String())); {
	case judged.Decision != verdict.Block && !judged.Quarantine:
		for _, entry := range group {
			passed = append(passed, extract.Link(entry))
		}
	case len(group) > 1 && *rescans > 0 && judged.Reason != reason.ScannerFailure:
		*rescans -= 2
		passed = v.sift(ctx, group[:len(group)/2], passed, rescans)
		passed = v.sift(ctx, group[len(group)/2:], passed, rescans)
	}
	return passed
}
