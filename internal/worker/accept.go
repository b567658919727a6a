package worker

import (
	"context"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

// scanAndAccept has a page scanned. The result gets its text from the accepted page and from nothing else.
func (j *jobRun) scanAndAccept(
	ctx context.Context, c candidate, response *fetch.Response, doc *extract.Document,
) *message.Result {
	if j.job.Review {
		return j.review(ctx, response, doc)
	}
	res := &message.Result{}
	recordResponse(res, response)
	record := &res.Record
	record.SourceBytes = int64(len(response.Body))
	record.Warnings = doc.Warnings
	record.Selection = c.selection
	if c.negotiate && response.MediaType == fetch.TypeMarkdown {
		record.Selection = run.ByNegotiation
	}
	sourceHash := run.Hash(response.Body)
	j.saveRaw(response.Body, doc.SecurityText)
	response.Release()

	judged, page := j.judge(ctx, record, response.URL, doc)
	if page == nil {
		return res
	}

	if !judged.Quarantine && !j.job.Open && doc.Unusable != reason.BotChallenge {
		res.OtherLinks = doc.OtherLinks
		if c.selection == run.AsRequested {
			res.MovedTo = j.movedTo(page.URL())
		}
		res.Links, res.Refused = j.checkLinks(page.Links(), response.Reach)
		j.refuseDisallowed(ctx, res)
	}
	if doc.Unusable != "" {
		record.Refuse(reason.New(doc.Unusable, ""))
		return res
	}
	setContent(res, judged, page, doc)
	record.SourceHash = sourceHash
	if judged.Quarantine {
		return res
	}
	etag, modified := j.validator(response, "ETag"), j.validator(response, "Last-Modified")
	sheets, fit := j.listSheets(page, doc.StyleSheets)
	if fit && etag+modified != "" && page.Covers(etag) && page.Covers(modified) {
		record.Validators = run.Validators{
			ETag: etag, LastModified: modified, Fingerprint: j.fingerprint(judged), StyleSheets: sheets,
		}
	}
	return res
}

// judge has a document scanned, and records the verdict. The page is nil if it is blocked.
func (j *jobRun) judge(
	ctx context.Context, record *run.Record, final weburl.URL, doc *extract.Document,
) (verdict.Verdict, *verdict.Accepted) {
	record.SecurityTextBytes = len(doc.SecurityText)
	exceptions := j.exceptionsAt(final)
	timer := j.metrics.time("scan")
	judged, page := verdict.ScanAndAccept(ctx, j.scannerWith(exceptions), j.job.Policy, doc)
	timer.ObserveDuration()
	record.Decision = judged.Decision
	record.MaxSeverity, record.FindingIDs = judged.MaxSeverity, judged.FindingIDs
	record.ScannerVersion, record.PolicyVersion = judged.ScannerVersion, judged.PolicyVersion
	record.Exceptions = exceptions.used
	if page == nil {
		record.Refuse(reason.New(judged.Reason, ""))
	}
	return judged, page
}

// setContent gives a result the text of a page that passed, and its outcome.
func setContent(res *message.Result, judged verdict.Verdict, page *verdict.Accepted, doc *extract.Document) {
	record := &res.Record
	res.Markdown = page.Markdown()
	record.MarkdownBytes = len(res.Markdown)
	record.Redactions = doc.Redactions
	record.Content = run.Content{
		Title: page.Title(), FinalURL: page.URL(), MarkdownHash: run.Hash(res.Markdown),
		Withheld: judged.Withheld, Metadata: page.Metadata(),
	}
	record.Outcome = run.Accepted
	if judged.Quarantine {
		record.Outcome = run.Quarantined
	}
}

// checkLinks has the guard check each link as it was written, which the frontier never sees.
// A URL is refused only if every spelling of it is.
func (j *jobRun) checkLinks(links []extract.Link, reach guard.Reach) (urls []string, refused map[string]*reason.Error) {
	check := func(link extract.Link) *reason.Error {
		if link.AsWritten == "" {
			return nil
		}
		return reason.Of(j.guard.CheckLink(link.AsWritten, link.URL, reach))
	}
	urls = make([]string, len(links))
	refused = map[string]*reason.Error{}
	for i, link := range links {
		urls[i] = link.URL
		if cause := check(link); cause != nil {
			refused[link.URL] = cause
		}
	}
	for _, link := range links {
		if refused[link.URL] != nil && check(link) == nil {
			delete(refused, link.URL)
		}
	}
	return urls, refused
}

func (j *jobRun) saveRaw(body, securityText []byte) {
	if j.cfg.Raw == nil {
		return
	}
	if err := j.cfg.Raw.Save(j.job.Run, j.job.ID.String(), body, securityText); err != nil {
		j.log.Error("cannot keep a raw page",
			zap.String("run_id", j.job.Run), zap.Stringer("document_id", j.job.ID), zap.Error(err))
	}
}
