package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/authz"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/server/middleware"
)

const runsShown = 20

type homeView struct {
	Form form
	// Mistake is why the form came back, if no field is at fault.
	Mistake      string
	Nonce        string
	DefaultLimit int

	Collections []collection.Collection
	Runs        []run.Info
	Pager       pager
}

// home fills the form from the query, so that a link can offer a crawl.
func (s *Site) home(w http.ResponseWriter, r *http.Request) error {
	return s.showHome(w, r, http.StatusOK, homeView{Form: form{values: r.URL.Query()}})
}

func (s *Site) showHome(w http.ResponseWriter, r *http.Request, status int, view homeView) (err error) {
	runs := list[run.Info]{path: "/", anchor: "runs", cursorName: "before", rowsShown: runsShown}
	runs.read = func(before string, limit int) ([]run.Info, string, bool, error) {
		infos, more, err := s.ops.List(r.Context(), before, limit)
		if len(infos) > 0 {
			before = infos[len(infos)-1].ID
		}
		return infos, before, more, err
	}
	if view.Runs, view.Pager, err = runs.page(r.URL.Query()); err != nil {
		return err
	}
	if view.Pager.Previous == "" {
		if view.Collections, err = s.ops.Collections(r.Context()); err != nil {
			return err
		}
	}
	view.Nonce = rand.Text()
	view.DefaultLimit = min(run.DefaultMaxPages, cmp.Or(s.MaxPages, run.DefaultMaxPages))
	// The reply to a refused form has the URL of the POST, which the script cannot poll.
	live := r.Method == http.MethodGet && view.Pager.Previous == ""
	return s.render(w, r, status, "home", frame{Title: "Runs", Live: live, View: view})
}

func (s *Site) submit(w http.ResponseWriter, r *http.Request) error {
	if err := r.ParseForm(); err != nil {
		return apierr.Errorf(apierr.Invalid, "the form cannot be read")
	}
	f := form{values: r.PostForm, mistakes: map[string]string{}}
	request := s.readForm(r.Context(), f)
	view := homeView{Form: form{values: shownValues(r.PostForm), mistakes: f.mistakes}}
	if len(f.mistakes) > 0 {
		return s.showHome(w, r, http.StatusBadRequest, view)
	}
	info, err := s.start(r.Context(), f, request)
	if err == nil {
		return showRun(w, r, info, nil)
	}
	problem := middleware.Explain(r.Context(), s.ops, err)
	if problem.Code == apierr.Conflict && f.get("collection") != "" {
		f.note("collection", problem.Message)
	} else {
		view.Mistake = problem.Message
	}
	return s.showHome(w, r, problem.GetStatus(), view)
}

// shownValues returns a form that was sent, without the credentials that were typed into it.
func shownValues(sent url.Values) url.Values {
	shown := scrubbed(sent)
	shown.Set("url", scrub(shownURL(sent.Get("url"))))
	shown.Del("nonce")
	return shown
}

func (s *Site) start(ctx context.Context, f form, request run.Request) (run.Info, error) {
	if name := f.get("collection"); name != "" {
		return s.addCollection(ctx, strings.ToLower(name), f.get("every"), request)
	}
	return s.submitOnce(ctx, f.values, request)
}

// submitOnce starts one run for a double click.
func (s *Site) submitOnce(ctx context.Context, sent url.Values, request run.Request) (run.Info, error) {
	var opts authz.SubmitOptions
	if sent.Has("nonce") {
		opts.IdempotencyKey = run.Hash([]byte(sent.Encode()))
	}
	return s.ops.SubmitWith(ctx, ops.Submission{Request: request}, opts)
}
