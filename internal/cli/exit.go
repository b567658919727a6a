package cli

import (
	"context"
	"errors"
	"fmt"

	"baleen/internal/apierr"
	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/scanpool"
	"baleen/internal/service"
	"baleen/pkg/reason"
	"baleen/pkg/secrets"
)

// exitCode is how a command ends. As an error, it means that any message has already been printed.
type exitCode int

const (
	exitDone      exitCode = 0
	exitInternal  exitCode = 1
	exitUsage     exitCode = 2
	exitRefused   exitCode = 3
	exitUnfetched exitCode = 4
	exitScanner   exitCode = 5
)

// ExitInterrupted is the exit code after Ctrl-C or SIGTERM, and of a crawl that was cancelled.
const ExitInterrupted = 130

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// usagef returns the error for a mistake of the user's.
func usagef(format string, args ...any) error { return apierr.Errorf(apierr.Invalid, format, args...) }

// report shows a command's error, and returns the exit code.
func (a *app) report(ctx context.Context, err error) int {
	if code, reported := errors.AsType[exitCode](err); reported || err == nil {
		return int(code)
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return ExitInterrupted
	}
	// Paths stay, as the user typed them and must find them.
	a.notef("baleen: %s", secrets.Scrub(err.Error(), secrets.Host{}))
	refusal, _ := errors.AsType[*apierr.Error](err)
	switch {
	case ctx.Err() != nil:
		return ExitInterrupted
	case errors.As(err, new(scanpool.ScannerError)):
		return int(exitScanner)
	case refusal != nil && refusal.Reason != "":
		a.notef("%s", explain.Sentence(explain.Reason(refusal.Reason)))
		return int(exitForReason(refusal.Reason))
	case errors.As(err, new(service.SettingsError)), refusal != nil && isUsageError(refusal.Kind):
		return int(exitUsage)
	default:
		return int(exitInternal)
	}
}

func isUsageError(kind apierr.Kind) bool {
	switch kind {
	case apierr.Invalid, apierr.NotFound, apierr.Conflict, apierr.Unauthorized, apierr.Forbidden:
		return true
	}
	return false
}

func exitForReason(code reason.Code) exitCode {
	switch {
	case code == reason.ScannerFailure:
		return exitScanner
	case run.OutcomeOf(code) == run.Blocked, code == reason.RobotsDisallowed:
		return exitRefused
	default:
		return exitUnfetched
	}
}

func exitForRecord(r *run.Record) exitCode {
	switch r.Outcome {
	case run.Accepted:
		return exitDone
	case run.Quarantined:
		return exitRefused
	default:
		return exitForReason(r.Reason)
	}
}

func exitForRun(info *run.Info) exitCode {
	switch {
	case info.Status == run.Damaged:
		return exitInternal
	case info.Status == run.Cancelled:
		return ExitInterrupted
	case info.Counts.Accepted > info.Counts.Stale:
		return exitDone
	case info.Counts.Quarantined > 0:
		return exitRefused
	default:
		return exitForReason(info.Reason)
	}
}
