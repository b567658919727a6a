package subprocess

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// MaxStderr is the most that a process may write to standard error in its life.
const MaxStderr = 64 << 10

// Process is a child in a process group of its own, with our ends of its pipes.
type Process struct {
	group                 *Group
	cmd                   *exec.Cmd
	stdin, stdout, stderr *os.File
	exited                chan struct{} // closed once it is reaped and its process group is killed
	drained               chan struct{} // closed once its standard error has ended

	mu     sync.Mutex
	cause  error // of the first abort
	reaped bool
}

// Output is what a process left when it exited.
type Output struct {
	Stdout   []byte
	ExitCode int
}

func start(group *Group, argv []string) (*Process, error) {
	childIn, stdin, errIn := os.Pipe()
	stdout, childOut, errOut := os.Pipe()
	stderr, childErr, errErr := os.Pipe()
	defer closeAll(childIn, childOut, childErr)

	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = []string{} // nil would inherit ours
	cmd.Stdin = childIn
	cmd.Stdout, cmd.Stderr = childOut, childErr
	cmd.SysProcAttr = processAttributes()
	err := errors.Join(errIn, errOut, errErr)
	if err == nil {
		err = launch(cmd)
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	p := &Process{
		group: group, cmd: cmd, stdin: stdin, stdout: stdout, stderr: stderr,
		exited: make(chan struct{}), drained: make(chan struct{}),
	}
	go p.reap()
	go p.drainStderr()
	return p, nil
}

// Run writes input while it reads the output, waits for the process to exit, and stops it.
// The exit code comes with ErrBrokenPipe too, as it may say why the process did not read its input.
func (p *Process) Run(ctx context.Context, timeout time.Duration, maxOutput int, input ...[]byte) (Output, error) {
	defer p.Stop()
	return within(ctx, p, timeout, func() (Output, error) {
		written := make(chan error, 1)
		go func() {
			defer p.stdin.Close()
			written <- write(p.stdin, input)
		}()
		stdout, readErr := io.ReadAll(io.LimitReader(p.stdout, int64(maxOutput)+1))
		if len(stdout) > maxOutput {
			p.abort(ErrOutputTooLarge)
		}
		writeErr := <-written
		<-p.exited
		<-p.drained

		out := Output{Stdout: stdout, ExitCode: p.cmd.ProcessState.ExitCode()}
		switch {
		case out.ExitCode == -1:
			return out, ErrCrashed
		case writeErr != nil || readErr != nil:
			return out, ErrBrokenPipe
		}
		return out, nil
	})
}

// Stop kills the process if it still runs, and waits for its end.
func (p *Process) Stop() {
	p.abort(ErrStopped)
	<-p.exited
	<-p.drained
	p.group.remove(p)
}

func write(w io.Writer, parts [][]byte) error {
	for _, part := range parts {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return nil
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close()
	}
}

func (p *Process) reap() {
	defer close(p.exited)
	_ = p.cmd.Wait() // the outcome is read from ProcessState
	p.mu.Lock()
	defer p.mu.Unlock()
	killGroup(p.cmd.Process)
	p.reaped = true
}

// drainStderr discards standard error unread, since it may quote the input.
func (p *Process) drainStderr() {
	defer close(p.drained)
	n, _ := io.CopyN(io.Discard, p.stderr, MaxStderr+1)
	if n > MaxStderr {
		p.abort(ErrStderrTooLarge)
	}
}

// abort kills the process and ends all I/O on its pipes, even if something else holds them open.
func (p *Process) abort(cause error) {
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

// within runs exchange, and aborts the process if ctx ends or the timeout passes first.
// The cause of an abort outranks the error of exchange, which would only be its effect.
func within[T any](ctx context.Context, p *Process, timeout time.Duration, exchange func() (T, error)) (T, error) {
	timer := time.AfterFunc(timeout, func() { p.abort(ErrTimedOut) })
	defer timer.Stop()
	stop := context.AfterFunc(ctx, func() { p.abort(ctx.Err()) })
	defer stop()
	result, err := exchange()
	p.mu.Lock()
	defer p.mu.Unlock()
	return result, cmp.Or(p.cause, err)
}
