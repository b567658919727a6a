// Package web is the frontier's web page. The server renders all of it; a small script only keeps it up to date.
package web

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"sync"

	"baleen/internal/config"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/identity"
	"baleen/internal/server/authn"
	"baleen/internal/server/middleware"
	"baleen/pkg/reason"
	"baleen/pkg/secrets"
)

// policy lets a page use this server's own style, script and icon, and nothing else.
const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

//go:embed templates assets
var files embed.FS

// Config is what lets the form name a mistake before a run is started.
type Config struct {
	// MaxPages is the highest page limit, or 0 for none.
	MaxPages int
	// CheckSeed returns why a worker is sure to refuse a URL, or nil.
	CheckSeed func(ctx context.Context, address string) *reason.Error
}

// Site serves the page's views.
type Site struct {
	Config
	ops           *authz.Service
	authenticator *authn.Authenticator
	// Both are made at first use, so that a server nobody looks at does not pay for them.
	templates func() *template.Template
	findings  func() map[string]finding
}

// New returns the site.
func New(operations *authz.Service, authenticator *authn.Authenticator, cfg Config) *Site {
	templates := sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(functions()).ParseFS(files, "templates/*.html"))
	})
	return &Site{
		Config: cfg, ops: operations, authenticator: authenticator,
		findings: sync.OnceValue(bundledFindings), templates: templates,
	}
}

// Routes returns the views, the forms' targets and the assets.
func (s *Site) Routes() []middleware.Route {
	route := func(pattern string, who middleware.Access,
		handle func(http.ResponseWriter, *http.Request) error) middleware.Route {
		handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r = r.Clone(r.Context())
			r.URL.RawQuery = scrubbed(r.URL.Query()).Encode()
			err := middleware.ResolveRun(r, s.ops)
			if err == nil {
				err = handle(w, r)
			}
			if err != nil {
				s.refuse(w, r, middleware.Explain(r.Context(), s.ops, err))
			}
		})
		return middleware.Route{Pattern: pattern, Access: who, Refuse: s.refuse, Handler: handler}
	}
	return []middleware.Route{
		route("GET /{$}", middleware.Viewers, s.home),
		route("POST /runs", middleware.Admins, s.submit),
		route("GET /runs/{id}", middleware.Viewers, s.run),
		route("POST /runs/{id}/cancel", middleware.Admins, s.cancel),
		route("POST /runs/{id}/again", middleware.Admins, s.crawlAgain),
		route("POST /runs/{id}/delete", middleware.Admins, s.deleteRun),
		route("GET /runs/{id}/search", middleware.Viewers, s.searchRun),
		route("GET /search", middleware.Viewers, s.searchAll),
		route("GET /runs/{id}/pages/{pageId}", middleware.Viewers, s.page),
		route("POST /runs/{id}/review", middleware.Reviewers, s.review),
		route("POST /runs/{id}/exceptions", middleware.Reviewers, s.allow),
		route("GET /collections/{name}", middleware.Viewers, s.collection),
		route("POST /collections/{name}/refresh", middleware.Admins, s.refresh),
		route("POST /collections/{name}/remove", middleware.Admins, s.removeCollection),
		route("GET /exceptions", middleware.Reviewers, s.exceptions),
		route("POST /exceptions/{passageId}/revoke", middleware.Reviewers, s.revoke),
		{Pattern: "GET /assets/{name}", Access: middleware.Anyone, Handler: http.HandlerFunc(serveAsset)},
	}
}

// scrubbed replaces the credentials in a query or a form, as the views show what was typed.
func scrubbed(typed url.Values) url.Values {
	clean := url.Values{}
	for name, values := range typed {
		for _, value := range values {
			clean.Add(scrub(name), scrub(value))
		}
	}
	return clean
}

func scrub(text string) string { return secrets.Scrub(text, secrets.Host{}) }

func serveAsset(w http.ResponseWriter, r *http.Request) {
	http.ServeFileFS(w, r, files, "assets/"+r.PathValue("name"))
}

// frame is what every view has around it.
type frame struct {
	Title string
	// Live makes the script fetch the view again and again.
	Live    bool
	Caller  identity.Caller
	Version string
	View    any
}

func (s *Site) render(w http.ResponseWriter, r *http.Request, status int, name string, f frame) error {
	f.Caller, f.Version = identity.From(r.Context()), config.Version
	var page bytes.Buffer
	if err := s.templates().ExecuteTemplate(&page, name+".html", f); err != nil {
		return fmt.Errorf("rendering the %s view: %w", name, err)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("X-DNS-Prefetch-Control", "off") // a crawled link's host must not learn that it was shown
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the caller has gone
	return nil
}
