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
)

// judge has a page scanned. The result gets its text from the accepted page and from nothing else.
func (v *visit) judge(ctx context.Context, c candidate, response *fetch.Response, doc *extract.Document) *message.Result {
	res := &message.Result{}
	describe(res, response)
	record := &res.Record
	record.SourceBytes, record.SecurityTextBytes, record.Warnings = int64(len(response.Body)), len(doc.SecurityText), doc.Warnings
	if record.Selection = c.selection; c.negotiate && response.MediaType == fetch.TypeMarkdown {
		record.Selection = run.ByNegotiation
	}
	sourceHash := run.Hash(response.Body)
	v.retain(response.Body, doc.SecurityText)
	response.Release()

	stop := v.metrics.time("scan")
	judged, page := verdict.ScanAndAccept(ctx, v.scanner, v.job.Policy, doc)
	stop()
	record.Decision, record.MaxSeverity, record.FindingIDs = judged.Decision, judged.MaxSeverity, judged.FindingIDs
	record.ScannerVersion, record.PolicyVersion = judged.ScannerVersion, judged.PolicyVersion
	if page == nil {
		record.Refuse(reason.New(judged.Reason, ""))
		return res
	}

	if !judged.Quarantine && !v.job.Open && doc.Unusable != reason.BotChallenge {
		res.OtherLinks = doc.OtherLinks
		if c.selection == run.AsRequested {
			res.MovedTo = v.movedTo(page.URL())
		}
		res.Links, res.Refused = v.checkLinks(page.Links(), response.Reach)
	}
	if doc.Unusable != "" {
		record.Refuse(reason.New(doc.Unusable, ""))
		return res
	}
	res.Markdown = page.Markdown()
	record.Outcome, record.MarkdownBytes, record.Redactions = run.Accepted, len(res.Markdown), doc.Redactions
	record.Content = run.Content{Title: page.Title(), FinalURL: page.URL(), SourceHash: sourceHash, MarkdownHash: run.Hash(res.Markdown)}
	if judged.Quarantine {
		record.Outcome = run.Quarantined
		return res
	}
	if etag, modified := v.validator(response, "ETag"), v.validator(response, "Last-Modified"); etag+modified != "" && page.Covers(etag) && page.Covers(modified) {
		record.Validators = run.Validators{ETag: etag, LastModified: modified, Fingerprint: v.fingerprint(judged)}
	}
	return res
}

// checkLinks puts each link before the guard as it was written, which the frontier never sees.
// One sound spelling of a URL is enough.
func (v *visit) checkLinks(links []extract.Link, reach guard.Reach) (urls []string, refused map[string]*reason.Error) {
	urls = make([]string, len(links))
	for i, link := range links {
		urls[i] = link.URL
		if link.AsWritten == "" {
			continue
		}
		if cause := reason.Of(v.guard.CheckLink(link.AsWritten, link.URL, reach)); cause != nil {
			if refused == nil {
				refused = map[string]*reason.Error{}
			}
			refused[link.URL] = cause
		}
	}
	for _, link := range links {
		if refused[link.URL] != nil && (link.AsWritten == "" || v.guard.CheckLink(link.AsWritten, link.URL, reach) == nil) {
			delete(refused, link.URL)
		}
	}
	return urls, refused
}

func (v *visit) retain(raw, securityText []byte) {
	if v.cfg.Raw == nil {
		return
	}
	if err := v.cfg.Raw.Save(v.job.Run, v.job.ID.String(), raw, securityText); err != nil {
		v.log.Error("cannot keep a raw page", zap.String("run_id", v.job.Run), zap.Stringer("document_id", v.job.ID), zap.Error(err))
	}
}
