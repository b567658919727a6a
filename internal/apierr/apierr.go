// Package apierr holds the errors that a caller may see, on any interface. Any other error is internal.
package apierr

import (
	"errors"
	"fmt"

	"baleen/pkg/reason"
)

// Kind is the class of an error, and its code in the API.
type Kind string

// The kinds.
const (
	Invalid       Kind = "invalid"
	Unauthorized  Kind = "unauthorized"
	Forbidden     Kind = "forbidden"
	NotFound      Kind = "not_found"
	WrongMethod   Kind = "method_not_allowed"
	TooSlow       Kind = "request_timeout"
	Conflict      Kind = "conflict"
	TooLarge      Kind = "too_large"
	TooMany       Kind = "too_many"
	Quota         Kind = "bucket_quota"
	Unavailable   Kind = "unavailable"
	NotConfigured Kind = "not_configured"
	// Internal stands in for an error whose cause only the log has.
	Internal Kind = "internal"
)

// Error is safe to show to the caller.
type Error struct {
	Kind    Kind   `json:"code"`
	Message string `json:"message"`
	// Reason is set when a URL was refused.
	Reason reason.Code `json:"reason,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error.
func Errorf(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Is says whether err is an Error of a kind.
func Is(err error, kind Kind) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Kind == kind
}

// StoreFailed is what a caller hears when the store refuses a change.
func StoreFailed() error {
	return Errorf(Unavailable, "the store is not taking writes; the frontier's log has the cause")
}
