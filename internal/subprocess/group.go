// Package subprocess runs child processes that read untrusted input. A child gets no environment, is killed
// with its own children when it takes too long or writes too much, and has its standard error discarded.
// It either handles one input (Process.Run) or answers frames for as long as it lives (Framed).
package subprocess

import (
	"errors"
	"maps"
	"slices"
	"sync"
)

// The ways in which an exchange with a child fails. None holds anything that the child wrote.
var (
	ErrStopped        = errors.New("the process was stopped")
	ErrTimedOut       = errors.New("the process did not answer in time")
	ErrCrashed        = errors.New("the process was ended by a signal")
	ErrBrokenPipe     = errors.New("the process stopped before the exchange was over")
	ErrOutputTooLarge = errors.New("the process wrote too much to standard output")
	ErrStderrTooLarge = errors.New("the process wrote too much to standard error")
	ErrWrongNonce     = errors.New("the process answered another request")
)

// Group starts processes and can stop them all. Its zero value is ready, and safe for concurrent use.
type Group struct {
	mu     sync.Mutex
	live   map[*Process]bool
	closed bool
}

// Start runs a command. The caller must Stop the process, even if it ends by itself.
func (g *Group) Start(argv []string) (*Process, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed {
		return nil, ErrStopped
	}
	p, err := start(g, argv)
	if err != nil {
		return nil, err
	}
	if g.live == nil {
		g.live = map[*Process]bool{}
	}
	g.live[p] = true
	return p, nil
}

func (g *Group) remove(p *Process) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.live, p)
}

// Close refuses further starts, and returns when every process is gone.
func (g *Group) Close() {
	g.mu.Lock()
	g.closed = true
	live := slices.Collect(maps.Keys(g.live))
	g.mu.Unlock()
	for _, p := range live {
		p.Stop()
	}
}
