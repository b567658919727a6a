package mcp

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/search"
	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/run/outline"
)

const (
	minTokens     = 100
	defaultTokens = 8000
	maxTokens     = 1_000_000
	bytesPerToken = outline.BytesPerToken
)

type tokenBudget struct {
	MaxTokens int `json:"maxTokens,omitempty" jsonschema:"About how many tokens of the page to return. Default 8000."`
}

type openInput struct {
	URL string `json:"url" jsonschema:"The page's http or https URL. With a #fragment, only that section is returned."`
	tokenBudget
	FullPage bool     `json:"fullPage,omitempty" jsonschema:"Keep all visible text, not only the main content."`
	Images   bool     `json:"images,omitempty" jsonschema:"Keep images, as links."`
	Links    string   `json:"links,omitempty" jsonschema:"text leaves out the addresses of links, to save tokens. Default inline."`
	Select   []string `json:"select,omitempty" jsonschema:"Keep only the elements that match these CSS selectors."`
	Drop     []string `json:"drop,omitempty" jsonschema:"Leave out the elements that match these CSS selectors."`
	OCRLayer bool     `json:"ocrLayer,omitempty" jsonschema:"Keep the invisible OCR text of a scanned PDF."`
	PDFPages int      `json:"pdfPages,omitempty" jsonschema:"Read only this many pages of a PDF. Default all."`
	renderInput
}

// pageRef names a page that has been fetched.
type pageRef struct {
	URL    string `json:"url,omitempty" jsonschema:"The page's URL. web_read gives the section that its #fragment names."`
	PageID string `json:"pageId,omitempty" jsonschema:"The page's id from an earlier reply, in place of url."`
	RunID  string `json:"runId,omitempty" jsonschema:"A run's id, a collection's name, or latest for the newest crawl. Without it, a page is looked for in the collections and the newest runs."`
}

func (p pageRef) urlOrID() string { return cmp.Or(p.PageID, p.URL) }

type readInput struct {
	pageRef
	Offset int `json:"offset,omitempty" jsonschema:"Where to start, in bytes, as an earlier reply gave it. Default 0."`
	tokenBudget
}

type citeInput struct {
	Quote string `json:"quote" jsonschema:"One unbroken stretch of the page, in whole words. Give url or pageId too."`
	pageRef
}

func (c *call) open(ctx context.Context, in *openInput) error {
	page, err := c.Open(ctx, ops.OpenRequest{
		URL: in.URL, Timeout: maxWait,
		Options: in.apply(run.PageOptions{
			FullPage: in.FullPage, Images: in.Images, Links: run.LinkStyle(in.Links), Select: in.Select, Drop: in.Drop,
			DocumentOptions: run.DocumentOptions{OCRLayer: in.OCRLayer, PDFPages: in.PDFPages},
		}),
	})
	if err != nil {
		return err
	}
	return c.show(&page, in.URL, 0, in.tokenBudget)
}

func (c *call) read(ctx context.Context, in *readInput) error {
	lookUp := c.Lookup
	if in.Offset > 0 && in.RunID != "" && in.PageID != "" { // a URL may come to mean a newer fetch; an id never does
		lookUp = c.cachedLookup
	}
	page, err := lookUp(ctx, in.RunID, in.urlOrID())
	if err != nil {
		return err
	}
	return c.show(&page, in.urlOrID(), in.Offset, in.tokenBudget)
}

// show replies with a part of a page, or with why there is none. url is what the caller asked for.
func (c *call) show(page *ops.Page, url string, start int, b tokenBudget) error {
	c.field("outcome", page.Outcome)
	if page.Run != "" {
		c.field("runId", page.Run)
		c.field("pageId", page.ID)
	}
	c.field("decision", page.Decision)
	c.field("findingIds", strings.Join(page.FindingIDs, ", "))
	if page.Outcome != run.Accepted {
		c.failed = true
		c.field("reason", page.Reason)
		c.field("rule", page.Rule)
		if page.HTTPStatus != 0 {
			c.field("httpStatus", page.HTTPStatus)
		}
		c.field("message", "The page was not accepted, so none of its content is available.")
		c.field("hint", hintForPage(&page.Record))
		return nil
	}
	if page.Stale != nil {
		c.field("stale", explain.Stale(&page.Record))
	}
	if page.Withheld > 0 {
		c.field("withheld", page.Withheld)
	}
	text := page.Markdown
	if start < 0 || start > len(text) {
		return apierr.Errorf(apierr.Invalid, "the offset must be from 0 to %d, the page's length", len(text))
	}
	for start > 0 && start < len(text) && !utf8.RuneStart(text[start]) {
		start--
	}
	last := len(text)
	if section := page.Section; section != nil && start == 0 {
		start, last = section.Offset, section.Offset+len(section.Markdown)
	} else if ops.Fragment(url) != "" && start == 0 {
		c.field("note", "The URL's fragment names no section, so the page starts at its top.")
	}
	end := start + outline.Fit(text[start:last], cmp.Or(b.MaxTokens, defaultTokens)*bytesPerToken)
	c.field("retrievedAt", page.RetrievedAt.Format(time.RFC3339))
	c.field("markdownHash", page.MarkdownHash)
	c.field("part", fmt.Sprintf("bytes %d to %d of %d", start, end, len(text)))
	if end == last && end < len(text) {
		c.field("note", "The section ends here. next gives what follows it.")
	}
	if end < len(text) {
		c.field("next", fmt.Sprintf(`web_read {"runId":%q,"pageId":%q,"offset":%d}`, page.Run, page.ID, end))
	}
	c.fence(func() {
		c.field("url", page.URL)
		if page.FinalURL != page.URL {
			c.field("finalUrl", page.FinalURL)
		}
		c.field("title", page.Title)
		c.body(text[start:end])
	})
	return nil
}

func (c *call) cite(ctx context.Context, in *citeInput) error {
	citation, err := c.Cite(ctx, in.RunID, search.Claim{URL: in.urlOrID(), Quote: in.Quote})
	if err != nil {
		return err
	}
	c.field("found", citation.Found)
	c.field("outcome", citation.Outcome)
	c.field("reason", citation.Reason)
	c.field("runId", citation.Run)
	c.field("pageId", citation.PageID)
	if citation.Outcome == run.Accepted {
		c.field("retrievedAt", citation.RetrievedAt.Format(time.RFC3339))
		c.field("markdownHash", citation.MarkdownHash)
		c.fence(func() { c.field("url", citation.URL) })
	}
	return nil
}
