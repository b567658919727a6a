package firecrawl

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/yuin/goldmark/ast"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/server/markdownhtml"
	"baleen/pkg/verdict"
)

type document struct {
	Markdown       string          `json:"markdown,omitempty"`
	Links          []string        `json:"links,omitzero"`
	Images         []string        `json:"images,omitzero"`
	HTML           string          `json:"html,omitempty"`
	ChangeTracking *changeTracking `json:"changeTracking,omitempty"`
	Warning        string          `json:"warning,omitempty"`
	Metadata       metadata        `json:"metadata"`
}

type metadata struct {
	Title       string     `json:"title,omitempty"`
	SourceURL   string     `json:"sourceURL"`
	URL         string     `json:"url"`
	StatusCode  int        `json:"statusCode,omitempty"`
	ContentType string     `json:"contentType,omitempty"`
	ScrapeID    run.PageID `json:"scrapeId"`
	Error       string     `json:"error,omitempty"`

	Language      string `json:"language,omitempty"`
	PublishedTime string `json:"publishedTime,omitempty"`
	ModifiedTime  string `json:"modifiedTime,omitempty"`

	// The rest are Baleen's own.
	Run          string           `json:"runId"`
	Decision     verdict.Decision `json:"decision,omitempty"`
	Withheld     int              `json:"withheld,omitempty"`
	MarkdownHash string           `json:"markdownHash,omitempty"`
	RetrievedAt  time.Time        `json:"retrievedAt,omitzero"`
}

func (d *document) warn(text string) {
	if d.Warning != "" {
		d.Warning += "; "
	}
	d.Warning += text
}

// show returns the document of a page, and whether it has one: it is accepted, or tracked and removed.
func (s *service) show(ctx context.Context, asked formats, page *ops.Page) (d document, shown bool, err error) {
	accepted := page.Outcome == run.Accepted
	d = asked.document(page)
	if asked.changes && (accepted || isGone(&page.Record)) {
		err = s.trackChanges(ctx, asked, page, &d)
	}
	return d, accepted || d.ChangeTracking != nil, err
}

func (f formats) document(page *ops.Page) document {
	d := document{Metadata: metadata{
		Title:         page.Title,
		Language:      page.Language,
		PublishedTime: page.PublishedAt,
		ModifiedTime:  page.ModifiedAt,
		SourceURL:     page.URL,
		URL:           cmp.Or(page.FinalURL, page.URL),
		StatusCode:    page.HTTPStatus,
		ContentType:   page.ContentType,
		ScrapeID:      page.ID,
		Run:           page.Run,
		Decision:      page.Decision,
		Withheld:      page.Withheld,
		MarkdownHash:  page.MarkdownHash,
		RetrievedAt:   page.RetrievedAt,
	}}
	if page.HTTPStatus == http.StatusNotModified { // the caller made no conditional request
		d.Metadata.StatusCode = http.StatusOK
	}
	if f.markdown {
		d.Markdown = page.Markdown
	}
	if f.links {
		d.Links = linksOf(page.Markdown)
	}
	if f.images {
		d.Images = targetsOf(page.Markdown, ast.KindImage)
	}
	if f.html {
		d.HTML = markdownhtml.Render(page.Markdown, f.images)
	}
	switch {
	case page.Stale != nil:
		d.Warning = explain.Stale(&page.Record)
	case page.Withheld > 0:
		d.Warning = explain.Withheld(page.Withheld) + " by the prompt-injection scan"
	case page.Decision == verdict.Warn:
		d.Warning = "the prompt-injection scan let this page through with a warning"
	}
	return d
}
