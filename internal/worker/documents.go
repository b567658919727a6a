package worker

import (
	"context"
	"errors"
	"fmt"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/convert"
	"baleen/internal/worker/document"
	"baleen/internal/worker/document/converter"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
)

// markupPerText is how much larger than its text the HTML of a document may be.
const markupPerText = 4

// DocumentConfig bounds PDF and Office files.
type DocumentConfig struct {
	MaxBytes int64
	MaxPages int
	// Converters serve crawls. Half as many again are kept for single pages.
	Converters converter.Config
}

// documents is what a worker keeps for PDF and Office files. They have memory of their own, so that no page waits
// for one, however large it is.
type documents struct {
	memory        *memory
	crawls, opens *converter.Pool
}

func newDocuments(cfg Config) documents {
	forOpens := cfg.Documents.Converters
	forOpens.Processes = (forOpens.Processes + 1) / 2
	return documents{
		memory: newMemory(cfg.BytesInFlight, 1),
		crawls: converter.NewPool(cfg.Documents.Converters), opens: converter.NewPool(forOpens),
	}
}

func (d documents) close() {
	d.crawls.Close()
	d.opens.Close()
}

// reads reports whether the job wants a body of a media type.
func (j *jobRun) reads(mediaType string) bool {
	return convert.Supports(mediaType) && !j.skips(mediaType)
}

func (j *jobRun) skips(mediaType string) bool {
	return j.job.Options.SkipDocuments && fetch.IsDocument(mediaType)
}

// explainSkip names the option if that is why a response was not read.
func (j *jobRun) explainSkip(err error, response *fetch.Response) error {
	if cause := reason.Of(err); cause != nil && cause.Rule == fetch.RuleMediaType && j.skips(response.MediaType) {
		return reason.New(reason.Filtered, run.RuleSkipDocuments)
	}
	return err
}

func (j *jobRun) documentLimits() *fetch.DocumentLimits {
	return &fetch.DocumentLimits{MaxBytes: j.cfg.Documents.MaxBytes, Reserve: func(ctx context.Context, n int64) error {
		j.countAsDocument()
		return j.reserveBody(ctx, n)
	}}
}

// countAsDocument makes the job take from the memory of documents, until release.
func (j *jobRun) countAsDocument() {
	if !j.reserved.isDocument {
		j.release()
		j.reserved.isDocument = true
	}
}

// reportDownload lets the frontier give the host's slot to another job, unless this one may still need it.
func (j *jobRun) reportDownload(ctx context.Context, from candidate) {
	if from.selection != run.AsRequested || j.job.Alternate != "" || j.redirectDelay > 0 {
		return
	}
	notice := message.Result{Run: j.job.Run, Token: j.job.Token, Converting: true, CrawlDelay: j.crawlDelay}
	if data, err := notice.Encode(); err == nil {
		_, _ = j.conn.Try(ctx, message.ResultSubject, data) // If it is lost, the result frees the slot.
	}
}

// convertDocument has a converter process turn a file into HTML, and extracts that.
func (j *jobRun) convertDocument(
	ctx context.Context, page extract.Page, options extract.Options,
) (doc *extract.Document, err error) {
	j.countAsDocument()
	pool := j.documents.crawls
	if j.job.Open {
		pool = j.documents.opens
	}
	file := converter.File{MediaType: page.MediaType, Body: page.Body, Options: document.Options{
		MaxPages: j.cfg.Documents.MaxPages, MaxHTML: markupPerText * j.cfg.MaxSecurityText,
		OCRLayer: j.job.Options.OCRLayer, PDFPages: j.job.Options.PDFPages,
	}}
	timer := j.metrics.time("convert")
	err = pool.Read(ctx, file, func(result document.Result) error {
		timer.ObserveDuration()
		page.MediaType, page.Body = extract.TypeConverted, result.HTML
		doc, err = j.convert(ctx, page, options)
		if err == nil && result.NeedsOCR {
			doc.Unusable = reason.NeedsOCR
		}
		return err
	})
	if errors.Is(err, converter.ErrStart) && ctx.Err() == nil {
		j.log.Error("cannot start a converter", zap.Error(err))
	}
	if err != nil {
		return nil, fmt.Errorf("converting a document: %w", err)
	}
	return doc, nil
}
