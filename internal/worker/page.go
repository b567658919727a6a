package worker

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/convert"
	"baleen/internal/run/scope"
	"baleen/internal/worker/document"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

// maxValidator is the length of the longest ETag or Last-Modified that is stored.
const maxValidator = 256

// candidate is an address at which a job's page may be found.
type candidate struct {
	url       string
	header    http.Header
	selection run.Selection
	// negotiate asks for Markdown before HTML.
	negotiate bool
}

// doPage tries the job's addresses in turn. It reports the failure of the job's own URL if none works.
func (j *jobRun) doPage(ctx context.Context) *message.Result {
	var own *message.Result
	for _, c := range j.candidates(ctx) {
		res := j.fetchPage(ctx, c, j.job.Previous)
		// A server with no Markdown for a page may refuse, where it should send the page.
		status := res.Record.HTTPStatus
		if c.negotiate && (status == http.StatusNotFound || status == http.StatusNotAcceptable) {
			c.negotiate = false
			res = j.fetchPage(ctx, c, j.job.Previous)
		}
		switch r := &res.Record; {
		case c.selection == run.AsRequested && isMissing(res):
			own = res
		case c.selection == run.AsRequested, res.NotModified, r.Decision != "" && !isMissing(res):
			return res
		case r.HTTPStatus == http.StatusTooManyRequests || res.RetryAfter > 0:
			return res // the site wants a pause, not another request
		}
	}
	return own
}

// isMissing says whether an address had no content, so that another one is worth a try.
// Object stores answer 403 for what they do not have.
func isMissing(res *message.Result) bool {
	return res.Record.LacksContent() && !res.Transient
}

func (j *jobRun) candidates(ctx context.Context) (list []candidate) {
	suggested, ok := j.askResolver(ctx)
	if ok {
		list = append(list, suggested)
	}
	own := candidate{url: j.job.URL, selection: run.AsRequested, negotiate: j.job.Options.PreferMarkdown}
	alternate := candidate{url: j.job.Alternate, selection: run.ByLLMS}
	switch {
	case j.job.Alternate == "":
		return append(list, own)
	case j.job.Options.PreferMarkdown:
		return append(list, alternate, own)
	default: // some sites have only the Markdown that their llms.txt names
		return append(list, own, alternate)
	}
}

func (j *jobRun) requestFor(c candidate) fetch.Request {
	request := j.request(c.url)
	request.FirstHeader = c.header
	request.Accept, request.Documents = j.reads, j.documentLimits()
	request.Header.Set("Accept", convert.AcceptHeader(c.negotiate))
	// Only the host that the caller named can open an intranet.
	if request.Seed && c.selection == run.ByResolver {
		if u, err := weburl.Parse(c.url); err != nil || u.Hostname() != j.url.Hostname() {
			request.Seed, request.Reach = false, guard.Public
		}
	}
	return request
}

// fetchPage fetches one address, and follows meta refreshes like redirects.
func (j *jobRun) fetchPage(ctx context.Context, c candidate, previous *message.Previous) *message.Result {
	request := j.requestFor(c)
	conditional := previous != nil && j.sameFingerprint(ctx, previous)
	if conditional && previous.ETag != "" {
		request.Header.Set("If-None-Match", previous.ETag)
	}
	if conditional && previous.LastModified != "" {
		request.Header.Set("If-Modified-Since", previous.LastModified)
	}

	j.release()
	timer := j.metrics.time("fetch")
	response, err := j.web.Get(ctx, request)
	timer.ObserveDuration()
	defer func() { response.Release() }()
	for {
		if err == nil && conditional && response.Status == http.StatusNotModified {
			if response.URL.String() != previous.FinalURL { // the answer is about some other page
				return j.fetchPage(ctx, c, nil)
			}
			if !j.sheetsUnchanged(ctx, response, previous.StyleSheets) {
				return j.fetchPage(ctx, c, nil)
			}
			return j.notModified(response)
		}
		if err == nil {
			err = statusError(response, reason.HTTPError)
		}
		if err != nil {
			return failure(j.explainSkip(err, response), response)
		}
		if c.selection == run.ByLLMS && response.MediaType == fetch.TypeText {
			response.MediaType = fetch.TypeMarkdown // many servers know no type for .md
		} else if c.selection == run.ByLLMS && response.MediaType != fetch.TypeMarkdown {
			return failure(reason.New(reason.UnsupportedContentType, fetch.RuleMediaType), response)
		}
		if fetch.IsDocument(response.MediaType) {
			j.reportDownload(ctx, c)
		}
		doc, extractErr := j.read(ctx, response)
		if extractErr != nil {
			return failure(extractErr, response)
		}
		if doc.Refresh == "" {
			res := j.scanAndAccept(ctx, c, response, doc)
			j.noteRendering(res)
			return res
		}
		from, target := response, strings.Clone(doc.Refresh)
		j.release()
		from.Release()
		response, err = j.web.Follow(ctx, request, from, target)
	}
}

// sameFingerprint reports whether an unchanged page would give the result that it gave before.
// It scans an empty text to learn the scanner's version.
func (j *jobRun) sameFingerprint(ctx context.Context, previous *message.Previous) bool {
	probe := verdict.Judge(ctx, j.scanner, j.job.Policy, nil)
	return probe.Decision == verdict.Safe && previous.Fingerprint == j.fingerprint(probe)
}

// fingerprint is a hash of all that shapes a page's result, other than the page.
func (j *jobRun) fingerprint(judged verdict.Verdict) string {
	parts, _ := json.Marshal([]any{
		judged.ScannerVersion, judged.PolicyVersion, extract.Version, j.cfg.MaxLinks, j.job.Settings, j.job.Areas,
		j.job.Exceptions, document.Version,
	})
	return run.PageIDOf(string(parts)).String()
}

func (j *jobRun) notModified(response *fetch.Response) *message.Result {
	res := &message.Result{NotModified: true, MovedTo: j.movedTo(j.job.Previous.FinalURL)}
	recordResponse(res, response)
	return res
}

// movedTo returns the final URL of a seed that redirected to another page, or "".
func (j *jobRun) movedTo(final string) string {
	if !j.isSeed() || scope.Canonical(final) == scope.Canonical(j.url.String()) {
		return ""
	}
	return final
}

// parse converts a response, or what a browser has made of it if that is not nil.
func (j *jobRun) parse(ctx context.Context, response *fetch.Response, rendered []byte) (*extract.Document, error) {
	final := response.URL
	if rendered != nil {
		final = j.withRoute(final)
	}
	if j.containsSecret(final.String()) { // a redirect to a signed URL, say
		final, _ = final.Resolve(final.Origin() + final.Path())
		if j.containsSecret(final.String()) {
			return nil, reason.New(reason.SecretInURL, "")
		}
	}
	options := j.job.Options.Extract()
	options.MaxSecurityText, options.MaxLinks = j.cfg.MaxSecurityText, j.cfg.MaxLinks
	options.Redact = j.redact
	j.loadSheetsFor(response)
	page := extract.Page{
		URL: final, MediaType: response.MediaType, ContentType: response.ContentType, Body: response.Body,
		Header: response.Header, Stored: []string{j.validator(response, "ETag"), j.validator(response, "Last-Modified")},
		Rendered: rendered,
	}
	if fetch.IsDocument(page.MediaType) {
		return j.convertDocument(ctx, page, options)
	}
	return j.convertWithSheets(ctx, page, options)
}

// validator returns a header's value if it is fit to store and to send back.
func (j *jobRun) validator(response *fetch.Response, name string) string {
	value := response.Header.Get(name)
	unprintable := func(r rune) bool { return r < ' ' || r > '~' }
	if len(value) > maxValidator || strings.ContainsFunc(value, unprintable) || j.containsSecret(value) {
		return ""
	}
	return value
}
