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
func signInRoutes(door *authn.Authenticator, g *authz.Service, refuse func(http.ResponseWriter, *http.Request, *middleware.Problem)) []middleware.Route {
	route := func(pattern string, step func(http.ResponseWriter, *http.Request) (to string, err error)) middleware.Route {
		return middleware.Route{Pattern: pattern, Access: middleware.Anyone, Rate: middleware.SignIn, Refuse: refuse, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			to, err := step(w, r)
			if err != nil {
				refuse(w, r, middleware.Explain(r.Context(), g, err))
				return
			}
			// http.Redirect would clean the path, which can make another host of it.
			w.Header().Set("Location", to)
			w.WriteHeader(http.StatusSeeOther)
		})}
	}
	record := func(r *http.Request, c identity.Caller, err error) error {
		if err == nil {
			before := identity.From(r.Context())
			c.Address, c.RequestID = before.Address, before.RequestID
			g.Record(identity.With(r.Context(), c), audit.Event{Action: "session.start"}, nil)
		}
		return err
	}
	return []middleware.Route{
		route("GET /auth/login", func(w http.ResponseWriter, r *http.Request) (string, error) { return door.BeginOIDC(w, r, next(r)) }),
		route("GET /auth/callback", func(w http.ResponseWriter, r *http.Request) (string, error) {
			c, to, err := door.FinishOIDC(w, r)
			return to, record(r, c, err)
		}),
		route("POST /auth/token", func(w http.ResponseWriter, r *http.Request) (string, error) {
			c, err := door.SignIn(w, r, r.PostFormValue("token"))
			return next(r), record(r, c, err)
		}),
		route("POST /auth/logout", func(w http.ResponseWriter, r *http.Request) (string, error) {
			door.SignOut(w, r)
			return next(r), nil
		}),
	}
}

// next is always on this server. Browsers read a backslash as a slash, and skip tabs and newlines.
func next(r *http.Request) string {
	to := r.FormValue("next")
	if !strings.HasPrefix(to, "/") || strings.HasPrefix(to, "//") || len(to) > maxNext ||
		strings.ContainsFunc(to, func(c rune) bool { return c == '\\' || unicode.IsControl(c) }) {
		return "/"
	}
	return to
}
