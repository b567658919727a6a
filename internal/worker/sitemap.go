package worker

import (
	"context"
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
	// entriesPerScan keeps a scan small, and so the search for a hostile entry short.
	entriesPerScan = 200
	// maxRescans bounds that search in one file. Past it, a hostile entry takes its neighbours with it.
	maxRescans = 20_000
)

// doSource reads a file that lists URLs: robots.txt, a sitemap, a feed or llms.txt.
// Only the entries that pass the scan leave the worker.
func (j *jobRun) doSource(ctx context.Context) *message.Result {
	read := j.readList
	if j.job.Source == run.SourceRobots {
		read = j.readRobots
	}
	res, list := read(ctx)
	if list.Truncated {
		res.Record.Warnings = append(res.Record.Warnings, run.WarnTruncated)
	}
	rescans := maxRescans
	pages := j.scanEntries(ctx, list.Pages, &rescans)
	sitemaps := j.scanEntries(ctx, list.Sitemaps, &rescans)
	if len(pages)+len(sitemaps) < len(list.Pages)+len(list.Sitemaps) {
		res.Record.Warnings = append(res.Record.Warnings, run.WarnBlocked)
	}
	res.Links, res.Refused = j.checkLinks(pages, j.reach())
	j.refuseDisallowed(ctx, res)
	named, refused := j.checkLinks(sitemaps, j.reach())
	res.Sitemaps = slices.DeleteFunc(named, func(sitemap string) bool { return refused[sitemap] != nil })
	return res
}

func (j *jobRun) readRobots(ctx context.Context) (res *message.Result, list sitemap.List) {
	site, _, err := j.robots.get(ctx, j.url.Origin(), j.reach())
	if err != nil {
		return failure(err, nil), list
	}
	named := site.Rules.Sitemaps
	if len(named) == 0 {
		named = []string{"/sitemap.xml"}
	}
	for _, written := range named {
		if u, err := j.url.Resolve(written); err == nil {
			entry := sitemap.Entry{URL: u.WithoutFragment().String(), AsWritten: weburl.AsWritten(j.url, written, u)}
			list.Sitemaps = append(list.Sitemaps, entry)
		}
	}
	return &message.Result{Record: run.Record{HTTPStatus: site.Status}}, list
}

func (j *jobRun) readList(ctx context.Context) (res *message.Result, list sitemap.List) {
	request, parse := j.request(j.job.URL), sitemap.Sitemap
	// Sitemaps come under every type, HTML too.
	request.MaxBytes, request.Accept = sitemap.MaxBytes, anyMediaType
	if j.job.Source == run.SourceLLMS {
		request.MaxBytes, parse = 0, sitemap.LLMSText
		request.Accept = func(mediaType string) bool { return mediaType != fetch.TypeHTML && mediaType != fetch.TypeXHTML }
	}
	response, err := j.web.Get(ctx, request)
	defer response.Release()
	if err == nil {
		err = statusError(response, reason.HTTPError)
	}
	var parseErr error
	if err == nil {
		// A small file can reach the limits too, when it is gzipped or its URLs are relative.
		err = j.parseWithin(ctx, func() int64 { return 2 * sitemap.MaxBytes }, func() int64 {
			list, parseErr = parse(response.Body, response.URL)
			return listBytes(list)
		})
	}
	if err != nil {
		res = failure(err, response)
		if res.Record.HTTPStatus/100 != 4 && run.OutcomeOf(res.Record.Reason) != run.Skipped {
			res.Record.Warnings = []string{run.WarnUnreadable}
		}
		return res, sitemap.List{}
	}
	res = &message.Result{}
	recordResponse(res, response)
	// Many sites answer any path with a page. That is no sitemap, and no fault.
	if parseErr != nil && response.MediaType != fetch.TypeHTML {
		res.Record.Warnings = []string{run.WarnUnreadable}
	}
	return res, list
}

// listBytes is what a list takes until it is delivered: its entries with their copies, and the encoded result.
func listBytes(list sitemap.List) (size int64) {
	const entryBytes = 128
	for _, entries := range [][]sitemap.Entry{list.Pages, list.Sitemaps} {
		for _, entry := range entries {
			size += int64(entryBytes + 2*len(entry.URL) + len(entry.AsWritten))
		}
	}
	return size
}

// scanEntries returns the entries that pass the scan.
func (j *jobRun) scanEntries(ctx context.Context, entries []sitemap.Entry, rescans *int) (passed []extract.Link) {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e sitemap.Entry) bool { return j.containsSecret(e.URL) })
	for group := range slices.Chunk(entries, entriesPerScan) {
		passed = append(passed, j.bisect(ctx, group, rescans)...)
	}
	return passed
}

// bisect returns the entries of a group that pass the scan. It halves a blocked group until the hostile ones are alone.
func (j *jobRun) bisect(ctx context.Context, group []sitemap.Entry, rescans *int) (passed []extract.Link) {
	var text strings.Builder
	for _, entry := range group {
		text.WriteString(entry.URL + "\n")
	}
	judged := verdict.Judge(ctx, j.scannerWith(j.exceptionsAt(j.url)), j.job.Policy, []byte(text.String()))
	keepsWarned := j.job.Policy.WarnHandling == verdict.WarnStore
	switch {
	case judged.Decision == verdict.Safe, judged.Decision == verdict.Warn && keepsWarned:
		for _, entry := range group {
			passed = append(passed, extract.Link(entry))
		}
	case len(group) > 1 && *rescans > 0 && judged.Reason != reason.ScannerFailure:
		*rescans -= 2
		passed = j.bisect(ctx, group[:len(group)/2], rescans)
		passed = append(passed, j.bisect(ctx, group[len(group)/2:], rescans)...)
	}
	return passed
}
