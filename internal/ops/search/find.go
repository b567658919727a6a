package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"baleen/internal/apierr"
	"baleen/internal/run"
)

// Limits on a query.
const (
	DefaultLimit = 10
	MaxLimit     = 100
	// MaxQuery is in characters.
	MaxQuery = 500
	// maxPerPage keeps one long page from filling the results of a whole run.
	maxPerPage = 3
)

// Query asks for passages.
type Query struct {
	// Text is plain words. Nothing in it is an operator.
	Text string
	// Limit defaults to DefaultLimit.
	Limit int
	// URL, if given, keeps the search to the page that has this URL or id.
	URL string
}

// Results are the passages that best match a query, best first.
type Results struct {
	Run     string `json:"runId"`
	Hits    []Hit  `json:"hits" nullable:"false"`
	Pages   int    `json:"pages" doc:"The number of accepted pages that were searched."`
	Damaged int    `json:"damaged,omitempty" doc:"The number of pages that were left out, as they do not match their records."`
	Running bool   `json:"running" doc:"More pages may come."`
}

// Hit is a passage of an accepted page. Its URL, title, heading and text are all the page's words.
type Hit struct {
	PageID       run.PageID `json:"pageId"`
	URL          string     `json:"url"`
	Title        string     `json:"title,omitempty"`
	Heading      string     `json:"heading,omitempty" doc:"The headings above the passage, outermost first, joined by ' > '."`
	Text         string     `json:"text" doc:"Markdown, exactly as the page has it."`
	Offset       int        `json:"offset" doc:"Where the text starts in the page's Markdown, in bytes."`
	Score        float64    `json:"score"`
	MarkdownHash string     `json:"markdownHash"`
	Stale        bool       `json:"stale,omitempty" doc:"The page could not be reached, and is the copy from an earlier run."`
}

// Find ranks the passages of a run's accepted pages, as far as they are committed.
func (s *Searcher) Find(ctx context.Context, ref run.Ref, q Query) (Results, error) {
	terms, err := q.terms()
	if err != nil {
		return Results{}, err
	}
	e, info, err := s.current(ctx, ref)
	if err != nil {
		return Results{}, err
	}
	var segments []*segment
	if q.URL == "" {
		segments, err = s.segments(ctx, e, terms)
	} else {
		segments, err = s.onePage(ctx, e, q.URL, terms)
	}
	if err != nil {
		return Results{}, err
	}
	results := Results{Run: ref.ID, Running: !info.Ended()}
	limit := cmp.Or(q.Limit, DefaultLimit)
	for {
		results.Pages, results.Damaged = countPages(segments)
		if results.Pages == 0 && results.Damaged > 0 {
			return Results{}, apierr.Errorf(apierr.Conflict,
				"the run is damaged: each page to search is missing or does not match its record")
		}
		perPage := maxPerPage
		if results.Pages == 1 {
			perPage = limit
		}
		matches := rank(segments, terms, limit, perPage)
		results.Hits, err = s.hits(ctx, ref, matches)
		// A page that was damaged after it was indexed shows only now, and gives its places to others.
		if err != nil || !slices.ContainsFunc(matches, func(m match) bool { return m.page.damaged.Load() }) {
			return results, err
		}
	}
}

func countPages(segments []*segment) (searchable, damaged int) {
	for _, segment := range segments {
		for _, p := range segment.pages {
			if p.searchable() {
				searchable++
			} else if !p.replaced.Load() {
				damaged++
			}
		}
	}
	return searchable, damaged
}

func (q Query) terms() (weights, error) {
	switch {
	case q.Limit < 0 || q.Limit > MaxLimit:
		return nil, apierr.Errorf(apierr.Invalid, "the limit must be from 1 to %d", MaxLimit)
	case !utf8.ValidString(q.Text):
		return nil, apierr.Errorf(apierr.Invalid, "the query is not UTF-8")
	case utf8.RuneCountInString(q.Text) > MaxQuery:
		return nil, apierr.Errorf(apierr.Invalid, "a query has at most %d characters", MaxQuery)
	}
	terms := weighQuery(q.Text)
	if len(terms) == 0 {
		return nil, apierr.Errorf(apierr.Invalid, "give a word or a number to search for")
	}
	return terms, nil
}

// onePage indexes a page by itself, which needs no index of the run.
func (s *Searcher) onePage(ctx context.Context, e *entry, urlOrID string, terms weights) ([]*segment, error) {
	name, err := parseName(urlOrID)
	if err != nil {
		return nil, err
	}
	switch found := e.catalog.lookup(name); {
	case found == nil:
		return nil, errNotFetched()
	case !found.accepted():
		return nil, apierr.Errorf(apierr.NotFound, "that page was not accepted: its outcome is %s", found.Outcome)
	default:
		// A copy, since a version that is asked for counts even if it has been replaced.
		return s.build(ctx, e.ref, [][]*page{{{Record: found.Record}}}, terms)
	}
}

func (s *Searcher) hits(ctx context.Context, ref run.Ref, matches []match) ([]Hit, error) {
	var pages []*page
	for _, m := range matches {
		if !slices.Contains(pages, m.page) {
			pages = append(pages, m.page)
		}
	}
	hits := make([]Hit, len(matches))
	for _, batch := range batches(pages) { // so that large pages are not all in memory at once
		markdown, err := s.read(ctx, ref, batch)
		if err != nil {
			return nil, err
		}
		for i, p := range batch {
			passages := split(markdown[i])
			for n, m := range matches {
				if m.page == p && !p.damaged.Load() {
					hits[n] = newHit(m, markdown[i], passages[m.passage])
				}
			}
		}
	}
	return hits, nil
}

func newHit(m match, markdown string, part passage) Hit {
	var headings []string
	for _, heading := range part.headings {
		if text := Plain("# " + heading); text != "" {
			headings = append(headings, text)
		}
	}
	return Hit{
		PageID:       m.page.ID,
		URL:          m.page.URL,
		Title:        m.page.Title,
		MarkdownHash: m.page.MarkdownHash,
		Stale:        m.page.Stale != nil,
		Heading:      strings.Join(headings, " > "),
		Text:         strings.Clone(markdown[part.start:part.end]),
		Offset:       part.start,
		Score:        math.Round(m.score*1000) / 1000,
	}
}
