package web

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

const recordsShown = 50

type runView struct {
	Run *run.Info
	// Outcome, Reason and Change filter the records.
	Outcome run.Outcome
	Reason  reason.Code
	Change  run.Change
	Records []run.Record
	Pager   pager
	// Cause is the record for which the run accepted nothing.
	Cause run.Record
	// Current says that the run holds its collection's pages, and so cannot be deleted.
	Current bool
	Nonce   string
}

func (s *Site) run(w http.ResponseWriter, r *http.Request) error {
	info, err := s.ops.Status(r.Context(), r.PathValue("id"), 0)
	if err != nil {
		return err
	}
	if path := "/runs/" + info.ID; r.URL.Path != path {
		// A name such as "latest" may come to mean another run, whose buttons the script would put in this view.
		http.Redirect(w, r, (&url.URL{Path: path, RawQuery: r.URL.RawQuery}).String(), http.StatusSeeOther)
		return nil
	}
	query := r.URL.Query()
	view := runView{
		Run: &info, Nonce: rand.Text(),
		Outcome: run.Outcome(query.Get("outcome")), Reason: reason.Code(query.Get("reason")),
		Change: run.Change(query.Get("change")),
	}
	if info.Collection != "" {
		c, _ := s.ops.Collection(r.Context(), info.Collection) // a delete checks this again
		view.Current = c.Current.Run == info.ID
	}
	if info.Status == run.Damaged { // its records cannot be read, but it can be deleted
		return s.render(w, r, http.StatusOK, "run", frame{Title: subject(&info), View: view})
	}
	records := list[run.Record]{path: "/runs/" + info.ID, anchor: "pages", cursorName: "cursor", rowsShown: recordsShown}
	records.read = func(cursor string, limit int) ([]run.Record, string, bool, error) {
		q := ops.Query{Cursor: cursor, Limit: limit, Reason: view.Reason, Change: view.Change}
		if view.Outcome != "" {
			q.Outcomes = []run.Outcome{view.Outcome}
		}
		listing, err := s.ops.Records(r.Context(), info.ID, q)
		return listing.Records, listing.Cursor, listing.More, err
	}
	if view.Records, view.Pager, err = records.page(query); err != nil {
		return err
	}
	view.Pager.Total = max(view.matching(), view.Pager.To) // the counts may be older than the records
	if info.Ended() && info.Reason != "" {
		view.Cause = run.Record{Reason: info.Reason, Rule: info.Rule}
		first, _ := s.ops.Records(r.Context(), info.ID, ops.Query{Limit: 1, Reason: info.Reason}) // it only adds detail
		if len(first.Records) > 0 {
			view.Cause = first.Records[0]
		}
	}
	return s.render(w, r, http.StatusOK, "run", frame{Title: subject(&info), Live: !info.Ended(), View: view})
}

// matching counts the records that pass the filter.
func (v runView) matching() int {
	counts := v.Run.Counts
	if v.Reason != "" {
		return counts.Reasons[v.Reason]
	}
	if v.Change != "" {
		return counts.Changes[v.Change]
	}
	for _, part := range chart(counts) {
		if part.Outcome == v.Outcome {
			return part.Pages
		}
	}
	return counts.Admitted - counts.Waiting
}

// Changes lists the kinds of change that the run found and that a person may look for.
func (v runView) Changes() []run.Change {
	return slices.DeleteFunc([]run.Change{run.New, run.Changed, run.Gone, run.NowBlocked, run.Stale},
		func(c run.Change) bool { return v.Run.Counts.Changes[c] == 0 })
}

// showRun ends an action with the view of its run, unless it failed.
func showRun(w http.ResponseWriter, r *http.Request, info run.Info, err error) error {
	if err == nil {
		http.Redirect(w, r, "/runs/"+info.ID, http.StatusSeeOther)
	}
	return err
}

func (s *Site) cancel(w http.ResponseWriter, r *http.Request) error {
	info, err := s.ops.Cancel(r.Context(), r.PathValue("id"))
	return showRun(w, r, info, err)
}

// crawlAgain repeats a run's request, and compares the pages with that run's.
func (s *Site) crawlAgain(w http.ResponseWriter, r *http.Request) error {
	earlier, err := s.ops.Status(r.Context(), r.PathValue("id"), 0)
	if err != nil {
		return err
	}
	_ = r.ParseForm() // without its nonce the form still means the same
	info, err := s.submitOnce(r.Context(), r.PostForm, run.Request{Since: earlier.ID})
	return showRun(w, r, info, err)
}

func (s *Site) deleteRun(w http.ResponseWriter, r *http.Request) error {
	err := s.ops.Delete(r.Context(), r.PathValue("id"))
	if err == nil {
		http.Redirect(w, r, "/", http.StatusSeeOther)
	}
	return err
}
