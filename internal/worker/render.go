package worker

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/worker/browser"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// rendering is what a browser had to do with the page at hand.
type rendering struct {
	// wanted says that the page needs a browser, and done that it was read in one.
	wanted, done bool
	// rule says why a page that needs JavaScript is still without its content, and transient that this may pass.
	rule      string
	transient bool
}

// read converts a page, in a browser if it needs one and the job is for one. A navigation comes back as a refresh.
func (j *jobRun) read(ctx context.Context, response *fetch.Response) (*extract.Document, error) {
	j.rendering = rendering{rule: run.RuleRenderNever}
	doc, err := j.parse(ctx, response, nil)
	if err == nil && j.needsBrowser(response, doc) {
		doc, err = j.readInBrowser(ctx, response, doc)
	}
	if err == nil && doc.Refresh != "" {
		_, fragment, _ := strings.Cut(doc.Refresh, "#")
		j.route = strings.Clone(weburl.Route(fragment))
	}
	return doc, err
}

func (j *jobRun) needsBrowser(response *fetch.Response, doc *extract.Document) bool {
	isHTML := response.MediaType == fetch.TypeHTML || response.MediaType == fetch.TypeXHTML
	// A site that asks for a human is not answered with a browser.
	if !isHTML || j.job.Options.Render == run.RenderNever || doc.Refresh != "" || doc.Unusable == reason.BotChallenge {
		return false
	}
	return j.job.Options.RendersAll() || j.route != "" || doc.Unusable == reason.NeedsJavaScript || doc.AwaitsScript
}

func (j *jobRun) readInBrowser(
	ctx context.Context, response *fetch.Response, source *extract.Document,
) (*extract.Document, error) {
	j.rendering.wanted = true
	if !j.job.Render || j.browsers == nil {
		return j.withoutBrowser(source, run.RuleNoBrowser), nil
	}
	j.release() // Render slots are few, and the wait is long.
	requests := j.requestsOf(response)
	page, err := j.render(ctx, response, requests)
	if cause := reason.Of(err); cause != nil && cause.Code == reason.NeedsJavaScript {
		if source, err = j.parse(ctx, response, nil); err != nil {
			return nil, err
		}
		return j.withoutBrowser(source, cause.Rule), nil
	}
	if err != nil {
		return nil, err
	}
	if page.Redirect != "" {
		return &extract.Document{Refresh: page.Redirect}, nil
	}
	doc, err := j.parse(ctx, response, page.HTML)
	if err != nil {
		return nil, err
	}
	j.rendering = rendering{wanted: true, done: true, rule: requests.emptyRule(), transient: requests.worthRetrying}
	doc.Warnings = append(doc.Warnings, requests.warnings(doc.Unusable != "")...)
	if page.SelectorMissing {
		doc.Warnings = append(doc.Warnings, run.WarnWaitFor)
	}
	return doc, nil
}

func (j *jobRun) render(
	ctx context.Context, response *fetch.Response, requests *pageRequests,
) (*browser.Result, error) {
	defer j.metrics.time("render").ObserveDuration()
	j.metrics.rendering.Inc()
	defer j.metrics.rendering.Dec()
	page := browser.Page{
		URL: j.withRoute(response.URL), Header: headerForBrowser(response), Body: response.Body, Answer: requests.answer,
	}
	if !j.job.Open { // An open sees the site as it is now.
		page.Group = requests.loader.Sharers()
	}
	page.Wait, page.Selector = j.job.Options.Wait()
	result, err := j.browsers.Render(ctx, page)
	j.metrics.countRender(err)
	if requests.panicked != nil {
		panic(requests.panicked)
	}
	if err == nil && requests.overLimit != nil {
		return nil, requests.overLimit
	}
	return result, err
}

// headerForBrowser has the browser show a page, and read it as the type that the worker took it for.
func headerForBrowser(response *fetch.Response) http.Header {
	header := response.Header.Clone()
	header.Del("Content-Disposition")
	_, parameters, _ := strings.Cut(response.ContentType, ";")
	// A browser never guesses UTF-8, although other encodings are seldom valid as that.
	hasNonASCII := utf8.RuneCount(response.Body) < len(response.Body)
	if parameters == "" && hasNonASCII && utf8.Valid(response.Body) {
		parameters = "charset=utf-8"
	}
	header.Set("Content-Type", response.MediaType+";"+parameters)
	return header
}

// withRoute returns the address of a rendered page.
func (j *jobRun) withRoute(fetched weburl.URL) weburl.URL {
	if u, err := fetched.Resolve(j.route); err == nil && j.route != "" {
		return u
	}
	return fetched
}

// withoutBrowser returns what the source has to show, unless the caller wanted nothing but a browser's reading.
func (j *jobRun) withoutBrowser(source *extract.Document, rule string) *extract.Document {
	j.rendering.rule = rule
	if j.job.Options.RendersAll() || source.Unusable == reason.EmptyContent && source.AwaitsScript {
		source.Unusable = reason.NeedsJavaScript
	}
	if source.Unusable == "" {
		source.Warnings = append(slices.Clip(source.Warnings), run.WarnNotRendered)
	}
	return source
}

// noteRendering adds to a page's result what a browser did, or could do.
func (j *jobRun) noteRendering(res *message.Result) {
	record := &res.Record
	if record.Reason == reason.NeedsJavaScript && record.Rule == "" {
		record.Rule, res.Transient = j.rendering.rule, j.rendering.transient
	}
	if !j.rendering.wanted {
		return
	}
	record.Rendered = j.rendering.done
	// The source may stay the same while all that its scripts show changes.
	record.Validators = run.Validators{}
	res.WantsBrowser = !j.job.Render && (record.Outcome != run.Blocked || j.job.Review)
	res.HasBrowser = j.browsers != nil
}
