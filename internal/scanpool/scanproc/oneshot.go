package scanproc

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"path/filepath"
	"time"

	"baleen/internal/subprocess"
	"baleen/pkg/verdict"
)

// strictFlag keeps a text from hiding its findings in a code fence.
const strictFlag = "--strict"

// oneShot starts an outside scanner anew for each pass over a text.
type oneShot struct {
	group   *subprocess.Group
	program string
	version string
}

func newOneShot(group *subprocess.Group, name string) (*oneShot, error) {
	program, err := exec.LookPath(name)
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("not found on PATH")
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("not found (give a program's path, without arguments)")
	case err != nil:
		return nil, fmt.Errorf("not executable: %w", err)
	}
	if program, err = filepath.Abs(program); err != nil {
		return nil, fmt.Errorf("finding its absolute path: %w", err)
	}
	return &oneShot{group: group, program: program}, nil
}

func (s *oneShot) probe(ctx context.Context, timeout time.Duration) (string, error) {
	process, err := s.group.Start([]string{s.program, "--version"})
	if err != nil {
		return "", fmt.Errorf("not executable (is it for this system, and is its interpreter installed?): %w", err)
	}
	out, err := runToExit(ctx, process, timeout)
	if err != nil {
		return "", fmt.Errorf("--version failed: %w", err)
	}
	if out.ExitCode != 0 {
		return "", fmt.Errorf("--version ended with exit code %d (a scanner gets no environment, not even PATH)",
			out.ExitCode)
	}
	if s.version, err = verdict.ParseVersion(out.Stdout); err != nil {
		return "", err
	}

	_, err = s.check(ctx, []byte(probeText), timeout, strictFlag)
	if err == nil {
		return s.version, nil
	}
	_, laxErr := s.check(ctx, []byte(probeText), timeout)
	if refusedArguments(err) && !refusedArguments(laxErr) {
		return "", fmt.Errorf("%s rejects --strict, without which a code fence hides an injection", s.version)
	}
	return "", fmt.Errorf("a trial scan failed: %w", err)
}

// refusedArguments reports whether err is how a scanner fails on a flag that it does not know.
func refusedArguments(err error) bool {
	e, ok := errors.AsType[*verdict.ScanError](err)
	return ok && e.Fault == verdict.UnexpectedExit
}

func (*oneShot) sharesSlots() bool { return false }

func (s *oneShot) scan(ctx context.Context, text []byte, a attempt) (verdict.Report, error) {
	return s.check(ctx, text, a.timeout, strictFlag)
}

func (s *oneShot) check(
	ctx context.Context, text []byte, timeout time.Duration, flags ...string,
) (verdict.Report, error) {
	// --no-suppress keeps a text from hiding its findings with a suppression comment.
	argv := append([]string{s.program, "check", "-", "--format", "json", "--no-suppress"}, flags...)
	report, err := verdict.Check(text, func(text []byte, suffix string) (verdict.Output, error) {
		process, err := s.group.Start(argv)
		if err != nil {
			return verdict.Output{}, &verdict.ScanError{Fault: verdict.StartFailed}
		}
		return runToExit(ctx, process, timeout, text, []byte(suffix))
	})
	report.ScannerVersion = s.version
	return report, err
}

func runToExit(
	ctx context.Context, process *subprocess.Process, timeout time.Duration, input ...[]byte,
) (verdict.Output, error) {
	out, err := process.Run(ctx, timeout, verdict.MaxReportBytes, input...)
	if errors.Is(err, subprocess.ErrBrokenPipe) && out.ExitCode != 0 && out.ExitCode != 1 {
		err = nil // the code, which callers refuse, says more than a broken pipe would
	}
	return verdict.Output(out), scanError(err)
}
