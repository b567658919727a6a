package web

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/authz"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/scope"
	"baleen/internal/run/seed"
	"baleen/internal/server/middleware"
	"baleen/pkg/reason"
)

const runsShown = 20

type homeView struct {
	// Form is what the form's fields hold, and Mistake why it came back.
	Form    url.Values
	Mistake string
	Nonce   string

	Collections   []collection.Collection
	Runs          []run.Info
	Before, Older string
}

func (s *Site) home(w http.ResponseWriter, r *http.Request) error {
	return s.showHome(w, r, http.StatusOK, homeView{Before: r.URL.Query().Get("before")})
}

func (s *Site) showHome(w http.ResponseWriter, r *http.Request, status int, view homeView) error {
	runs, more, err := s.ops.List(r.Context(), view.Before, runsShown)
	if err != nil {
		return err
	}
	if view.Before == "" {
		if view.Collections, err = s.ops.Collections(r.Context()); err != nil {
			return err
		}
	}
	view.Runs, view.Nonce = runs, rand.Text()
	if more {
		view.Older = runs[len(runs)-1].ID
	}
	// The reply to a refused form has the URL of the POST, which the script cannot poll.
	live := r.Method == http.MethodGet && view.Before == ""
	return s.render(w, r, status, "home", frame{Title: "Runs", Live: live, View: view})
}

func (s *Site) submit(w http.ResponseWriter, r *http.Request) error {
	if err := r.ParseForm(); err != nil {
		return apierr.Errorf(apierr.Invalid, "the form cannot be read")
	}
	var info run.Info
	request, err := requestOf(r.PostForm)
	if err == nil {
		info, err = s.start(r.Context(), r.PostForm, request)
	}
	if err == nil {
		http.Redirect(w, r, "/runs/"+info.ID, http.StatusSeeOther)
		return nil
	}
	problem := middleware.Explain(r.Context(), s.ops, err)
	if slices.ContainsFunc(request.URLs, holdsCredential) {
		r.PostForm.Del("url")
	}
	return s.showHome(w, r, problem.GetStatus(), homeView{Form: scrubbed(r.PostForm), Mistake: messageOf(problem)})
}

func (s *Site) start(ctx context.Context, form url.Values, request run.Request) (run.Info, error) {
	name, every := strings.TrimSpace(form.Get("collection")), strings.TrimSpace(form.Get("every"))
	if name != "" || every != "" {
		return s.addCollection(ctx, name, every, request)
	}
	var opts authz.SubmitOptions
	if form.Has("nonce") { // a double click starts one run
		opts.IdempotencyKey = run.Hash([]byte(form.Encode()))
	}
	return s.ops.SubmitWith(ctx, ops.Submission{Request: request}, opts)
}

func holdsCredential(typed string) bool {
	_, refusal := seed.Check(typed)
	return refusal != nil && (refusal.Code == reason.SecretInURL || strings.Contains(typed, "@"))
}

func requestOf(form url.Values) (run.Request, error) {
	field := func(name string) string { return strings.TrimSpace(form.Get(name)) }
	list := func(name string) []string {
		return slices.DeleteFunc([]string{field(name)}, func(value string) bool { return value == "" })
	}
	request := run.Request{
		URLs:    list("url"),
		Include: list("include"),
		Exclude: list("exclude"),
		Scope:   scope.Mode(field("scope")),
		Sitemap: field("sitemap"),
		PageOptions: run.PageOptions{
			FullPage: form.Has("fullPage"), Render: run.Render(field("render")), WaitFor: field("waitFor"),
			DocumentOptions: run.DocumentOptions{SkipDocuments: form.Has("skipDocuments")},
		},
	}
	var err error
	if typed := field("maxPages"); typed != "" {
		request.MaxPages, err = strconv.Atoi(typed)
		if err != nil || request.MaxPages < 1 {
			return request, apierr.Errorf(apierr.Invalid, "the page limit must be a whole number, 1 or more")
		}
	}
	if typed := field("depth"); typed != "" {
		request.Depth = new(0)
		*request.Depth, err = strconv.Atoi(typed)
		if err != nil {
			return request, apierr.Errorf(apierr.Invalid, "the depth must be a whole number")
		}
	}
	return request, nil
}

func (s *Site) cancel(w http.ResponseWriter, r *http.Request) error {
	info, err := s.ops.Cancel(r.Context(), r.PathValue("id"))
	if err == nil {
		http.Redirect(w, r, "/runs/"+info.ID, http.StatusSeeOther)
	}
	return err
}
