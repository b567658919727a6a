package firecrawl

import (
	"net/http"
	"time"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

// recordsAtOnce is the step in which all of a run's records are gone through.
const recordsAtOnce = 500

// rowBytes is about what a row of a list takes besides its texts.
const rowBytes = 120

type pageError struct {
	ID        run.PageID `json:"id"`
	Timestamp time.Time  `json:"timestamp,omitzero"`
	URL       string     `json:"url"`
	Code      string     `json:"code"`
	Message   string     `json:"error"`
}

type errorList struct {
	Errors        []pageError `json:"errors"`
	RobotsBlocked []string    `json:"robotsBlocked"`
	Next          string      `json:"next,omitempty"`
}

// failures lists the pages that were wanted and not accepted. The SDKs read one reply only, so it holds all that fits.
func (s *service) failures(r *http.Request, j job) (any, error) {
	info, err := s.ops.Status(r.Context(), j.runID, 0)
	if err != nil {
		return nil, err
	}
	// What a crawl's caller asked to leave out is no error, unless it is why the job failed.
	listLeftOut := j.kind == batch || info.Failed()
	list, size := errorList{Errors: []pageError{}, RobotsBlocked: []string{}}, 0
	q := ops.Query{
		Cursor:   r.URL.Query().Get("cursor"),
		Limit:    recordsAtOnce,
		Outcomes: []run.Outcome{run.Blocked, run.Quarantined, run.Failed, run.Skipped},
	}
	for size < maxReplyBytes {
		listing, err := s.ops.Records(r.Context(), j.runID, q)
		for i := range listing.Records {
			size += list.add(&listing.Records[i], listLeftOut)
		}
		if err != nil || !listing.More {
			return list, err
		}
		q.Cursor = listing.Cursor
	}
	list.Next = j.address(r, "/errors", q.Cursor)
	return list, nil
}

// add returns how many bytes the record adds.
func (l *errorList) add(record *run.Record, listLeftOut bool) int {
	switch record.Reason {
	case reason.RobotsDisallowed:
		l.RobotsBlocked = append(l.RobotsBlocked, record.URL)
		return len(record.URL)
	case reason.Filtered, reason.Cancelled, reason.LimitReached:
		if !listLeftOut {
			return 0
		}
	}
	f := failureOf(record)
	l.Errors = append(l.Errors, pageError{
		ID: record.ID, Timestamp: record.RetrievedAt, URL: record.URL, Code: f.Code, Message: f.Message,
	})
	return rowBytes + len(record.URL) + len(f.Message)
}
