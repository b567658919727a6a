package firecrawl

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"baleen/internal/apierr"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/ratelimit"
	"baleen/internal/ops/webhook"
	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/explain"
)

const (
	eventInterval = time.Second
	// streamsAtOnce is for each tenant, so that one's slow receivers hold up no other's.
	streamsAtOnce = 16
	// pagesPerSave is how many events a new leader may send again.
	pagesPerSave = 20
)

var errUndelivered = errors.New("an event was not delivered")

type event struct {
	Success   bool            `json:"success"`
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	WebhookID string          `json:"webhookId"`
	Data      []document      `json:"data"`
	Metadata  json.RawMessage `json:"metadata"`
	Error     string          `json:"error,omitempty"`
}

// sendEvents delivers the jobs' events until ctx ends.
func (s *service) sendEvents(ctx context.Context) {
	var (
		streams sync.WaitGroup
		// busy holds the name of each subscription that is being served or is not yet due.
		busy sync.Map
	)
	defer streams.Wait()
	quota := ratelimit.NewQuota(streamsAtOnce, "webhooks")
	for retry.Sleep(ctx, eventInterval) == nil {
		names, _ := s.subscriptions.Names(ctx) // the frontier reports a store that is down
		for _, name := range names {
			tenant, _, _ := strings.Cut(name, "_")
			if _, waiting := busy.Load(name); waiting {
				continue
			}
			if err := quota.Take(tenant, 1); err != nil {
				continue
			}
			busy.Store(name, true)
			streams.Go(func() {
				defer quota.Return(tenant, 1)
				due, err := s.serveSubscription(ctx, name)
				if err != nil && ctx.Err() == nil {
					s.log.Warn("cannot keep track of a webhook", zap.String("webhook_id", name), zap.Error(err))
				}
				// The pause lets a subscription that found no room go first.
				time.AfterFunc(max(time.Until(due), eventInterval), func() { busy.Delete(name) })
			})
		}
	}
}

// serveSubscription sends the events that are ready, and returns when to look again.
func (s *service) serveSubscription(ctx context.Context, name string) (due time.Time, _ error) {
	sub, found, err := s.subscriptions.Get(ctx, name)
	if !found || time.Now().Before(sub.NotBefore) {
		return sub.NotBefore, err
	}
	ctx = identity.With(ctx, identity.Caller{
		Name: "webhooks:" + sub.Tenant, Tenant: sub.Tenant, Role: identity.Viewer, Method: identity.BySignature,
	})
	st := &stream{service: s, name: name, subscription: sub, job: job{kind: sub.Kind}}
	st.job.runID, st.job.formats = splitJobID(sub.Job)
	done, err := st.sendReady(ctx)
	if errors.Is(err, errUndelivered) && ctx.Err() == nil {
		st.Failures++
		delay, again := s.outbox.Failed(name, st.job.runID, st.Failures, err)
		st.NotBefore = time.Now().Add(delay)
		if again {
			return st.NotBefore, st.save(ctx)
		}
		done = true
	}
	if done || apierr.Is(err, apierr.NotFound) { // its run was deleted
		return due, s.subscriptions.Delete(ctx, name)
	}
	return due, err
}

// stream sends one job's events in order.
type stream struct {
	subscription
	service *service
	name    string
	job     job
	hook    hook
	post    webhook.Post
}

func (st *stream) save(ctx context.Context) error {
	return st.service.subscriptions.Put(ctx, st.name, st.subscription)
}

// sendReady says whether it has sent the job's last event.
func (st *stream) sendReady(ctx context.Context) (done bool, err error) {
	st.post, err = st.service.outbox.OpenEndpoint(st.Endpoint, &st.hook)
	if err != nil {
		return false, fmt.Errorf("%w: %w", errUndelivered, err)
	}
	// The status is read first, so that a job which has ended has all its pages.
	info, err := st.service.ops.Status(ctx, st.job.runID, 0)
	if err != nil {
		return false, err
	}
	if !st.Started {
		if err := st.send(ctx, eventStarted, event{Success: true}); err != nil {
			return false, err
		}
		st.Started = true
		if err := st.save(ctx); err != nil {
			return false, err
		}
	}
	for more := slices.Contains(st.hook.Events, eventPage) && info.Status != run.Damaged; more; {
		if more, err = st.sendPages(ctx); err != nil {
			return false, err
		}
	}
	switch {
	case !info.Ended():
		return false, nil
	case info.Status == run.Cancelled:
		err = st.send(ctx, eventFailed, event{Error: "the job was cancelled"})
	case info.Failed():
		err = st.send(ctx, eventFailed, event{Error: explain.Failure(&info)})
	default:
		err = st.send(ctx, eventCompleted, event{Success: true})
	}
	return err == nil, err
}

// sendPages sends an event for each of the next documents, and says whether more exist now.
func (st *stream) sendPages(ctx context.Context) (more bool, _ error) {
	documents, listing, err := st.service.documentsFrom(ctx, st.job, st.Cursor, pagesPerSave)
	if apierr.Is(err, apierr.Conflict) { // the run is damaged, which no wait will mend
		return false, fmt.Errorf("%w: %w", errUndelivered, err)
	}
	if err != nil || listing.Cursor == st.Cursor {
		return false, err
	}
	for _, d := range documents[min(st.Sent, len(documents)):] {
		e := event{Success: d.Metadata.Error == "", Data: []document{d}, Error: d.Metadata.Error}
		if err := st.send(ctx, eventPage, e); err != nil {
			return false, err
		}
		st.Sent++
	}
	st.Cursor, st.Sent = listing.Cursor, 0
	return listing.More, st.save(ctx)
}

// send completes an event, and posts it if the hook asks for its kind.
func (st *stream) send(ctx context.Context, name string, e event) error {
	if !slices.Contains(st.hook.Events, name) {
		return nil
	}
	e.Type = map[kind]string{crawl: "crawl.", batch: "batch_scrape."}[st.Kind] + name
	e.ID, e.Metadata = st.Job, st.hook.Metadata
	subject := st.name + " " + name
	if e.Data == nil {
		e.Data = []document{}
	} else {
		subject += " " + e.Data[0].Metadata.ScrapeID.String()
	}
	e.WebhookID = run.UUID(subject)
	body, err := json.Marshal(e)
	if err != nil {
		return fmt.Errorf("encoding an event: %w", err)
	}
	header := http.Header{}
	maps.Copy(header, st.hook.Header)
	if secret := st.service.webhookSecret; secret != "" {
		mac := hmac.New(sha256.New, []byte(secret))
		mac.Write(body)
		header.Set("X-Firecrawl-Signature", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	}
	if err := st.post(ctx, header, body); err != nil {
		return fmt.Errorf("%w: %w", errUndelivered, err)
	}
	st.Failures = 0
	return nil
}
