package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/retry"
	"baleen/internal/run"
)

const (
	// How often progress is shown on a terminal, and in a log.
	liveInterval, plainInterval = 250 * time.Millisecond, 10 * time.Second
	// outage is how long a server may be away, as in a restart, before a command stops following its run.
	outage = time.Minute
)

// deferInterrupt returns a context that an interrupt does not end, since a start that was cut short might leave
// a run that nobody knows of. drive cancels the run instead. Until stop is called, the user is told so at once.
func (a *app) deferInterrupt(interrupt context.Context) (_ context.Context, stop func() bool) {
	return context.WithoutCancel(interrupt), context.AfterFunc(interrupt, func() {
		a.notef("Cancelling the run. Interrupt again to exit at once.")
	})
}

// drive follows a run to its end and reports it. An interrupt cancels the run.
func (a *app) drive(interrupt context.Context, b *backend, info run.Info) error {
	err := a.follow(interrupt, b, &info)
	ctx, interrupted := context.WithoutCancel(interrupt), interrupt.Err() != nil && !info.Ended()
	if interrupted {
		if info, err = b.Cancel(ctx, info.ID); err == nil {
			err = a.follow(ctx, b, &info)
		}
	}
	if err == nil {
		err = a.printRun(ctx, b, &info)
	}
	switch {
	case err != nil:
		return err
	case interrupted:
		return exitCode(ExitInterrupted)
	}
	return exitForRun(&info)
}

// follow keeps info up to date, and shows its progress, until the run has ended.
func (a *app) follow(ctx context.Context, b *backend, info *run.Info) error {
	interval := plainInterval
	if a.stderr.live {
		interval = liveInterval
		defer a.stderr.show("")
	}
	began, before, answered := time.Now(), info.Counts.Scanned, time.Now()
	for !info.Ended() {
		if b.abandoned(ctx, info) {
			return fmt.Errorf("no process is working on the run; `baleen resume %s` goes on with it", b.runArgument(info.ID))
		}
		now, err := b.Status(ctx, info.ID, interval)
		if apierr.Is(err, apierr.Unavailable) && time.Since(answered) < outage {
			now, now.Held = *info, "the server does not answer"
			err = retry.Sleep(ctx, time.Second)
		} else {
			answered = time.Now()
		}
		if err != nil {
			return fmt.Errorf("following run %s: %w", info.ID, err)
		}
		news := now.Held == "" || now.Held != info.Held
		*info = now
		switch line := progress(info, float64(info.Counts.Scanned-before)/time.Since(began).Seconds()); {
		case info.Ended():
		case a.stderr.live:
			a.stderr.show(line)
		case news:
			a.notef("%s", line)
		}
	}
	return nil
}

// progress puts first what matters most, since a narrow terminal cuts the line.
func progress(info *run.Info, pagesPerSecond float64) string {
	elapsed := max(time.Since(info.CreatedAt), 0).Round(time.Second)
	if info.Held != "" {
		return fmt.Sprintf("%v  held: %s", elapsed, info.Held)
	}
	parts := []string{count(info.Counts.Accepted) + " accepted", count(info.Counts.Waiting) + " waiting"}
	for _, t := range tally(&info.Counts) {
		if t.outcome != run.Accepted && t.pages > 0 {
			parts = append(parts, count(t.pages)+" "+string(t.outcome))
		}
	}
	return fmt.Sprintf("%v  %s  (%.0f pages/s)", elapsed, strings.Join(parts, ", "), pagesPerSecond)
}
