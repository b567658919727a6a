package worker

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/secrets"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

const (
	acceptMarkdown = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.5"
	maxValidator   = 256
)

// candidate is an address at which a job's page may be found.
type candidate struct {
	url       string
	header    http.Header
	selection run.Selection
	// negotiate asks for Markdown before HTML.
	negotiate bool
}

// page tries the job's addresses in turn. It reports the failure of the job's own URL if none works.
func (v *visit) page(ctx context.Context) *message.Result {
	var own *message.Result
	for _, c := range v.candidates(ctx) {
		res := v.read(ctx, c, v.job.Previous)
		// A server with no Markdown for a page may refuse, where it should send the page.
		if c.negotiate && (res.Record.HTTPStatus == http.StatusNotFound || res.Record.HTTPStatus == http.StatusNotAcceptable) {
			c.negotiate = false
			res = v.read(ctx, c, v.job.Previous)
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

func (v *visit) candidates(ctx context.Context) (list []candidate) {
	if suggested, ok := v.suggestion(ctx); ok {
		list = append(list, suggested)
	}
	own := candidate{url: v.job.URL, selection: run.AsRequested, negotiate: v.job.Options.PreferMarkdown}
	alternate := candidate{url: v.job.Alternate, selection: run.ByLLMS}
	switch {
	case v.job.Alternate == "":
		return append(list, own)
	case v.job.Options.PreferMarkdown:
		return append(list, alternate, own)
	default: // some sites have only the Markdown that their llms.txt names
		return append(list, own, alternate)
	}
}

func (v *visit) requestFor(c candidate) fetch.Request {
	request := v.request(c.url)
	request.FirstHeader = c.header
	if c.negotiate {
		request.Header.Set("Accept", acceptMarkdown)
	}
	// Only the host that the caller named can open an intranet.
	if request.Seed && c.selection == run.ByResolver {
		if u, err := weburl.Parse(c.url); err != nil || u.Hostname() != v.url.Hostname() {
			request.Seed, request.Reach = false, guard.Public
		}
	}
	return request
}

// read fetches one address, and follows meta refreshes like redirects.
func (v *visit) read(ctx context.Context, c candidate, previous *message.Previous) *message.Result {
	request := v.requestFor(c)
	conditional := previous != nil && v.askIfChanged(ctx, previous, request.Header)

	v.release()
	stop := v.metrics.time("fetch")
	response, err := v.web.Get(ctx, request)
	stop()
	defer func() { response.Release() }()
	for {
		if err == nil && conditional && response.Status == http.StatusNotModified {
			if response.URL.String() != previous.FinalURL { // the answer is about some other page
				return v.read(ctx, c, nil)
			}
			return v.notModified(response)
		}
		if err == nil {
			err = statusError(response, reason.HTTPError)
		}
		if err != nil {
			return failure(err, response)
		}
		if c.selection == run.ByLLMS && response.MediaType == fetch.TypeText {
			response.MediaType = fetch.TypeMarkdown // many servers know no type for .md
		} else if c.selection == run.ByLLMS && response.MediaType != fetch.TypeMarkdown {
			return failure(reason.New(reason.UnsupportedContentType, fetch.RuleMediaType), response)
		}
		doc, extractErr := v.parse(ctx, response)
		if extractErr != nil {
			return failure(extractErr, response)
		}
		if doc.Refresh == "" {
			return v.judge(ctx, c, response, doc)
		}
		from, target := response, strings.Clone(doc.Refresh)
		v.release()
		from.Release()
		response, err = v.web.Follow(ctx, request, from, target)
	}
}

// askIfChanged makes a request conditional, if the page would come out as it did before.
func (v *visit) askIfChanged(ctx context.Context, previous *message.Previous, header http.Header) bool {
	probe := verdict.Judge(ctx, v.scanner, v.job.Policy, nil)
	if probe.Decision != verdict.Safe || previous.Fingerprint != v.fingerprint(probe) {
		return false
	}
	if previous.ETag != "" {
		header.Set("If-None-Match", previous.ETag)
	}
	if previous.LastModified != "" {
		header.Set("If-Modified-Since", previous.LastModified)
	}
	return true
}

func (v *visit) fingerprint(judged verdict.Verdict) string {
	parts, _ := json.Marshal([]any{
		judged.ScannerVersion, judged.PolicyVersion, extract.Version, v.cfg.MaxLinks, v.job.Settings, v.job.Areas,
	})
	return run.PageIDOf(string(parts)).String()
}

func (v *visit) notModified(response *fetch.Response) *message.Result {
	res := &message.Result{NotModified: true, MovedTo: v.movedTo(v.job.Previous.FinalURL)}
	describe(res, response)
	return res
}

func (v *visit) movedTo(final string) string {
	if !v.isSeed() || scope.Canonical(final) == scope.Canonical(v.url.String()) {
		return ""
	}
	return final
}

func (v *visit) parse(ctx context.Context, response *fetch.Response) (*extract.Document, error) {
	final := response.URL
	if v.holdsSecret(final.String()) { // a redirect to a signed URL, say
		if final, _ = final.Resolve(final.Origin() + final.Path()); v.holdsSecret(final.String()) {
			return nil, reason.New(reason.SecretInURL, "")
		}
	}
	options := v.job.Options.Extract()
	options.MaxSecurityText, options.MaxLinks, options.Redact = v.cfg.MaxSecurityText, v.cfg.MaxLinks, v.redact
	return v.extract(ctx, extract.Page{
		URL: final, MediaType: response.MediaType, ContentType: response.ContentType, Body: response.Body,
		Header: response.Header, Stored: []string{v.validator(response, "ETag"), v.validator(response, "Last-Modified")},
	}, options)
}

// validator returns a header's value if it is fit to store and to send back.
func (v *visit) validator(response *fetch.Response, name string) string {
	value := response.Header.Get(name)
	if len(value) > maxValidator || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) || v.holdsSecret(value) {
		return ""
	}
	return value
}

func (v *visit) holdsSecret(text string) bool {
	_, count := v.redactLogin([]byte(text))
	return count > 0 || secrets.InURL(text)
}
