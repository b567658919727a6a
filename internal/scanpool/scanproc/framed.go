package scanproc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"baleen/internal/subprocess"
	"baleen/pkg/verdict"
)

// framed keeps long-lived processes of the bundled scanner, and starts them as they are needed.
type framed struct {
	group *subprocess.Group
	argv  []string

	mu   sync.Mutex
	idle []*child // a stack, so that the child with the warmest caches gets the next text
}

// child is a process that has greeted and awaits texts.
type child struct {
	*subprocess.Framed
	version string
}

func newFramed(group *subprocess.Group, self, ruleFiles []string) (*framed, error) {
	if len(self) == 0 {
		return nil, errors.New("no command to start it with")
	}
	argv := slices.Clone(self)
	for _, file := range ruleFiles {
		argv = append(argv, "--rules", file)
	}
	return &framed{group: group, argv: argv}, nil
}

func (s *framed) probe(ctx context.Context, timeout time.Duration) (string, error) {
	c, err := s.start(ctx)
	if err != nil {
		return "", err
	}
	if _, err := s.check(ctx, c, []byte(probeText), timeout); err != nil {
		return "", fmt.Errorf("a trial scan failed: %w", err)
	}
	return c.version, nil
}

func (s *framed) scan(ctx context.Context, text []byte, timeout time.Duration, fresh bool) (verdict.Report, error) {
	c := s.takeIdle()
	if c != nil && !fresh {
		return s.check(ctx, c, text, timeout)
	}
	if c != nil {
		c.Stop() // the new child takes its place, so that the number of processes stays bounded
	}
	c, err := s.start(ctx)
	if err != nil {
		return verdict.Report{}, &verdict.ScanError{Fault: verdict.StartFailed}
	}
	return s.check(ctx, c, text, timeout)
}

func (s *framed) takeIdle() *child {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idle) == 0 {
		return nil
	}
	c := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	return c
}

func (s *framed) start(ctx context.Context) (*child, error) {
	process, err := s.group.StartFramed(s.argv, verdict.MaxReportBytes)
	if err != nil {
		return nil, err
	}
	version, err := readVersion(ctx, process)
	if err != nil {
		process.Stop()
		return nil, err
	}
	return &child{Framed: process, version: version}, nil
}

// readVersion waits for a new child's greeting: its version line, or why it cannot run.
// The child has seen no text yet, so its words are safe to pass on.
func readVersion(ctx context.Context, process *subprocess.Framed) (string, error) {
	greeting, err := process.Greeting(ctx, startTimeout)
	if err != nil {
		return "", scanError(err)
	}
	if greeting.Status != 0 {
		return "", errors.New(string(greeting.Body))
	}
	return verdict.ParseVersion(greeting.Body)
}

// check scans a text, then keeps the child for the next, or kills it after any fault.
func (s *framed) check(ctx context.Context, c *child, text []byte, timeout time.Duration) (verdict.Report, error) {
	report, err := verdict.Check(text, func(text []byte, suffix string) (verdict.Output, error) {
		reply, err := c.Exchange(ctx, timeout, text, suffix)
		return verdict.Output{Stdout: reply.Body, ExitCode: int(reply.Status)}, scanError(err)
	})
	if err != nil {
		c.Stop()
		return verdict.Report{}, err
	}
	report.ScannerVersion = c.version
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, c)
	return report, nil
}
