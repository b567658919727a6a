package firecrawl

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.uber.org/zap"

	"baleen/internal/retry"
	"baleen/internal/run"
)

const (
	// sweepInterval is long, as a sweep reads an object for each tracked page.
	sweepInterval = 24 * time.Hour
	// trackedFor outlasts a year, so that a yearly check still finds the one before.
	trackedFor = 400 * 24 * time.Hour
)

func (s *service) sweepDaily(ctx context.Context) {
	for ctx.Err() == nil {
		if err := s.sweep(ctx, time.Now()); err != nil && ctx.Err() == nil {
			s.log.Warn("cannot sweep what changeTracking keeps", zap.Error(err))
		}
		_ = retry.Sleep(ctx, sweepInterval)
	}
}

// sweep forgets the pages and crawls that nobody tracks any more.
func (s *service) sweep(ctx context.Context, now time.Time) error {
	oldest := now.Add(-trackedFor)
	isRecent := func(v version) bool { return v.At.After(oldest) }
	return errors.Join(
		s.histories.Sweep(ctx, func(h history) bool { return !slices.ContainsFunc(h.Versions, isRecent) }),
		s.trackedCrawls.Sweep(ctx, func(c trackedCrawl) bool { return run.TimeOf(c.Run).Before(oldest) }),
	)
}
