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

// Submit starts a run for an admin. It ignores the submission's id, and chooses one.
func (s *Service) Submit(ctx context.Context, sub ops.Submission) (run.Info, error) {
	return s.SubmitWith(ctx, sub, SubmitOptions{})
}

// SubmitWith is Submit with options.
func (s *Service) SubmitWith(ctx context.Context, sub ops.Submission, opts SubmitOptions) (info run.Info, err error) {
	// The values of headers are sealed, so two logins cannot be told apart.
	if opts.JoinRunning && opts.IdempotencyKey == "" && len(sub.Header) == 0 {
		running, found := s.justStarted(ctx, sub)
		if found {
			return running, nil
		}
	}
	e := &audit.Event{Action: "run.submit"}
	if err := s.mayChange(ctx, e.Action); err != nil {
		return info, err
	}
	sub.ID = run.NewID(time.Now())
	// A repeat starts nothing, so it is answered even at the limits.
	info, repeated, err := s.findRepeat(ctx, sub, opts)
	if repeated || err != nil {
		return info, s.storeFailed(ctx, err)
	}
	if err := s.submissions.Take(identity.From(ctx).Client(), time.Now()); err != nil {
		return info, err
	}
	err = s.change(ctx, e, func(ctx context.Context) error {
		info, err = s.start(ctx, sub, opts, e)
		return err
	})
	return info, err
}

// start checks a request before it stores anything, so that an invalid one does not use up its key.
func (s *Service) start(
	ctx context.Context, sub ops.Submission, opts SubmitOptions, e *audit.Event,
) (info run.Info, err error) {
	request, err := s.applyLimits(ctx, sub)
	if err != nil {
		return info, err
	}
	e.Origin = originOf(request.URLs[0])
	var target webhook.Approved
	if opts.Webhook != nil {
		target, err = s.cfg.Outbox.Approve(ctx, *opts.Webhook, request.URLs[0])
		if err != nil {
			return info, err
		}
	}
	release, err := s.reserveSeeds(identity.From(ctx).Tenant, len(request.URLs))
	if err != nil {
		return info, err
	}
	defer func() { release(info.ID) }()
	newID := sub.ID
	if opts.IdempotencyKey != "" {
		sub.ID, err = s.claim(ctx, sub, opts)
		if err != nil {
			return info, s.storeFailed(ctx, err)
		}
	}
	if opts.Webhook != nil {
		if err := s.cfg.Outbox.Register(ctx, s.tenant(ctx).Ref(sub.ID), target); err != nil {
			return info, s.storeFailed(ctx, err)
		}
	}
	e.Run, sub.Request = sub.ID, request
	info, err = s.tenant(ctx).Submit(ctx, sub)
	// After any other failure the run may yet start, by this command or by a repeat with the same key.
	refused := apierr.Is(err, apierr.Invalid) || apierr.Is(err, apierr.TooMany) && opts.IdempotencyKey == ""
	if refused && sub.ID == newID {
		s.withdraw(ctx, sub, opts)
	}
	return info, err
}

// storeFailed logs an error of the store, and tells the caller that a later try may work. Other errors pass.
func (s *Service) storeFailed(ctx context.Context, err error) error {
	if _, public := errors.AsType[*apierr.Error](err); err == nil || public {
		return err
	}
	s.cfg.Log.Error("the store failed", zap.String("request_id", identity.From(ctx).RequestID), zap.Error(err))
	return apierr.StoreFailed()
}

// withdraw removes what was stored for a run that was refused. What it cannot remove is swept later.
func (s *Service) withdraw(ctx context.Context, sub ops.Submission, opts SubmitOptions) {
	if opts.Webhook != nil {
		_ = s.cfg.Outbox.Forget(ctx, s.tenant(ctx).Ref(sub.ID))
	}
	if opts.IdempotencyKey != "" {
		name, _ := claimOf(ctx, sub, opts)
		_ = s.claims.Delete(ctx, name)
	}
}

// applyLimits completes a request. A budget that the caller gave is refused if it is over its ceiling;
// one that is a default or is inherited is lowered to it.
func (s *Service) applyLimits(ctx context.Context, sub ops.Submission) (run.Request, error) {
	request, err := s.tenant(ctx).Normalize(ctx, sub.Request, sub.Cleared...)
	if err != nil {
		return request, err
	}
	limits := s.cfg.Settings
	return request, errors.Join(
		capBudget(run.LimitPages, &request.MaxPages, sub.Request.MaxPages, limits.MaxRunPages),
		capBudget(run.LimitBytes, &request.MaxBytes, sub.Request.MaxBytes, limits.MaxRunBytes),
		capBudget(run.LimitDuration, &request.MaxDuration, sub.Request.MaxDuration, limits.MaxRunDuration),
	)
}

func capBudget[T ~int | ~int64](name run.Limit, budget *T, given, ceiling T) error {
	if ceiling == 0 {
		return nil
	}
	if given > ceiling {
		return apierr.Errorf(apierr.Invalid, "%s may be at most %v on this server", name, ceiling)
	}
	*budget = min(cmp.Or(*budget, ceiling), ceiling)
	return nil
}
