package message

import (
	"baleen/internal/run"
	"baleen/internal/run/exception"
)

// ReviewTarget says how a run fetched a page, so that a review reaches no further than the run did.
type ReviewTarget struct {
	Via       run.Via `json:"via"`
	Intranet  bool    `json:"intranet,omitempty"`
	Alternate string  `json:"alternate,omitempty"`
}

// PageReview is the flagged text of one page. It only ever travels in a request or a reply, never in a stream.
type PageReview struct {
	Passages []exception.Passage `json:"passages,omitempty"`
	// Incomplete says that allowing all of these would not be enough for a clean scan.
	Incomplete bool `json:"incomplete,omitempty"`
}
