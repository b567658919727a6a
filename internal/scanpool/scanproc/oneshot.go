package scanproc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"baleen/pkg/verdict"
)

// oneShot starts an outside scanner anew for each pass over a text.
type oneShot struct {
	processes *processes
	program   string
	version   string
}

func newOneShot(processes *processes, name string) (*oneShot, error) {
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
		return nil, err
	}
	return &oneShot{processes: processes, program: program}, nil
}

// checkArguments keep a text from hiding its findings by a suppression comment or a code fence.
func checkArguments() []string {
	return []string{"check", "-", "--format", "json", "--no-suppress", "--strict"}
}

func (s *oneShot) probe(ctx context.Context, limit time.Duration) (string, error) {
	p, err := s.processes.start([]string{s.program, "--version"})
	if err != nil {
		return "", fmt.Errorf("not executable (is it for this system, and is its interpreter installed?): %w", err)
	}
	out, err := s.finish(ctx, p, limit, nil)
	if err != nil {
		return "", fmt.Errorf("--version failed: %w", err)
	}
	if out.ExitCode != 0 {
		return "", fmt.Errorf("--version ended with exit code %d (a scanner gets no environment, not even PATH)", out.ExitCode)
	}
	if s.version, err = verdict.ParseVersion(out.Stdout); err != nil {
		return "", err
	}

	if _, err = s.check(ctx, checkArguments(), []byte(probeText), limit); err == nil {
		return s.version, nil
	}
	lax := slices.DeleteFunc(checkArguments(), func(a string) bool { return a == "--strict" })
	if _, laxErr := s.check(ctx, lax, []byte(probeText), limit); !endedEarly(laxErr) && endedEarly(err) {
		return "", fmt.Errorf("%s rejects --strict, without which a code fence hides an injection", s.version)
	}
	return "", fmt.Errorf("a trial scan failed: %w", err)
}

// endedEarly reports whether err is how a scanner fails when it refuses its arguments.
func endedEarly(err error) bool {
	e, ok := errors.AsType[*verdict.ScanError](err)
	return ok && e.Fault == verdict.UnexpectedExit
}

func (s *oneShot) scan(ctx context.Context, text []byte, limit time.Duration, _ bool) (verdict.Report, error) {
	return s.check(ctx, checkArguments(), text, limit)
}

func (s *oneShot) check(ctx context.Context, arguments []string, text []byte, limit time.Duration) (verdict.Report, error) {
	report, err := verdict.Check(text, func(text []byte, suffix string) (verdict.Output, error) {
		p, err := s.processes.start(append([]string{s.program}, arguments...))
		if err != nil {
			return verdict.Output{}, &verdict.ScanError{Fault: verdict.StartFailed}
		}
		return s.finish(ctx, p, limit, [][]byte{text, []byte(suffix)})
	})
	report.ScannerVersion = s.version
	return report, err
}

// finish writes input while it reads the output, and waits for the process to end.
func (s *oneShot) finish(ctx context.Context, p *process, limit time.Duration, input [][]byte) (out verdict.Output, err error) {
	defer s.processes.stop(p)
	err = p.within(ctx, limit, func() error {
		var writeErr, readErr error
		var writer sync.WaitGroup
		writer.Go(func() {
			writeErr = writeParts(p.stdin, input)
			_ = p.stdin.Close()
		})
		out.Stdout, readErr = io.ReadAll(io.LimitReader(p.stdout, verdict.MaxReportBytes+1))
		if len(out.Stdout) > verdict.MaxReportBytes {
			p.abort(&verdict.ScanError{Fault: verdict.OutputTooLarge, Number: verdict.MaxReportBytes})
		}
		writer.Wait()
		<-p.exited
		<-p.drained

		out.ExitCode = p.cmd.ProcessState.ExitCode()
		switch {
		case out.ExitCode == -1:
			return &verdict.ScanError{Fault: verdict.Crashed}
		case out.ExitCode != 0 && out.ExitCode != 1:
			return nil // the code, which callers refuse, says more than a broken pipe would
		case writeErr != nil || readErr != nil:
			return &verdict.ScanError{Fault: verdict.BrokenPipe}
		}
		return nil
	})
	return out, err
}
