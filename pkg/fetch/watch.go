package fetch

import (
	"context"
	"time"

	"baleen/pkg/reason"
)

// stopwatch is a time-out that can be paused, which a context's deadline cannot.
type stopwatch struct {
	parent, ctx context.Context
	cancel      context.CancelFunc
	timer       *time.Timer
	deadline    time.Time
}

func startWatch(parent context.Context, left time.Duration) *stopwatch {
	ctx, cancel := context.WithCancel(parent)
	return &stopwatch{parent, ctx, cancel, time.AfterFunc(left, cancel), time.Now().Add(left)}
}

// pause runs wait off the clock.
func (w *stopwatch) pause(wait func(context.Context) error) error {
	w.timer.Stop()
	left := time.Until(w.deadline)
	err := wait(w.parent)
	w.deadline = time.Now().Add(left)
	w.timer.Reset(left)
	return err
}

// hurry ends the hop after d at the latest.
func (w *stopwatch) hurry(d time.Duration) { w.timer.Reset(min(d, time.Until(w.deadline))) }

// stop ends the hop and returns the time left.
func (w *stopwatch) stop() time.Duration {
	w.timer.Stop()
	w.cancel()
	return time.Until(w.deadline)
}

// explain replaces err if it is only the effect of a cancellation or the time-out.
func (w *stopwatch) explain(err error) error {
	switch {
	case w.parent.Err() != nil:
		return w.parent.Err()
	case w.ctx.Err() != nil:
		return reason.New(reason.FetchTimeout, RuleRequestTimeout)
	}
	return err
}
