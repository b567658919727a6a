package web

import (
	"maps"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"baleen/internal/apierr"
	"baleen/internal/server/middleware"
)

var (
	apiPath = regexp.MustCompile(`^/(v1|v2|mcp)(/|$)`)
	// viewPath matches the view that the target of a form belongs to.
	viewPath = regexp.MustCompile(`^/((runs|collections)/[\w-]+|exceptions)`)
)

type problemView struct {
	*middleware.Problem
	// Back is the view from which the request came.
	Back, RetryAfter string
}

type signInView struct {
	Tokens, OIDC        bool
	Next, Mistake, Note string
}

func fromBrowser(r *http.Request) bool { return strings.Contains(r.Header.Get("Accept"), "text/html") }

// RefuseSignIn writes a failed sign-in as a page for a browser, and as JSON for any other caller.
func (s *Site) RefuseSignIn(w http.ResponseWriter, r *http.Request, p *middleware.Problem) {
	if fromBrowser(r) {
		s.refuse(w, r, p)
	} else {
		middleware.WriteProblem(w, r, p)
	}
}

// RefuseNoRoute leads a browser to the view that an address may mean, or says on a page that there is none.
// Any other caller gets JSON.
func (s *Site) RefuseNoRoute(w http.ResponseWriter, r *http.Request, p *middleware.Problem) {
	escaped := r.URL.EscapedPath()
	switch {
	case !fromBrowser(r) || apiPath.MatchString(escaped):
		middleware.WriteProblem(w, r, p)
	case escaped != "/" && strings.HasSuffix(escaped, "/"):
		to := path.Clean(scrub(escaped))
		if query := scrubbed(r.URL.Query()).Encode(); query != "" {
			to += "?" + query
		}
		http.Redirect(w, r, to, http.StatusSeeOther)
	case p.Code == apierr.WrongMethod, escaped == "/collections":
		http.Redirect(w, r, viewOf(r), http.StatusSeeOther)
	default:
		p.Message = "there is no page at this address"
		s.refuse(w, r, p)
	}
}

// viewOf returns the run, the collection or the list that a request is about.
func viewOf(r *http.Request) string { return path.Join("/", viewPath.FindString(scrub(r.URL.Path))) }

// refuse shows a problem. A caller who is not signed in gets the sign-in form, which leads back to the same view.
func (s *Site) refuse(w http.ResponseWriter, r *http.Request, p *middleware.Problem) {
	view := problemView{Problem: p, Back: viewOf(r), RetryAfter: p.GetHeaders().Get("Retry-After")}
	if p.Code == apierr.NotFound || r.URL.Path == view.Back && r.URL.RawQuery == "" {
		view.Back = "/"
	}
	name, f := "problem", frame{Title: http.StatusText(p.GetStatus()), View: view}
	if p.Code == apierr.Unauthorized {
		name, f = "signin", frame{Title: "Sign in", View: s.signInView(r, p)}
	}
	maps.Copy(w.Header(), p.GetHeaders())
	if err := s.render(w, r, p.GetStatus(), name, f); err != nil {
		middleware.WriteProblem(w, r, p)
	}
}

func (s *Site) signInView(r *http.Request, p *middleware.Problem) signInView {
	view := signInView{Tokens: s.authenticator.HasTokens(), OIDC: s.authenticator.HasOIDC(), Next: viewOf(r)}
	switch {
	case strings.HasPrefix(r.URL.Path, "/auth/"):
		view.Next, view.Mistake = scrub(r.PostForm.Get("next")), p.Message
	case r.Method == http.MethodGet:
		view.Next = (&url.URL{Path: scrub(r.URL.Path), RawQuery: scrubbed(r.URL.Query()).Encode()}).RequestURI()
		if strings.HasPrefix(r.URL.Path, "/runs/") {
			view.Note = "A crawl goes on while you are signed out."
		}
	case strings.HasSuffix(r.URL.Path, "/cancel"):
		view.Note = "You were signed out, so the run was not cancelled: it goes on. Sign in, and cancel it again."
	default:
		view.Note = "You were signed out, so nothing was done. Sign in, and try again."
	}
	return view
}
