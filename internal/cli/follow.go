package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"baleen/internal/apierr"
	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/run/explain"
)

const (
	// How often progress is shown on a terminal, and in a log.
	liveInterval  = 250 * time.Millisecond
	plainInterval = 10 * time.Second
	// maxOutage is how long a server may be away, as in a restart, before a command stops following its run.
	maxOutage = time.Minute
)

// deferInterrupt returns a context that an interrupt does not end, since a start that was cut short might leave
// a run that nobody knows of. followToEnd cancels the run instead. Until stop is called, an interrupt prints a note.
func (a *app) deferInterrupt(interrupt context.Context) (_ context.Context, stop func() bool) {
	return context.WithoutCancel(interrupt), context.AfterFunc(interrupt, func() {
		a.notef("Cancelling the run. Interrupt again to exit at once.")
	})
}

// followToEnd follows a run to its end and reports it. An interrupt cancels the run.
func (a *app) followToEnd(interrupt context.Context, b *backend, info run.Info) error {
	err := a.follow(interrupt, b, &info)
	ctx := context.WithoutCancel(interrupt)
	interrupted := interrupt.Err() != nil && !info.Ended()
	if interrupted {
		info, err = b.Cancel(ctx, info.ID)
		if err == nil {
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
	began, answered := time.Now(), time.Now()
	scannedBefore := info.Counts.Scanned
	for !info.Ended() {
		if b.abandoned(ctx, info) {
			return fmt.Errorf("no process is working on the run; `baleen resume %s` goes on with it",
				b.runArgument(info.ID))
		}
		now, err := b.Status(ctx, info.ID, interval)
		if apierr.Is(err, apierr.Unavailable) && time.Since(answered) < maxOutage {
			now = *info
			now.Held = "the server does not answer"
			err = retry.Sleep(ctx, time.Second)
		} else {
			answered = time.Now()
		}
		if err != nil {
			return fmt.Errorf("following run %s: %w", info.ID, err)
		}
		worthLogging := now.Held == "" || now.Held != info.Held
		*info = now
		line := progress(info, float64(info.Counts.Scanned-scannedBefore)/time.Since(began).Seconds())
		switch {
		case info.Ended():
		case a.stderr.live:
			a.stderr.show(line)
		case worthLogging:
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
	for _, t := range outcomeCounts(&info.Counts) {
		if t.outcome != run.Accepted && t.pages > 0 {
			parts = append(parts, count(t.pages)+" "+string(t.outcome))
		}
	}
	if info.Pause != nil {
		return fmt.Sprintf("%v  %s  (%s)", elapsed, strings.Join(parts, ", "), explain.Pause(info.Pause))
	}
	return fmt.Sprintf("%v  %s  (%.0f pages/s)", elapsed, strings.Join(parts, ", "), pagesPerSecond)
}
