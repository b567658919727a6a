package body

import (
	"baleen/internal/run"
	"baleen/internal/run/exception"
)

// ReviewRequest is the body of POST /v1/runs/{id}/review.
type ReviewRequest struct {
	Page    run.PageID `json:"pageId,omitempty" doc:"Review only this page."`
	Cursor  string     `json:"cursor,omitempty" doc:"The next of an earlier reply."`
	Headers Headers    `json:"headers,omitempty" doc:"The login headers again, if the run had any."`
}

// AllowRequest is the body of POST /v1/runs/{id}/exceptions.
type AllowRequest struct {
	Passage exception.ID `json:"passageId" doc:"The id that a review of the run gave."`
}

// ExceptionList is all of a tenant's exceptions, oldest first.
type ExceptionList struct {
	Exceptions []exception.Exception `json:"exceptions" nullable:"false"`
}
