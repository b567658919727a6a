package server

import (
	"net/http"
	"strings"
	"unicode"

	"baleen/internal/ops/audit"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/identity"
	"baleen/internal/server/authn"
	"baleen/internal/server/middleware"
)

// maxNext keeps the cookie that carries it within what browsers take.
const maxNext = 1500

// signInRoutes returns the routes by which a browser gets and drops its cookie. Each ends in a redirect to the
// local path in the parameter next, or to /. A failure is written by refuse, such as WriteProblem.
func signInRoutes(
	authenticator *authn.Authenticator, operations *authz.Service, refuse middleware.ProblemWriter,
) []middleware.Route {
	route := func(pattern string, step func(http.ResponseWriter, *http.Request) (string, error)) middleware.Route {
		handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			to, err := step(w, r)
			if err != nil {
				refuse(w, r, middleware.Explain(r.Context(), operations, err))
				return
			}
			// http.Redirect would clean the path, which can make another host of it.
			w.Header().Set("Location", to)
			w.WriteHeader(http.StatusSeeOther)
		})
		return middleware.Route{
			Pattern: pattern, Access: middleware.Anyone, Rate: middleware.SignIn, Refuse: refuse, Handler: handler,
		}
	}
	record := func(w http.ResponseWriter, r *http.Request, c identity.Caller, err error) error {
		if err != nil {
			return err
		}
		before := identity.From(r.Context())
		c.Address, c.RequestID = before.Address, before.RequestID
		err = operations.RecordDurably(identity.With(r.Context(), c), audit.Event{Action: "session.start"})
		if err != nil {
			w.Header().Del("Set-Cookie") // no session without its entry
		}
		return err
	}
	return []middleware.Route{
		route("GET /auth/login", func(w http.ResponseWriter, r *http.Request) (string, error) {
			return authenticator.BeginOIDC(w, r, nextPath(r))
		}),
		route("GET /auth/callback", func(w http.ResponseWriter, r *http.Request) (string, error) {
			c, to, err := authenticator.FinishOIDC(w, r)
			return to, record(w, r, c, err)
		}),
		route("POST /auth/token", func(w http.ResponseWriter, r *http.Request) (string, error) {
			c, err := authenticator.SignIn(w, r, r.PostFormValue("token"))
			return nextPath(r), record(w, r, c, err)
		}),
		route("POST /auth/logout", func(w http.ResponseWriter, r *http.Request) (string, error) {
			authenticator.SignOut(w, r)
			return nextPath(r), nil
		}),
	}
}

// nextPath returns where to redirect to, which is always on this server.
// Browsers read a backslash as a slash, and skip tabs and newlines.
func nextPath(r *http.Request) string {
	to := r.FormValue("next")
	if !strings.HasPrefix(to, "/") || strings.HasPrefix(to, "//") || len(to) > maxNext ||
		strings.ContainsFunc(to, func(c rune) bool { return c == '\\' || unicode.IsControl(c) }) {
		return "/"
	}
	return to
}
