package worker

import (
	"errors"
	"net/http"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/fetch"
	"baleen/pkg/reason"
)

// failure is the result of a fetch that gave no page. Only codes and numbers get into it.
func failure(err error, last *fetch.Response) *message.Result {
	cause := reason.Of(err)
	if cause == nil {
		cause = reason.New(reason.FetchFailed, "")
	}
	res := &message.Result{Record: run.Refusal(cause), Transient: fetch.Transient(err)}
	if later, ok := errors.AsType[*temporaryError](err); ok {
		res.Transient, res.RetryAfter = true, later.after
	}
	if last != nil {
		recordResponse(res, last)
	}
	return res
}

// temporaryError is a failure that the site itself calls temporary.
type temporaryError struct {
	cause *reason.Error
	after time.Duration
}

func (e *temporaryError) Error() string { return e.cause.Error() }

func (e *temporaryError) Unwrap() error { return e.cause }

// statusError returns the failure that a response's status stands for, or nil.
func statusError(response *fetch.Response, code reason.Code) error {
	switch status := response.Status; {
	case status/100 == 2:
		return nil
	case status == http.StatusTooManyRequests, status == http.StatusRequestTimeout, status/100 == 5:
		return &temporaryError{reason.New(code, ""), response.RetryAfter}
	default:
		return reason.New(code, "")
	}
}
