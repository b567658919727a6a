package fetch

import (
	"context"
	"time"

	"baleen/pkg/reason"
)

// timeout is a hop's time limit. It can be paused, which a context's deadline cannot.
type timeout struct {
	parent, ctx context.Context
	cancel      context.CancelFunc
	timer       *time.Timer
	deadline    time.Time
}

func startTimeout(parent context.Context, left time.Duration) *timeout {
	ctx, cancel := context.WithCancel(parent)
	return &timeout{
		parent: parent, ctx: ctx, cancel: cancel, timer: time.AfterFunc(left, cancel), deadline: time.Now().Add(left),
	}
}

// pause runs wait off the clock.
func (t *timeout) pause(wait func(context.Context) error) error {
	t.timer.Stop()
	left := time.Until(t.deadline)
	err := wait(t.parent)
	t.deadline = time.Now().Add(left)
	t.timer.Reset(left)
	return err
}

// extend gives the hop d more.
func (t *timeout) extend(d time.Duration) {
	t.deadline = t.deadline.Add(d)
	t.timer.Reset(time.Until(t.deadline))
}

// shorten ends the hop after d at the latest.
func (t *timeout) shorten(d time.Duration) { t.timer.Reset(min(d, time.Until(t.deadline))) }

// stop ends the hop and returns the time left.
func (t *timeout) stop() time.Duration {
	t.timer.Stop()
	t.cancel()
	return time.Until(t.deadline)
}

// rootCause replaces err if it is only the effect of a cancellation or the time-out.
func (t *timeout) rootCause(err error) error {
	switch {
	case t.parent.Err() != nil:
		return t.parent.Err()
	case t.ctx.Err() != nil:
		return reason.New(reason.FetchTimeout, RuleRequestTimeout)
	}
	return err
}
