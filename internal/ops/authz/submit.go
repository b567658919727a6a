package authz

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.uber.org/zap"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/webhook"
	"baleen/internal/run"
)

// SubmitOptions are what a remote caller may add to a submission.
type SubmitOptions struct {
	// IdempotencyKey makes a repeat of the submission within a day give the same run.
	IdempotencyKey string
	// JoinRunning is for clients that try again without a key: a repeat gives the run that has just started.
	JoinRunning bool
	// Webhook is told of the run's end.
	Webhook *webhook.Target
}

// Submit is desk.Submit, but the gate chooses the run's id.
func (g *Service) Submit(ctx context.Context, s ops.Submission) (run.Info, error) {
	return g.SubmitWith(ctx, s, SubmitOptions{})
}

// SubmitWith is Submit with extras.
func (g *Service) SubmitWith(ctx context.Context, s ops.Submission, extras SubmitOptions) (info run.Info, err error) {
	// The values of headers are sealed, so two logins cannot be told apart.
	if extras.JoinRunning && extras.IdempotencyKey == "" && len(s.Header) == 0 {
		if running, found := g.justStarted(ctx, s); found {
			return running, nil
		}
	}
	e, caller := &audit.Event{Action: "run.submit"}, identity.From(ctx)
	if err := g.mayChange(ctx, e.Action); err != nil {
		return info, err
	}
	s.ID = run.NewID(time.Now())
	// A repeat starts nothing, so it is answered even at the limits.
	if info, repeated, err := g.repeat(ctx, s, extras); repeated || err != nil {
		return info, g.storeFailed(ctx, err)
	}
	if err := g.submissions.Take(caller.Client(), time.Now()); err != nil {
		return info, err
	}
	err = g.change(ctx, e, func(ctx context.Context) error {
		info, err = g.start(ctx, s, extras, e)
		return err
	})
	return info, err
}

// start leaves nothing stored for a request with a mistake, so that does not use up a key.
func (g *Service) start(ctx context.Context, s ops.Submission, extras SubmitOptions, e *audit.Event) (info run.Info, err error) {
	request, err := g.withinCeilings(ctx, s)
	if err != nil {
		return info, err
	}
	e.Origin = originOf(request.URLs[0])
	var target webhook.Approved
	if extras.Webhook != nil {
		if target, err = g.cfg.Outbox.Approve(ctx, *extras.Webhook, request.URLs[0]); err != nil {
			return info, err
		}
	}
	release, err := g.holdSeeds(identity.From(ctx).Tenant, len(request.URLs))
	if err != nil {
		return info, err
	}
	defer func() { release(info.ID) }()
	newID := s.ID
	if extras.IdempotencyKey != "" {
		if s.ID, err = g.claim(ctx, s, extras); err != nil {
			return info, g.storeFailed(ctx, err)
		}
	}
	if extras.Webhook != nil {
		if err := g.cfg.Outbox.Register(ctx, g.tenant(ctx).Ref(s.ID), target); err != nil {
			return info, g.storeFailed(ctx, err)
		}
	}
	e.Run, s.Request = s.ID, request
	info, err = g.tenant(ctx).Submit(ctx, s)
	// After any other failure the run may yet start, by this order or by a repeat with the same key.
	if s.ID == newID && (apierr.Is(err, apierr.Invalid) || apierr.Is(err, apierr.TooMany) && extras.IdempotencyKey == "") {
		g.withdraw(ctx, s, extras)
	}
	return info, err
}

// storeFailed logs an error of the store, and tells the caller that a later try may work. Other errors pass.
func (g *Service) storeFailed(ctx context.Context, err error) error {
	if _, told := errors.AsType[*apierr.Error](err); err == nil || told {
		return err
	}
	g.cfg.Log.Error("the store failed", zap.String("request_id", identity.From(ctx).RequestID), zap.Error(err))
	return apierr.StoreFailed()
}

// withdraw removes what was stored for a run that was refused. What it cannot remove is swept later.
func (g *Service) withdraw(ctx context.Context, s ops.Submission, extras SubmitOptions) {
	if extras.Webhook != nil {
		_ = g.cfg.Outbox.Forget(ctx, g.tenant(ctx).Ref(s.ID))
	}
	if extras.IdempotencyKey != "" {
		name, _ := claimOf(ctx, s, extras)
		_ = g.claims.Delete(ctx, name)
	}
}

// withinCeilings completes a request. A budget that the caller gave is refused if it is over its ceiling;
// one that is a default or is inherited is lowered to it.
func (g *Service) withinCeilings(ctx context.Context, s ops.Submission) (run.Request, error) {
	request, err := g.tenant(ctx).Normalize(ctx, s.Request)
	if err != nil {
		return request, err
	}
	most := g.cfg.Settings
	return request, errors.Join(
		lower("maxPages", &request.MaxPages, s.Request.MaxPages, most.MaxRunPages),
		lower("maxBytes", &request.MaxBytes, s.Request.MaxBytes, most.MaxRunBytes),
		lower("maxDuration", &request.MaxDuration, s.Request.MaxDuration, most.MaxRunDuration),
	)
}

func lower[T ~int | ~int64](name string, budget *T, given, ceiling T) error {
	if ceiling == 0 {
		return nil
	}
	if given > ceiling {
		return apierr.Errorf(apierr.Invalid, "%s may be at most %v on this server", name, ceiling)
	}
	*budget = min(cmp.Or(*budget, ceiling), ceiling)
	return nil
}
