package middleware

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"net/http"
	"strconv"

	"baleen/internal/apierr"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/ratelimit"
	"baleen/pkg/reason"
)

// defaultRetryAfter is in seconds, for refusals that cannot know when they will stop.
const defaultRetryAfter = 5

// Problem is the body of an error reply.
type Problem struct {
	Code      apierr.Kind `json:"code"`
	Message   string      `json:"message"`
	Reason    reason.Code `json:"reason,omitempty" doc:"Set when a URL was refused."`
	RequestID string      `json:"requestId"`

	header http.Header
}

func (p *Problem) Error() string { return p.Message }

// GetStatus returns the HTTP status that goes with the code.
func (p *Problem) GetStatus() int {
	switch p.Code {
	case apierr.Invalid:
		return http.StatusBadRequest
	case apierr.Unauthorized:
		return http.StatusUnauthorized
	case apierr.Forbidden:
		return http.StatusForbidden
	case apierr.NotFound:
		return http.StatusNotFound
	case apierr.WrongMethod:
		return http.StatusMethodNotAllowed
	case apierr.TooSlow:
		return http.StatusRequestTimeout
	case apierr.Conflict:
		return http.StatusConflict
	case apierr.TooLarge:
		return http.StatusRequestEntityTooLarge
	case apierr.TooMany:
		return http.StatusTooManyRequests
	case apierr.NotConfigured:
		return http.StatusNotImplemented
	case apierr.Unavailable:
		return http.StatusServiceUnavailable
	case apierr.Quota:
		return http.StatusInsufficientStorage
	default:
		return http.StatusInternalServerError
	}
}

// GetHeaders returns the headers that the reply needs, such as Retry-After.
func (p *Problem) GetHeaders() http.Header { return p.header }

// Explain turns any error into what its caller may see.
func Explain(ctx context.Context, operations *authz.Service, err error) *Problem {
	public := operations.Explain(ctx, err)
	p := &Problem{
		Code:      public.Kind,
		Message:   public.Message,
		Reason:    public.Reason,
		RequestID: identity.From(ctx).RequestID,
		header:    http.Header{},
	}
	switch exceeded, ok := errors.AsType[ratelimit.Exceeded](err); {
	case ok:
		p.header.Set("Retry-After", strconv.Itoa(max(1, int(math.Ceil(exceeded.RetryAfter.Seconds())))))
	case p.Code == apierr.TooMany, p.Code == apierr.Unavailable:
		p.header.Set("Retry-After", strconv.Itoa(defaultRetryAfter))
	case p.Code == apierr.Unauthorized:
		p.header.Set("WWW-Authenticate", `Bearer realm="baleen"`)
	}
	return p
}

// WriteProblem answers with a problem as JSON.
func WriteProblem(w http.ResponseWriter, _ *http.Request, p *Problem) {
	maps.Copy(w.Header(), p.header)
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(p.GetStatus())
	_ = json.NewEncoder(w).Encode(p) // the caller has gone
}
