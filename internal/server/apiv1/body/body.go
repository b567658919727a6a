// Package body has the JSON bodies of the /v1 routes, for the server and its client alike.
package body

import (
	"encoding/json"
	"net/http"

	"baleen/internal/ops/search"
	"baleen/internal/ops/webhook"
	"baleen/internal/run"
)

// Submission is the body of POST /v1/runs.
type Submission struct {
	URL string `json:"url,omitempty" doc:"One seed. It goes before those in urls."`
	run.Request
	Headers Headers         `json:"headers,omitempty" doc:"Sent to the seeds' origin alone, and never stored in clear."`
	Webhook *webhook.Target `json:"webhook,omitempty" doc:"Told of the run's end."`
	// Cleared names the fields that the body gives as false, 0 or nothing.
	Cleared []string `json:"-"`
}

// MarshalJSON also writes the cleared fields, which omitempty would drop.
func (s Submission) MarshalJSON() ([]byte, error) {
	type plain Submission
	data, err := json.Marshal(plain(s))
	if err != nil {
		return nil, err
	}
	var set map[string]json.RawMessage
	if err := json.Unmarshal(data, &set); err != nil {
		return nil, err
	}
	fields := run.EmptyFields(s.Cleared)
	for name, value := range set {
		fields[name] = value
	}
	return json.Marshal(fields)
}

// Headers are login headers as a body has them.
type Headers map[string]string

// Header returns them as net/http has them.
func (h Headers) Header() http.Header {
	header := http.Header{}
	for name, value := range h {
		header.Add(name, value)
	}
	return header
}

// RunList is some of a tenant's runs, newest first.
type RunList struct {
	Runs []run.Info `json:"runs" nullable:"false"`
	Next string     `json:"next,omitempty" doc:"The cursor for older runs, if there are any."`
}

// OpenRequest is the body of POST /v1/open.
type OpenRequest struct {
	URL string `json:"url"`
	run.PageOptions
	Headers Headers      `json:"headers,omitempty" doc:"Sent to the URL's origin alone, and never stored in clear."`
	Timeout run.Duration `json:"timeout,omitempty" doc:"60s unless given, and at most 5m."`
}

// PageList is some of a run's records, in the order in which they were committed.
type PageList struct {
	Pages  []run.Record `json:"pages" nullable:"false"`
	Cursor string       `json:"cursor" doc:"The place after these records, where later ones will follow."`
	Next   string       `json:"next,omitempty" doc:"The cursor again, but only when more records exist now."`
}

// CiteRequest is the body of POST /v1/cite.
type CiteRequest struct {
	search.Claim
	Run string `json:"runId,omitempty" doc:"Without it, the tenant's collections and 20 newest runs are looked through."`
}
