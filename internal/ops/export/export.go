// Package export writes a run's accepted pages as one stream, whole or as the changes since another run.
package export

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"iter"
	"slices"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/outline"
)

// Format is what a stream is made of.
type Format string

// The formats. Chunks and Pages are JSON lines, and LLMSFull is one Markdown file.
const (
	Chunks   Format = "chunks"
	Pages    Format = "pages"
	LLMSFull Format = "llms-full"
)

// Formats returns every format, the default first.
func Formats() []Format { return []Format{Chunks, Pages, LLMSFull} }

// The size of a chunk, in tokens.
const (
	DefaultTokens = 512
	MinTokens     = 32
	MaxTokens     = 1_000_000
)

// Query says what to export. Its zero value is all chunks, at the default size.
type Query struct {
	Format    Format
	MaxTokens int
	Links     run.LinkStyle
	// Since is the id of the run whose export, with the same options, the reader has already.
	Since string
}

func (q Query) validate() error {
	switch {
	case !slices.Contains(Formats(), q.Format):
		return apierr.Errorf(apierr.Invalid, "the format must be chunks, pages or llms-full")
	case q.MaxTokens != 0 && q.Format != Chunks:
		return apierr.Errorf(apierr.Invalid, "a limit on tokens is only for the format chunks")
	case q.MaxTokens != 0 && (q.MaxTokens < MinTokens || q.MaxTokens > MaxTokens):
		return apierr.Errorf(apierr.Invalid, "a chunk's limit must be from %d to %d tokens", MinTokens, MaxTokens)
	case q.Since != "" && q.Format == LLMSFull:
		return apierr.Errorf(apierr.Invalid, "llms-full cannot say what to delete: export it whole, or choose pages")
	}
	if err := q.Links.Validate(); err != nil {
		return apierr.Errorf(apierr.Invalid, "%v", err)
	}
	return nil
}

func (q Query) applyLinks(markdown string) string {
	if q.Links == run.LinksText {
		return outline.WithoutLinks(markdown)
	}
	return markdown
}

// Source is where the runs are read: tenantops.Local, or authz.Service for a remote caller.
type Source interface {
	tenantops.Operations
	Read(ctx context.Context, runID string, record *run.Record) (ops.Page, error)
}

// Export is a query that has been checked against its runs, so that a refusal comes before any output.
type Export struct {
	Query
	source       Source
	run, earlier run.Info
}

// New checks a query, and finds its runs.
func New(ctx context.Context, source Source, runID string, q Query) (e *Export, err error) {
	q.Format = cmp.Or(q.Format, Chunks)
	if err := q.validate(); err != nil {
		return nil, err
	}
	q.MaxTokens = cmp.Or(q.MaxTokens, DefaultTokens)
	e = &Export{Query: q, source: source}
	e.run, err = source.Status(ctx, runID, 0)
	if err != nil || q.Since == "" {
		return e, err
	}
	if !run.ValidID(q.Since) { // a name has come to mean another run since then
		return nil, apierr.Errorf(apierr.Invalid, "since must be the id of the run that was exported last")
	}
	e.earlier, err = source.Status(ctx, q.Since, 0)
	switch {
	case apierr.Is(err, apierr.NotFound):
		return nil, apierr.Errorf(apierr.NotFound,
			"the run to compare with is not there, or no longer: export without since, and replace what you have")
	case err != nil:
		return nil, err
	case !e.run.Ended() || !e.earlier.Ended():
		return nil, apierr.Errorf(apierr.Conflict, "only runs that have ended can be compared: wait for the end")
	}
	return e, nil
}

// RunID names the run that is exported, which the next export can give as Since.
func (e *Export) RunID() string { return e.run.ID }

// Write streams the export. After an error, what was written is not whole.
func (e *Export) Write(ctx context.Context, w io.Writer) error {
	const bufferBytes = 64 << 10
	out := bufio.NewWriterSize(w, bufferBytes)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	var err error
	switch {
	case e.Format == LLMSFull:
		err = e.eachPage(ctx, &e.run, nil, func(page *ops.Page) error { return e.writeLLMS(out, page) })
	case e.Since == "":
		err = e.eachPage(ctx, &e.run, nil, func(page *ops.Page) error { return encodeAll(encoder, e.lines(page, "")) })
	default:
		err = e.writeChanges(ctx, encoder)
	}
	if err != nil {
		return err
	}
	return out.Flush()
}

// line is a line of a JSON format.
type line struct {
	id string
	// version differs between two lines with one id if a reader must store the newer.
	version digest
	value   any
}

// lines yields a page's lines one at a time, since together they can be many times its size.
func (e *Export) lines(page *ops.Page, op Op) iter.Seq[line] {
	return func(yield func(line) bool) {
		if e.Format == Pages {
			whole := e.page(page)
			whole.Op = op
			yield(line{whole.ID, digestOf(describe(&page.Record) + page.FinalURL + whole.Hash), whole})
			return
		}
		version := digestOf(describe(&page.Record))
		for chunk := range e.chunks(page) {
			chunk.Op = op
			if !yield(line{chunk.ID, version, chunk}) {
				return
			}
		}
	}
}

func encodeAll(encoder *json.Encoder, lines iter.Seq[line]) error {
	for l := range lines {
		if err := encoder.Encode(l.value); err != nil {
			return err
		}
	}
	return nil
}
