package scanproc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"baleen/internal/subprocess"
	"baleen/pkg/verdict"
)

// errNotReached is the error of a text that was queued at a process which failed on an earlier one.
var errNotReached = errors.New("the scanner failed on an earlier text")

// framed keeps a long-lived process of the bundled scanner for each slot, and starts it when it is first needed.
type framed struct {
	group  *subprocess.Group
	argv   []string
	bySlot []slotChild
}

type slotChild struct {
	mu    sync.Mutex
	child *child
}

// child is a process that has greeted and awaits texts.
type child struct {
	*subprocess.Framed
	version string
	failed  atomic.Bool
}

func newFramed(group *subprocess.Group, self, ruleFiles []string, slots int) (*framed, error) {
	if len(self) == 0 {
		return nil, errors.New("no command to start it with")
	}
	argv := slices.Clone(self)
	for _, file := range ruleFiles {
		argv = append(argv, "--rules", file)
	}
	return &framed{group: group, argv: argv, bySlot: make([]slotChild, slots)}, nil
}

func (s *framed) probe(ctx context.Context, timeout time.Duration) (string, error) {
	c, err := s.childOf(ctx, 0, true)
	if err != nil {
		return "", err
	}
	if _, err := c.check(ctx, []byte(probeText), timeout); err != nil {
		return "", fmt.Errorf("a trial scan failed: %w", err)
	}
	return c.version, nil
}

func (*framed) sharesSlots() bool { return true }

func (s *framed) scan(ctx context.Context, text []byte, a attempt) (verdict.Report, error) {
	c, err := s.childOf(ctx, a.slot, a.fresh)
	if err != nil {
		return verdict.Report{}, &verdict.ScanError{Fault: verdict.StartFailed}
	}
	return c.check(ctx, text, a.timeout)
}

// childOf returns a slot's process. It starts a new one if the last has failed, or a fresh one is asked for.
func (s *framed) childOf(ctx context.Context, slot int, fresh bool) (_ *child, err error) {
	place := &s.bySlot[slot]
	place.mu.Lock()
	defer place.mu.Unlock()
	if c := place.child; c != nil {
		if !fresh && !c.failed.Load() {
			return c, nil
		}
		c.Stop()
	}
	place.child, err = s.start(ctx)
	return place.child, err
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

// check scans a text, and kills the child after any fault.
func (c *child) check(ctx context.Context, text []byte, timeout time.Duration) (verdict.Report, error) {
	caller := c.NewCaller()
	defer caller.Release()
	report, err := verdict.Check(text, func(text []byte, suffix string) (verdict.Output, error) {
		reply, err := caller.Exchange(ctx, timeout, text, suffix)
		return verdict.Output{Stdout: reply.Body, ExitCode: int(reply.Status)}, scanError(err)
	})
	if err == nil {
		report.ScannerVersion = c.version
		return report, nil
	}
	failedBefore := c.failed.Swap(true)
	if failedBefore {
		return verdict.Report{}, errNotReached
	}
	c.Stop()
	return verdict.Report{}, err
}
