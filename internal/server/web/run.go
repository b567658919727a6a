package web

import (
	"net/http"
	"net/url"
	"strings"

	"baleen/internal/ops"
	"baleen/internal/ops/search"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

const recordsShown, hitsShown = 50, 20

type runView struct {
	Run *run.Info
	// Outcome and Reason filter the records.
	Outcome run.Outcome
	Reason  reason.Code
	Records []run.Record
	// First and Next are links to other pages of the list, where there are any.
	First, Next string
}

func (s *Site) run(w http.ResponseWriter, r *http.Request) error {
	info, err := s.ops.Status(r.Context(), r.PathValue("id"), 0)
	if err != nil {
		return err
	}
	query := r.URL.Query()
	view := runView{Run: &info, Outcome: run.Outcome(query.Get("outcome")), Reason: reason.Code(query.Get("reason"))}
	q := ops.Query{Cursor: query.Get("cursor"), Limit: recordsShown, Reason: view.Reason}
	if view.Outcome != "" {
		q.Outcomes = []run.Outcome{view.Outcome}
	}
	listing, err := s.ops.Records(r.Context(), info.ID, q)
	if err != nil {
		return err
	}
	view.Records = listing.Records
	link := func(query url.Values) string { return "/runs/" + info.ID + "?" + query.Encode() + "#pages" }
	query.Del("cursor")
	if q.Cursor != "" {
		view.First = link(query)
	}
	if listing.More {
		query.Set("cursor", listing.Cursor)
		view.Next = link(query)
	}
	return s.render(w, r, http.StatusOK, "run", frame{Title: subject(&info), Live: !info.Ended(), View: view})
}

type searchView struct {
	Run     *run.Info
	Query   string
	Results search.Results
}

func (s *Site) search(w http.ResponseWriter, r *http.Request) error {
	info, err := s.ops.Status(r.Context(), r.PathValue("id"), 0)
	view := searchView{Run: &info, Query: strings.TrimSpace(r.URL.Query().Get("q"))}
	if err == nil && view.Query != "" {
		view.Results, err = s.ops.Find(r.Context(), info.ID, search.Query{Text: view.Query, Limit: hitsShown})
	}
	if err != nil {
		return err
	}
	return s.render(w, r, http.StatusOK, "search", frame{Title: "Search", View: view})
}
