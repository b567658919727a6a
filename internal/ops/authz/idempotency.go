package authz

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/identity"
	"baleen/internal/run"
)

const (
	keyLifetime  = 24 * time.Hour
	maxKeyLength = 255
	// Without a key, a request may repeat one of the newest runs for this long. Clients try again within seconds.
	repeatWindow = 30 * time.Second
	repeatRuns   = 10
)

// claim ties an idempotency key to a run. It is stored before the run, so all who race with one key submit
// one id, and a repeat after a fault finishes what the first try began.
type claim struct {
	Run string `json:"runId"`
	// Request is a hash of what was asked for, less header values and the webhook's secret.
	Request string `json:"request"`
}

func claimOf(ctx context.Context, s ops.Submission, extras SubmitOptions) (name string, c claim) {
	asked := []any{s.Request, slices.Sorted(maps.Keys(s.Header))}
	if extras.Webhook != nil {
		asked = append(asked, extras.Webhook.URL)
	}
	data, _ := json.Marshal(asked) // plain values
	name = identity.From(ctx).Tenant + "/" + strings.TrimPrefix(run.Hash([]byte(extras.IdempotencyKey)), "sha256:")
	return name, claim{Run: s.ID, Request: run.Hash(data)}
}

// claimed returns the id of the run that a submission's key stands for, or "".
func (g *Service) claimed(ctx context.Context, s ops.Submission, extras SubmitOptions) (string, error) {
	name, mine := claimOf(ctx, s, extras)
	first, found, err := g.claims.Get(ctx, name)
	if found && first.Request != mine.Request {
		return "", apierr.Errorf(apierr.Conflict, "this idempotency key was used for a different request")
	}
	return first.Run, err
}

// repeat returns the run that an earlier submission with the same key has started.
func (g *Service) repeat(ctx context.Context, s ops.Submission, extras SubmitOptions) (info run.Info, repeated bool, err error) {
	if extras.IdempotencyKey == "" {
		return info, false, nil
	}
	if len(extras.IdempotencyKey) > maxKeyLength {
		return info, false, apierr.Errorf(apierr.Invalid, "an idempotency key has at most %d bytes", maxKeyLength)
	}
	if s.ID, err = g.claimed(ctx, s, extras); s.ID == "" {
		return info, false, err
	}
	if info, err = g.tenant(ctx).Status(ctx, s.ID, 0); apierr.Is(err, apierr.NotFound) {
		return info, false, nil
	}
	return info, true, err
}

// claim returns the id to submit: the submission's own, unless the key already has one.
func (g *Service) claim(ctx context.Context, s ops.Submission, extras SubmitOptions) (string, error) {
	name, mine := claimOf(ctx, s, extras)
	if won, err := g.claims.Add(ctx, name, mine); won || err != nil {
		return s.ID, err
	}
	id, err := g.claimed(ctx, s, extras)
	return cmp.Or(id, s.ID), err // the key may have expired in between
}

// justStarted looks for a young run of the same request that is still going. One that has ended does not count:
// its caller may have read it, and now want the site afresh.
func (g *Service) justStarted(ctx context.Context, s ops.Submission) (run.Info, bool) {
	runs, _, _ := g.List(ctx, "", repeatRuns) // the submission reports a store that is down
	for _, info := range runs {
		young := !info.Ended() && time.Since(info.CreatedAt) < repeatWindow
		if young && len(info.LoginHeaders) == 0 && g.sameRequest(ctx, s, info.Request) {
			now, err := g.Status(ctx, info.ID, 0)
			return now, err == nil && !now.Ended()
		}
	}
	return run.Info{}, false
}

// sameRequest says whether a submission would be stored as an earlier one was.
func (g *Service) sameRequest(ctx context.Context, s ops.Submission, stored run.Request) bool {
	asked, err := g.withinCeilings(ctx, s)
	if err != nil {
		return false
	}
	asked.Lifetime = cmp.Or(asked.Lifetime, stored.Lifetime) // the frontier adds the default
	// As JSON, an empty list equals a missing one. These are plain values, which cannot fail.
	a, _ := json.Marshal(asked)
	b, _ := json.Marshal(stored)
	return bytes.Equal(a, b)
}

// Sweep removes the idempotency keys that are over a day old.
func (g *Service) Sweep(ctx context.Context, now time.Time) error {
	return g.claims.Sweep(ctx, func(c claim) bool { return now.Sub(run.TimeOf(c.Run)) > keyLifetime })
}
