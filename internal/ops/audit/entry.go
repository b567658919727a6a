// Package audit keeps an append-only log of changes in the store, as one hash chain for each tenant.
//
// A chain is the objects audit/<tenant>/<n>.jsonl, numbered from 1 without gaps, each with a batch of entries.
// An object is only ever created, so replicas that race for a number cannot fork the chain.
package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"baleen/internal/run"
	"baleen/internal/run/exception"
	"baleen/pkg/objstore"
)

const prefix = "audit/"

// Event is something that a caller did, or was refused. It holds nothing of a page.
type Event struct {
	Time      time.Time `json:"time"`
	Tenant    string    `json:"tenant"`
	Actor     string    `json:"actor"`
	Role      string    `json:"role"`
	Address   string    `json:"address"`
	RequestID string    `json:"requestId"`
	Action    string    `json:"action"`
	// Outcome is "ok", "broken_off" if the caller hung up, or the code of the error.
	Outcome string     `json:"outcome"`
	Run     string     `json:"runId,omitempty"`
	Page    run.PageID `json:"pageId,omitempty"`
	// Collection is the name of the collection that was changed.
	Collection string `json:"collection,omitempty"`
	// Passage is the exception that was added or revoked.
	Passage exception.ID `json:"passageId,omitempty"`
	// Origin is that of the first URL which the caller gave.
	Origin string `json:"origin,omitempty"`
}

// Entry is an event with its place in the chain.
type Entry struct {
	Seq int `json:"seq"`
	Event
	// Prev is the Hash of the entry before, and empty in the first.
	Prev string `json:"prev"`
	// Hash covers the entry's line as it would be without this field.
	Hash string `json:"hash,omitempty"`
}

func (e Entry) line() []byte {
	line, _ := json.Marshal(e) // an entry has no value that JSON refuses
	return line
}

func (e Entry) digest() string {
	e.Hash = ""
	return run.Hash(e.line())
}

// head is the end of a chain. The zero head is that of an empty one.
type head struct {
	batch, seq int
	hash       string
}

// extend returns the object that follows h, and the head after it.
func (h head) extend(events []Event) (data []byte, next head) {
	for _, event := range events {
		entry := Entry{Seq: h.seq + 1, Event: event, Prev: h.hash}
		// Text that is not UTF-8 changes on its way through JSON, and the hash must be of what is read back.
		_ = json.Unmarshal(entry.line(), &entry)
		entry.Hash = entry.digest()
		data = append(append(data, entry.line()...), '\n')
		h.seq, h.hash = entry.Seq, entry.Hash
	}
	h.batch++
	return data, h
}

func key(tenant string, batch int) string {
	return fmt.Sprintf("%s%s/%012d.jsonl", prefix, tenant, batch)
}

// parse returns the entries of an object that can be read, and whether the object is exactly those.
func parse(data []byte) (entries []Entry, exact bool) {
	exact = len(data) > 0
	for line := range bytes.Lines(data) {
		var entry Entry
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
		exact = exact && bytes.Equal(line, append(entry.line(), '\n'))
	}
	return entries, exact
}

// findHead finds a chain's end from an earlier head, in reads that grow with the logarithm of the distance.
func findHead(ctx context.Context, bucket objstore.Bucket, tenant string, h head) (head, error) {
	for step := 1; step > 0; {
		data, err := objstore.ReadAll(ctx, bucket, key(tenant, h.batch+step))
		if errors.Is(err, objstore.ErrNotFound) {
			step /= 2
			continue
		}
		if err != nil {
			return h, fmt.Errorf("finding the end of the audit log: %w", err)
		}
		// A damaged object must not stop the log: Verify reports it.
		if entries, _ := parse(data); len(entries) > 0 {
			last := entries[len(entries)-1]
			h.seq, h.hash = last.Seq, last.Hash
		}
		h.batch += step
		step *= 2
	}
	return h, nil
}
