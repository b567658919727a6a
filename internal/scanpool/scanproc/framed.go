package scanproc

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"baleen/internal/scanpool/frame"
	"baleen/pkg/verdict"
)

// framed keeps long-lived processes of the bundled scanner, and starts them as they are needed.
type framed struct {
	processes *processes
	argv      []string

	mu   sync.Mutex
	idle []*child // a stack, so that the child with the warmest caches gets the next text
}

// child is a process that has greeted and awaits frames.
type child struct {
	*process
	replies *frame.Reader
	version string
}

func newFramed(processes *processes, self, ruleFiles []string) (*framed, error) {
	if len(self) == 0 {
		return nil, errors.New("no command to start it with")
	}
	argv := slices.Clone(self)
	for _, file := range ruleFiles {
		argv = append(argv, "--rules", file)
	}
	return &framed{processes: processes, argv: argv}, nil
}

func (s *framed) probe(ctx context.Context, limit time.Duration) (string, error) {
	c, err := s.start(ctx)
	if err != nil {
		return "", err
	}
	if _, err := s.check(ctx, c, []byte(probeText), limit); err != nil {
		return "", fmt.Errorf("a trial scan failed: %w", err)
	}
	return c.version, nil
}

func (s *framed) scan(ctx context.Context, text []byte, limit time.Duration, fresh bool) (verdict.Report, error) {
	c := s.takeIdle()
	if c != nil && fresh { // replaced, not added to, so that the number of processes stays bounded
		s.processes.stop(c.process)
		c = nil
	}
	if c == nil {
		var err error
		if c, err = s.start(ctx); err != nil {
			return verdict.Report{}, &verdict.ScanError{Fault: verdict.StartFailed}
		}
	}
	return s.check(ctx, c, text, limit)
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

// start waits for a new child's greeting: its version line, or why it cannot run.
// It has seen no text yet, so its words are safe to pass on.
func (s *framed) start(ctx context.Context) (*child, error) {
	p, err := s.processes.start(s.argv)
	if err != nil {
		return nil, err
	}
	enlargePipe(p.stdin)
	c := &child{process: p, replies: frame.NewReader(bufio.NewReader(p.stdout), verdict.MaxReportBytes)}
	err = p.within(ctx, startTimeout, func() error {
		greeting, err := c.receive()
		if err != nil {
			return err
		}
		if greeting.Status != 0 {
			return errors.New(string(greeting.Body))
		}
		c.version, err = verdict.ParseVersion(greeting.Body)
		return err
	})
	if err != nil {
		s.processes.stop(p)
		return nil, err
	}
	return c, nil
}

// check scans a text, then keeps the child for the next, or kills it after any fault.
func (s *framed) check(ctx context.Context, c *child, text []byte, limit time.Duration) (verdict.Report, error) {
	report, err := verdict.Check(text, func(text []byte, suffix string) (out verdict.Output, err error) {
		err = c.within(ctx, limit, func() (err error) {
			out, err = c.exchange(text, suffix)
			return err
		})
		return out, err
	})
	if err != nil {
		s.processes.stop(c.process)
		return verdict.Report{}, err
	}
	report.ScannerVersion = c.version
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idle = append(s.idle, c)
	return report, nil
}

// exchange needs no second goroutine: a child that writes before it has read all is at fault.
func (c *child) exchange(text []byte, suffix string) (verdict.Output, error) {
	request := frame.Frame{Body: text}
	_, _ = rand.Read(request.Nonce[:]) // never fails
	if err := writeParts(c.stdin, request.Parts(suffix)); err != nil {
		return verdict.Output{}, &verdict.ScanError{Fault: verdict.BrokenPipe}
	}
	reply, err := c.receive()
	if err != nil {
		return verdict.Output{}, err
	}
	if reply.Nonce != request.Nonce {
		return verdict.Output{}, &verdict.ScanError{Fault: verdict.WrongNonce}
	}
	return verdict.Output{Stdout: reply.Body, ExitCode: int(reply.Status)}, nil
}

func (c *child) receive() (frame.Frame, error) {
	f, err := c.replies.Next()
	switch {
	case errors.Is(err, frame.ErrTooLarge):
		return f, &verdict.ScanError{Fault: verdict.OutputTooLarge, Number: verdict.MaxReportBytes}
	case err != nil:
		return f, &verdict.ScanError{Fault: verdict.BrokenPipe}
	}
	return f, nil
}
