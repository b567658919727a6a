package authz

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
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

func claimOf(ctx context.Context, sub ops.Submission, opts SubmitOptions) (name string, c claim) {
	asked := []any{sub.Request, slices.Sorted(maps.Keys(sub.Header))}
	if opts.Webhook != nil {
		asked = append(asked, opts.Webhook.URL)
	}
	if sub.Request.Since != "" && len(sub.Cleared) > 0 { // elsewhere a cleared field is the same as a missing one
		asked = append(asked, sub.Cleared)
	}
	data, _ := json.Marshal(asked) // plain values
	name = identity.From(ctx).Tenant + "/" + strings.TrimPrefix(run.Hash([]byte(opts.IdempotencyKey)), "sha256:")
	return name, claim{Run: sub.ID, Request: run.Hash(data)}
}

// claimed returns the id of the run that a submission's key stands for, or "".
func (s *Service) claimed(ctx context.Context, sub ops.Submission, opts SubmitOptions) (string, error) {
	name, mine := claimOf(ctx, sub, opts)
	first, found, err := s.claims.Get(ctx, name)
	if err != nil {
		return "", fmt.Errorf("reading an idempotency key: %w", err)
	}
	if found && first.Request != mine.Request {
		return "", apierr.Errorf(apierr.Conflict, "this idempotency key was used for a different request")
	}
	return first.Run, nil
}

// findRepeat returns the run that an earlier submission with the same key has started.
func (s *Service) findRepeat(
	ctx context.Context, sub ops.Submission, opts SubmitOptions,
) (info run.Info, repeated bool, err error) {
	if opts.IdempotencyKey == "" {
		return info, false, nil
	}
	if len(opts.IdempotencyKey) > maxKeyLength {
		return info, false, apierr.Errorf(apierr.Invalid, "an idempotency key has at most %d bytes", maxKeyLength)
	}
	id, err := s.claimed(ctx, sub, opts)
	if id == "" {
		return info, false, err
	}
	info, err = s.tenant(ctx).Status(ctx, id, 0)
	if apierr.Is(err, apierr.NotFound) {
		return info, false, nil
	}
	return info, true, err
}

// claim returns the id to submit: the submission's own, unless the key already has one.
func (s *Service) claim(ctx context.Context, sub ops.Submission, opts SubmitOptions) (string, error) {
	name, mine := claimOf(ctx, sub, opts)
	added, err := s.claims.Add(ctx, name, mine)
	if err != nil {
		return sub.ID, fmt.Errorf("storing an idempotency key: %w", err)
	}
	if added {
		return sub.ID, nil
	}
	id, err := s.claimed(ctx, sub, opts)
	return cmp.Or(id, sub.ID), err // the key may have expired in between
}

// justStarted looks for a young run of the same request that is still going. One that has ended does not count:
// its caller may have read it, and now want the site afresh.
func (s *Service) justStarted(ctx context.Context, sub ops.Submission) (run.Info, bool) {
	runs, _, _ := s.List(ctx, "", repeatRuns) // the submission reports a store that is down
	for _, info := range runs {
		young := !info.Ended() && time.Since(info.CreatedAt) < repeatWindow
		if young && len(info.LoginHeaders) == 0 && s.sameRequest(ctx, sub, info.Request) {
			now, err := s.Status(ctx, info.ID, 0)
			return now, err == nil && !now.Ended()
		}
	}
	return run.Info{}, false
}

// sameRequest says whether a submission would be stored as an earlier one was.
func (s *Service) sameRequest(ctx context.Context, sub ops.Submission, stored run.Request) bool {
	asked, err := s.applyLimits(ctx, sub)
	if err != nil {
		return false
	}
	asked.Lifetime = cmp.Or(asked.Lifetime, stored.Lifetime) // the frontier adds the default
	return run.Same(asked, stored)
}

// Sweep removes the idempotency keys that are over a day old.
func (s *Service) Sweep(ctx context.Context, now time.Time) error {
	return s.claims.Sweep(ctx, func(c claim) bool { return now.Sub(run.TimeOf(c.Run)) > keyLifetime })
}
