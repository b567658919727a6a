package authz

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
)

const (
	keyLifetime  = 24 * time.Hour
	maxKeyLength = 255
)

// claim ties an idempotency key to a run. It is stored before the run, so all who race with one key submit
// one id, and a repeat after a fault finishes what the first try began.
type claim struct {
	Run string `json:"runId"`
	// Request is a hash of what was asked for, less header values and the webhook's secret.
	Request string `json:"request"`
}

func claimOf(s ops.Submission, extras SubmitOptions) (name string, c claim) {
	asked := []any{s.Request, slices.Sorted(maps.Keys(s.Header))}
	if extras.Webhook != nil {
		asked = append(asked, extras.Webhook.URL)
	}
	data, _ := json.Marshal(asked) // plain values
	name = s.Tenant + "/" + strings.TrimPrefix(run.Hash([]byte(extras.IdempotencyKey)), "sha256:")
	return name, claim{Run: s.ID, Request: run.Hash(data)}
}

// claimed returns the id of the run that a submission's key stands for, or "".
func (g *Service) claimed(ctx context.Context, s ops.Submission, extras SubmitOptions) (string, error) {
	name, mine := claimOf(s, extras)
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
	if info, err = g.cfg.Desk.Status(ctx, s.Ref, 0); apierr.Is(err, apierr.NotFound) {
		return info, false, nil
	}
	return info, true, err
}

// claim returns the id to submit: the submission's own, unless the key already has one.
func (g *Service) claim(ctx context.Context, s ops.Submission, extras SubmitOptions) (string, error) {
	name, mine := claimOf(s, extras)
	if won, err := g.claims.Add(ctx, name, mine); won || err != nil {
		return s.ID, err
	}
	id, err := g.claimed(ctx, s, extras)
	return cmp.Or(id, s.ID), err // the key may have expired in between
}

// Sweep removes the idempotency keys that are over a day old.
func (g *Service) Sweep(ctx context.Context, now time.Time) error {
	return g.claims.Sweep(ctx, func(c claim) bool { return now.Sub(run.TimeOf(c.Run)) > keyLifetime })
}
