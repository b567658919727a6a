package scanproc

import (
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"time"

	"baleen/pkg/verdict"
)

const maxStderr = 64 << 10

// processes knows every process that a pool has started and not yet seen end.
type processes struct {
	mu     sync.Mutex
	live   map[*process]struct{}
	closed bool
}

func newProcesses() *processes { return &processes{live: map[*process]struct{}{}} }

// start runs a command with an empty environment. The caller must end it with stop.
func (s *processes) start(argv []string) (*process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, ErrClosed
	}
	p, err := startProcess(argv)
	if err != nil {
		return nil, err
	}
	s.live[p] = struct{}{}
	return p, nil
}

// stop kills a process if it still runs, and waits for its end.
func (s *processes) stop(p *process) {
	p.abort(ErrClosed)
	<-p.exited
	<-p.drained
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.live, p)
}

func (s *processes) close() {
	s.mu.Lock()
	s.closed = true
	live := slices.Collect(maps.Keys(s.live))
	s.mu.Unlock()
	for _, p := range live {
		s.stop(p)
	}
}

// process is a child in a process group of its own, with our ends of its pipes.
type process struct {
	cmd                   *exec.Cmd
	stdin, stdout, stderr *os.File
	exited                chan struct{} // closed once it is reaped and its group is killed
	drained               chan struct{} // closed once its standard error has ended

	mu     sync.Mutex
	cause  error
	reaped bool
}

func startProcess(argv []string) (*process, error) {
	childIn, stdin, errIn := os.Pipe()
	stdout, childOut, errOut := os.Pipe()
	stderr, childErr, errErr := os.Pipe()
	defer closeAll(childIn, childOut, childErr)

	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = []string{} // nil would inherit ours
	cmd.Stdin, cmd.Stdout, cmd.Stderr = childIn, childOut, childErr
	cmd.SysProcAttr = processAttributes()
	err := errors.Join(errIn, errOut, errErr)
	if err == nil {
		err = launch(cmd)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	p := &process{
		cmd: cmd, stdin: stdin, stdout: stdout, stderr: stderr,
		exited: make(chan struct{}), drained: make(chan struct{}),
	}
	go p.reap()
	go p.drain()
	return p, nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

func (p *process) reap() {
	defer close(p.exited)
	_ = p.cmd.Wait() // the outcome is read from ProcessState
	p.mu.Lock()
	defer p.mu.Unlock()
	killGroup(p.cmd.Process)
	p.reaped = true
}

// drain discards standard error unread, since it may quote the text.
func (p *process) drain() {
	defer close(p.drained)
	if n, _ := io.CopyN(io.Discard, p.stderr, maxStderr+1); n > maxStderr {
		p.abort(&verdict.ScanError{Fault: verdict.StderrTooLarge, Number: maxStderr})
	}
}

// abort kills the process and ends all I/O on its pipes, even if something else holds them open.
func (p *process) abort(cause error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cause != nil {
		return
	}
	p.cause = cause
	if !p.reaped { // afterwards, the id may be another process's
		killGroup(p.cmd.Process)
		_ = p.cmd.Process.Kill() // in case it left its group
	}
	closeAll(p.stdin, p.stdout, p.stderr)
}

// aborted returns the cause given to the first abort, or nil.
func (p *process) aborted() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cause
}

// within runs exchange, and aborts the process if ctx ends or the limit passes first.
// The cause of an abort outranks the error of exchange, which would only be its effect.
func (p *process) within(ctx context.Context, limit time.Duration, exchange func() error) error {
	timer := time.AfterFunc(limit, func() { p.abort(&verdict.ScanError{Fault: verdict.TimedOut}) })
	defer timer.Stop()
	defer context.AfterFunc(ctx, func() { p.abort(ctx.Err()) })()
	err := exchange()
	if cause := p.aborted(); cause != nil {
		return cause
	}
	return err
}
