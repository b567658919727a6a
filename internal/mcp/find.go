package mcp

import (
	"cmp"
	"context"
	"strings"

	"baleen/internal/ops/search"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run/outline"
)

const (
	defaultHits  = 5
	tokensPerHit = 240
	// replyTokens is for the lines before the hits, and hitTokens for a hit's ids and its fence.
	replyTokens, hitTokens = 70, 55
	// A title or a heading is cut at maxLabel bytes. No excerpt is cut below minExcerpt tokens.
	maxLabel, minExcerpt = 120, 40
	// tokenCost is above outline.Token, as a chat model's tokenizer needs fewer tokens than an embedding model's.
	tokenCost = outline.Token * 3 / 2
)

type findInput struct {
	Query     string `json:"query" jsonschema:"A question, or keywords."`
	RunID     string `json:"runId,omitempty" jsonschema:"A collection's name, a run's id or latest; several with commas between. Default all collections and recent runs."`
	URL       string `json:"url,omitempty" jsonschema:"Search only the page with this URL."`
	PageID    string `json:"pageId,omitempty" jsonschema:"Search only the page with this id."`
	Limit     int    `json:"limit,omitempty" jsonschema:"The most passages to return. Default 5."`
	MaxTokens int    `json:"maxTokens,omitempty" jsonschema:"About how many tokens the reply may take. Default 1200, and 240 for each passage past 5."`
}

func (c *call) find(ctx context.Context, in *findInput) (err error) {
	q := search.Query{Text: in.Query, Limit: cmp.Or(in.Limit, defaultHits), URL: cmp.Or(in.PageID, in.URL)}
	q.In, err = tenantops.ResolveList(ctx, c, in.RunID)
	if err != nil {
		return err
	}
	results, err := c.Find(ctx, "", q)
	if err != nil {
		return err
	}
	c.field("runId", results.Run)
	c.field("pagesSearched", results.Pages)
	if results.Damaged > 0 {
		c.field("damagedPagesLeftOut", results.Damaged)
	}
	if results.Running && q.URL == "" {
		c.field("note", "The run is still going, so more pages may come.")
	}
	c.field("passages", len(results.Hits))
	if len(results.Hits) == 0 {
		c.field("message", "No page has any of these words. Try the words that the site would use.")
	}
	tokens := cmp.Or(in.MaxTokens, max(q.Limit, defaultHits)*tokensPerHit) - replyTokens
	for i := range results.Hits { // what one hit leaves of its share goes to the rest
		tokens -= c.showHit(&results.Hits[i], in.Query, results.Run == "", tokens/(len(results.Hits)-i))
	}
	return nil
}

// showHit writes a hit in about so many tokens, and returns how many it took.
func (c *call) showHit(hit *search.Hit, query string, namesRun bool, tokens int) (spent int) {
	title := hit.Title
	if top, _, _ := strings.Cut(hit.Heading, " > "); top != "" && strings.Contains(title, top) {
		title = ""
	}
	title, heading := title[:outline.Fit(title, maxLabel)], innermost(hit.Heading)
	source := ""
	if namesRun {
		source = hit.Run
	}
	spent = hitTokens + len(source) + tokensOf(hit.SectionURL+title+heading)
	excerpt := hit.Excerpt(query, outline.Cost(max(tokens-spent, minExcerpt))*tokenCost)

	c.text.WriteString("\n")
	c.field("runId", source)
	c.field("pageId", hit.PageID)
	c.field("offset", hit.Offset)
	if hit.Stale {
		c.field("stale", true)
	}
	if len(hit.AlsoAt) > 0 {
		c.field("alsoOnOtherPages", len(hit.AlsoAt))
	}
	c.fence(func() {
		c.field("url", hit.SectionURL)
		c.field("title", title)
		c.field("heading", heading)
		c.body(excerpt)
	})
	return spent + tokensOf(excerpt)
}

func tokensOf(text string) int { return int(outline.CostOf(text) / tokenCost) }

// innermost returns as many of a hit's last headings as fit in a label.
func innermost(headings string) string {
	for len(headings) > maxLabel && strings.Contains(headings, " > ") {
		_, headings, _ = strings.Cut(headings, " > ")
	}
	return headings[:outline.Fit(headings, maxLabel)]
}
