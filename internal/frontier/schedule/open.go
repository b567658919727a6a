package schedule

import (
	"time"

	"baleen/internal/run"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// Page is a single page that a caller waits for.
type Page struct {
	// ID must be new: each call fetches afresh and has a record of its own.
	ID      run.PageID
	URL     string
	Options run.PageOptions
	Login   []byte
}

// Open adds a page to a run of single pages that has not stopped.
func (r *Run) Open(page Page, now time.Time) error {
	u, err := weburl.Parse(page.URL)
	if err != nil {
		return err
	}
	r.scheduler.now = now
	from := &seed{run: r, typed: page.URL, options: &page.Options, login: page.Login}
	r.scheduler.enqueue(r.track(run.Admission{ID: page.ID, URL: u.WithoutAnchor().String(), Via: run.ViaSeed}, from))
	return nil
}

// Close ends a run of single pages before its day is over.
func (r *Run) Close(now time.Time) {
	r.scheduler.now = now
	r.stop(run.Ending{Status: run.Complete})
}

// Abandon records a single page as failed, because its caller's time is up. A job that is out for it
// keeps its place at the host until its result comes.
func (r *Run) Abandon(id run.PageID) {
	if t := r.seen[id]; t != nil && t.wanted() {
		r.addRecord(t, run.Refusal(reason.New(reason.FetchTimeout, "caller-deadline")), nil)
	}
}
