package web

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"baleen/internal/ops/search"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/server/markdownhtml"
	"baleen/internal/server/middleware"
)

const hitsShown = 20

type searchView struct {
	// Run is nil in a search of all runs, or of the collection In.
	Run         *run.Info
	In          string
	Collections []collection.Collection

	Query, Mistake string
	Results        search.Results
	Hits           []hitView
}

type hitView struct {
	search.Hit
	Link    string
	Excerpt []paragraph
}

// paragraph is blocks of a hit that follow each other and have the same direction.
type paragraph struct {
	Direction string
	Spans     []search.Span
}

func (s *Site) searchRun(w http.ResponseWriter, r *http.Request) error {
	info, err := s.ops.Status(r.Context(), r.PathValue("id"), 0)
	if err != nil {
		return err
	}
	return s.showSearch(w, r, searchView{Run: &info})
}

func (s *Site) searchAll(w http.ResponseWriter, r *http.Request) error {
	collections, err := s.ops.Collections(r.Context())
	if err != nil {
		return err
	}
	return s.showSearch(w, r, searchView{In: r.URL.Query().Get("in"), Collections: collections})
}

func (s *Site) showSearch(w http.ResponseWriter, r *http.Request, view searchView) (err error) {
	status := http.StatusOK
	view.Query = strings.TrimSpace(r.URL.Query().Get("q"))
	if view.Query != "" {
		view.Results, err = s.find(r.Context(), view)
	}
	if err != nil {
		problem := middleware.Explain(r.Context(), s.ops, err)
		status, view.Mistake = problem.GetStatus(), problem.Message
	}
	for _, hit := range view.Results.Hits {
		view.Hits = append(view.Hits, viewOfHit(hit, view.Query))
	}
	return s.render(w, r, status, "search", frame{Title: "Search", View: view})
}

func (s *Site) find(ctx context.Context, view searchView) (search.Results, error) {
	q := search.Query{Text: view.Query, Limit: hitsShown}
	if view.Run != nil {
		return s.ops.Find(ctx, view.Run.ID, q)
	}
	var err error
	if q.In, err = tenantops.ResolveList(ctx, s.ops, view.In); err != nil {
		return search.Results{}, err
	}
	return s.ops.Find(ctx, "", q)
}

func viewOfHit(hit search.Hit, query string) hitView {
	view := hitView{Hit: hit, Excerpt: excerpt(hit.Blocks(query))}
	passage := markdownhtml.Passage{Start: hit.Offset, End: hit.Offset + len(hit.Text)}
	view.Link = fmt.Sprintf("/runs/%s/pages/%s?%s", hit.Run, hit.PageID, passageQuery(passage))
	return view
}

func excerpt(blocks [][]search.Span) (paragraphs []paragraph) {
	for _, block := range blocks {
		direction := directionOf(block)
		if len(paragraphs) == 0 || paragraphs[len(paragraphs)-1].Direction != direction {
			paragraphs = append(paragraphs, paragraph{Direction: direction})
		}
		last := &paragraphs[len(paragraphs)-1]
		for _, span := range block {
			span.Text = markdownhtml.KeepSuffixes(direction, span.Text)
			last.Spans = append(last.Spans, span)
		}
	}
	return paragraphs
}

// directionOf does not count code.
func directionOf(block []search.Span) string {
	var prose strings.Builder
	for _, span := range block {
		if !span.Code {
			prose.WriteString(span.Text)
		}
	}
	return markdownhtml.Direction(prose.String())
}
