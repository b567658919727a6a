package firecrawl

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/webhook"
	"baleen/internal/run"
	"baleen/internal/run/login"
	"baleen/internal/run/seed"
)

const maxMetadataBytes = 16 << 10

// The events of a job.
const (
	eventStarted   = "started"
	eventPage      = "page"
	eventCompleted = "completed"
	eventFailed    = "failed"
)

// hook is a job's webhook, as its caller gave it. It is stored only sealed.
type hook struct {
	URL      string          `json:"url"`
	Header   http.Header     `json:"header,omitempty"`
	Metadata json.RawMessage `json:"metadata"`
	Events   []string        `json:"events"`
}

// subscription is a hook, with how far its events have been delivered.
type subscription struct {
	Tenant   string           `json:"tenant"`
	Kind     kind             `json:"kind"`
	Job      string           `json:"job"`
	Endpoint webhook.Endpoint `json:"endpoint"`

	Started bool `json:"started,omitempty"`
	// Cursor is a place in the run's records, and Sent the number of documents after it that were delivered.
	Cursor string `json:"cursor,omitempty"`
	Sent   int    `json:"sent,omitempty"`
	// Failures counts the attempts in a row that failed, and NotBefore is the time of the next.
	Failures  int       `json:"failures,omitempty"`
	NotBefore time.Time `json:"notBefore,omitzero"`
}

// readHook takes a webhook as a URL or as an object. It returns nil if there is none.
func readHook(f fields) *hook {
	all := []string{eventStarted, eventPage, eventCompleted, eventFailed}
	h := &hook{Header: http.Header{}, Metadata: json.RawMessage("{}"), Events: all}
	if given := f.left["webhook"]; len(given) == 0 || given[0] != '{' {
		if h.URL = take(f, "webhook", "a URL or an object", ""); h.URL == "" {
			return nil
		}
		return h
	}
	object := f.object("webhook")
	h.URL = object.text("url")
	for name, value := range take[map[string]string](object, "headers", "an object of strings", nil) {
		h.Header.Add(name, value)
	}
	if metadata := take[map[string]json.RawMessage](object, "metadata", "an object", nil); metadata != nil {
		h.Metadata, _ = json.Marshal(metadata) // it was JSON
	}
	h.Events = take(object, "events", "a list of strings", all)
	_ = object.finish() // it shares f's list of problems

	if _, err := login.New(nil, h.Header); err != nil {
		f.problem("webhook: %v", err)
	}
	switch {
	case h.URL == "":
		f.problem("webhook needs a url")
	case len(h.Metadata) > maxMetadataBytes:
		f.problem("the webhook's metadata is over 16 KiB")
	case slices.ContainsFunc(h.Events, func(event string) bool { return !slices.Contains(all, event) }):
		f.problem("the webhook's events must be among %s", strings.Join(all, ", "))
	}
	return h
}

// approve checks a hook's address before its job starts.
func (s *service) approve(ctx context.Context, h hook, seeds []string) (webhook.Endpoint, error) {
	if len(seeds) == 0 {
		return webhook.Endpoint{}, apierr.Errorf(apierr.Invalid, "give at least one URL")
	}
	first, _ := seed.Check(seeds[0]) // the submission refuses a bad one
	return s.outbox.ApproveEndpoint(ctx, h.URL, first, h)
}

// subscribe stores a hook for its job. A repeated request finds its own subscription, and adds none.
func (s *service) subscribe(ctx context.Context, j job, h hook, endpoint webhook.Endpoint) error {
	tenant := identity.From(ctx).Tenant
	settings, _ := json.Marshal(h) // plain values
	name := tenant + "_" + j.runID + "_" + run.PageIDOf(j.id()+string(settings)).String()
	sub := subscription{Tenant: tenant, Kind: j.kind, Job: j.id(), Endpoint: endpoint}
	// The job has started, so it must get its events even if the caller has gone.
	if _, err := s.subscriptions.Add(context.WithoutCancel(ctx), name, sub); err != nil {
		return fmt.Errorf("storing a job's webhook: %w", err)
	}
	return nil
}
