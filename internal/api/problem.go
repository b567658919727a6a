package api

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"

	"baleen/internal/access"
	"baleen/internal/desk"
	"baleen/internal/gate"
	"baleen/internal/ratelimit"
	"baleen/pkg/reason"
)

// The kinds of error that only HTTP has.
const (
	wrongMethod   desk.Kind = "method_not_allowed"
	tooSlow       desk.Kind = "request_timeout"
	tooLarge      desk.Kind = "too_large"
	notConfigured desk.Kind = "not_configured"
)

// defaultRetryAfter is in seconds, for refusals that cannot know when they will stop.
const defaultRetryAfter = 5

// Problem is the body of an error reply.
type Problem struct {
	Code      desk.Kind   `json:"code"`
	Message   string      `json:"message"`
	Reason    reason.Code `json:"reason,omitempty" doc:"Set when a URL was refused."`
	RequestID string      `json:"requestId"`

	header http.Header
}

func (p *Problem) Error() string { return p.Message }

// GetStatus returns the HTTP status that goes with the code.
func (p *Problem) GetStatus() int {
	if status, known := map[desk.Kind]int{
		desk.Invalid: http.StatusBadRequest, access.Unauthorized: http.StatusUnauthorized, access.Forbidden: http.StatusForbidden,
		desk.NotFound: http.StatusNotFound, wrongMethod: http.StatusMethodNotAllowed, tooSlow: http.StatusRequestTimeout,
		desk.Conflict: http.StatusConflict, tooLarge: http.StatusRequestEntityTooLarge, desk.TooMany: http.StatusTooManyRequests,
		notConfigured: http.StatusNotImplemented, desk.Unavailable: http.StatusServiceUnavailable, desk.Quota: http.StatusInsufficientStorage,
	}[p.Code]; known {
		return status
	}
	return http.StatusInternalServerError
}

// GetHeaders returns the headers that the reply needs, such as Retry-After.
func (p *Problem) GetHeaders() http.Header { return p.header }

// Explain turns any error into what its caller may see.
func Explain(ctx context.Context, g *gate.Gate, err error) *Problem {
	told := g.Explain(ctx, err)
	p := &Problem{Code: told.Kind, Message: told.Message, Reason: told.Reason, RequestID: access.From(ctx).RequestID, header: http.Header{}}
	switch exceeded, ok := errors.AsType[ratelimit.Exceeded](err); {
	case ok:
		p.header.Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(exceeded.RetryAfter.Seconds())))))
	case p.Code == desk.TooMany, p.Code == desk.Unavailable:
		p.header.Set("Retry-After", strconv.Itoa(defaultRetryAfter))
	case p.Code == access.Unauthorized:
		p.header.Set("WWW-Authenticate", `Bearer realm="baleen"`)
	}
	return p
}

// WriteProblem answers with a problem as JSON.
func WriteProblem(w http.ResponseWriter, _ *http.Request, p *Problem) {
	for name, values := range p.header {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.GetStatus())
	_ = json.NewEncoder(w).Encode(p) // the caller has gone
}
