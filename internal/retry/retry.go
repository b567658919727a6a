// Package retry waits between attempts, for as long as a context lasts.
package retry

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v4"
)

// Forever returns the back-off of a service that waits for another: it ends only with ctx.
func Forever(ctx context.Context) backoff.BackOffContext {
	return backoff.WithContext(backoff.NewExponentialBackOff(
		backoff.WithInitialInterval(5*time.Millisecond), backoff.WithMultiplier(2),
		backoff.WithMaxInterval(time.Second), backoff.WithMaxElapsedTime(0)), ctx)
}

// Sleep waits for d, and returns ctx's error if that comes first.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
