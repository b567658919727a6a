package search

import (
	"cmp"
	"context"
	"unicode/utf8"

	"baleen/internal/apierr"
	"baleen/internal/run"
	"baleen/internal/run/outline"
)

// Limits on a query.
const (
	DefaultLimit = 10
	MaxLimit     = 100
	// MaxQuery is in characters.
	MaxQuery = 500
	// maxPerPage keeps one long page from filling the results of a whole run.
	maxPerPage = 4
)

// Query asks for passages.
type Query struct {
	// Text is plain words. Nothing in it is an operator.
	Text string
	// Limit defaults to DefaultLimit.
	Limit int
	// URL, if given, keeps the search to the page that has this URL or id.
	URL string
	// In has the ids of the runs to search, if Find is given none.
	In []string
	// Unfolded gives each copy of a passage as a hit of its own.
	Unfolded bool
}

// Results are the passages that best match a query, best first.
type Results struct {
	Run     string `json:"runId,omitempty" doc:"The run that was searched, if it was only one."`
	Hits    []Hit  `json:"hits" nullable:"false"`
	Pages   int    `json:"pages" doc:"The number of accepted pages that were searched."`
	Damaged int    `json:"damaged,omitempty" doc:"The number of pages that were left out, as they do not match their records."`
	Running bool   `json:"running" doc:"More pages may come."`
}

// Hit is a passage of an accepted page. Its URL, title, heading and text are all the page's words.
type Hit struct {
	Run          string     `json:"runId"`
	Collection   string     `json:"collection,omitempty"`
	PageID       run.PageID `json:"pageId"`
	URL          string     `json:"url"`
	SectionURL   string     `json:"sectionUrl" doc:"The page's URL with the anchor of the passage's section, if it has one."`
	AlsoAt       []string   `json:"alsoAt,omitempty" doc:"Up to ten other pages that have nearly the same passage, or its translation."`
	Title        string     `json:"title,omitempty"`
	Heading      string     `json:"heading,omitempty" doc:"The headings above the passage, outermost first, joined by ' > '."`
	Text         string     `json:"text" doc:"Markdown, exactly as the page has it."`
	Offset       int        `json:"offset" doc:"Where the text starts in the page's Markdown, in bytes."`
	Score        float64    `json:"score"`
	MarkdownHash string     `json:"markdownHash"`
	Stale        bool       `json:"stale,omitempty" doc:"The page could not be reached, and is the copy from an earlier run."`

	// fence is that of the code block in which the text starts, if it does in one.
	fence outline.Fence
}

// Find ranks the passages of a run's accepted pages, as far as they are committed. A ref without an id stands for
// the runs of q.In, or with none, for all that the tenant has.
func (s *Searcher) Find(ctx context.Context, ref run.Ref, q Query) (Results, error) {
	terms, err := q.terms()
	if err != nil {
		return Results{}, err
	}
	q.Limit = cmp.Or(q.Limit, DefaultLimit)
	if ref.ID == "" && q.URL != "" {
		ref, err = s.runWith(ctx, ref, q)
		if err != nil {
			return Results{}, err
		}
	}
	if ref.ID != "" {
		q.In = []string{ref.ID}
	}
	targets, err := s.targets(ctx, ref.Tenant, q.In)
	if err != nil {
		return Results{}, err
	}
	var results Results
	for _, t := range targets {
		if q.URL == "" {
			t.segments, err = s.segments(ctx, t.entry, terms)
		} else {
			t.segments, err = s.onePage(ctx, t.entry, q.URL, terms)
		}
		if err != nil {
			return Results{}, err
		}
		results.Running = results.Running || !t.info.Ended() && (len(targets) == 1 || t.info.Kind == run.KindCrawl)
	}
	if len(targets) == 1 {
		results.Run = targets[0].info.ID
	}
	results.Hits, err = s.hits(ctx, rank(targets, terms), q, terms)
	// A page that was damaged after it was indexed shows only once it has been read.
	results.Pages, results.Damaged = countPages(targets)
	if err == nil && results.Pages == 0 && results.Damaged > 0 {
		return Results{}, apierr.Errorf(apierr.Conflict,
			"the run is damaged: each page to search is missing or does not match its record")
	}
	return results, err
}

// runWith returns the run in which to search one page, when the caller has not named it.
func (s *Searcher) runWith(ctx context.Context, ref run.Ref, q Query) (run.Ref, error) {
	switch len(q.In) {
	case 0:
		name, err := parseName(q.URL)
		if err != nil {
			return ref, err
		}
		ref, _, err = s.inRecentRuns(ctx, ref, name)
		return ref, err
	case 1:
		return run.Ref{Tenant: ref.Tenant, ID: q.In[0]}, nil
	default:
		return ref, apierr.Errorf(apierr.Invalid, "to search one page, name one run or none")
	}
}

func countPages(targets []*target) (searchable, damaged int) {
	for _, t := range targets {
		for _, segment := range t.segments {
			for _, p := range segment.pages {
				if p.searchable() {
					searchable++
				} else if !p.replaced.Load() {
					damaged++
				}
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
