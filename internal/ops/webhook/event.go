package webhook

import (
	"fmt"
	"time"

	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/pkg/reason"
)

// Event is the body of an outbound webhook. No site chose any of its text, and a caller only a collection's name.
type Event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	// Text is one line with no link, mention or markup, in the field that chat services post.
	Text string  `json:"text"`
	Data Summary `json:"data"`
}

// Summary is how a run ended.
type Summary struct {
	run.Ref
	Collection string      `json:"collection,omitempty"`
	Status     run.Status  `json:"status"`
	Limit      run.Limit   `json:"limit,omitempty"`
	Reason     reason.Code `json:"reason,omitempty"`
	Counts     run.Counts  `json:"counts"`
}

func eventOf(info *run.Info) Event {
	c := info.Counts
	var stale string
	if c.Stale > 0 {
		stale = " " + explain.StalePages(c) + "."
	}
	name := info.ID
	if info.Collection != "" {
		name += " of the collection " + info.Collection
	}
	return Event{
		Type: "run.ended", Timestamp: info.EndedAt,
		Text: fmt.Sprintf(
			"Baleen run %s ended %s: %d accepted, %d quarantined, %d duplicate, %d blocked, %d failed, %d skipped.",
			name, info.Status, c.Accepted, c.Quarantined, c.Duplicate, c.Blocked, c.Failed, c.Skipped) + stale,
		Data: Summary{
			Ref: info.Ref, Collection: info.Collection, Status: info.Status, Limit: info.Limit, Reason: info.Reason, Counts: c,
		},
	}
}
