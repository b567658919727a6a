// Package middleware is the one chain of checks that every HTTP route of a frontier stands behind.
package middleware

import (
	"net/http"

	"baleen/internal/ops/identity"
)

// Route is a handler with what the chain needs to know about it. The handler gets its caller from
// identity.From, and a body that has been read whole. It may replace the Content-Security-Policy header.
type Route struct {
	// Pattern is that of http.ServeMux.
	Pattern string
	Access  Access
	Rate    RateClass
	Handler http.Handler
	// Calls, if set, counts the calls in a body that may be a batch. Each then counts as a request against the limits.
	Calls func(body []byte) (int, error)
	// Refuse writes the chain's refusals in the route's own shape. It defaults to WriteProblem.
	Refuse ProblemWriter
}

// methods are all that routes take.
var methods = []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete}

// ProblemWriter answers a request with a problem.
type ProblemWriter func(http.ResponseWriter, *http.Request, *Problem)

// Access says who gets as far as a route's handler. Package authz checks the role again for each operation.
type Access int

// The levels. A route that names none is for admins.
const (
	Admins Access = iota
	Viewers
	Reviewers
	// Anyone also lets in a caller whose role is identity.Nobody.
	Anyone
)

// Role returns the least role that the level lets in.
func (a Access) Role() identity.Role {
	return [...]identity.Role{
		Admins: identity.Admin, Viewers: identity.Viewer, Reviewers: identity.Reviewer, Anyone: identity.Nobody,
	}[a]
}

// RateClass chooses the allowance that a request is counted against.
type RateClass int

// The classes. Submissions are also counted by package authz, whatever their route.
const (
	General RateClass = iota
	// SignIn is a small allowance, for routes that check a credential.
	SignIn
	// Webhook keeps calls that anyone may try apart from the rest.
	Webhook
	// Probe is for health and metrics, which have no limit and are logged at debug level.
	Probe
)
