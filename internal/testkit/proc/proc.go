// Package proc runs programs for a test, and ends them with it.
package proc

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// Process is a program that can be stopped and started again. Its output gathers in one file.
type Process struct {
	t    testing.TB
	argv []string
	// Env is the whole environment of the next start.
	Env     []string
	logFile string
	cmd     *exec.Cmd
	exited  chan struct{}
}

// Start runs a program until the test ends. If the test fails, the end of the program's output is shown.
func Start(t testing.TB, env []string, argv ...string) *Process {
	t.Helper()
	p := &Process{t: t, argv: argv, Env: env, logFile: filepath.Join(t.TempDir(), "output")}
	t.Cleanup(func() {
		p.Kill()
		if t.Failed() {
			output := p.Output()
			t.Logf("%s:\n%s", filepath.Base(argv[0]), output[max(0, len(output)-3000):])
		}
	})
	p.Restart()
	return p
}

// Restart starts a process that has exited.
func (p *Process) Restart() {
	output, err := os.OpenFile(p.logFile, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		p.t.Fatal(err)
	}
	defer output.Close()
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	cmd.Env = p.Env
	cmd.Dir = filepath.Dir(p.logFile)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.SysProcAttr = dieWithParent()
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	exited := make(chan struct{})
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
}

// Signal sends a signal, if the process is still there.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Pid returns the id of the latest start.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Exited is closed when the process has exited.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Wait returns the exit code, which is -1 after a fatal signal.
func (p *Process) Wait() int {
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// Kill ends the process with no warning, and waits for that.
func (p *Process) Kill() {
	if p.cmd != nil {
		p.Signal(os.Kill)
		p.Wait()
	}
}

// Output returns all that the program has written, over all its starts.
func (p *Process) Output() string {
	output, _ := os.ReadFile(p.logFile)
	return string(output)
}

// Listen holds a loopback port below those that the system hands out, so that no other test's
// connection takes it between its release and a program's start. The UDP port of the same number is held
// until the test ends, which keeps other tests, in any process, from picking it meanwhile.
func Listen(t testing.TB) net.Listener {
	t.Helper()
	const firstPort, ports = 10000, 20000
	const tries = 100
	for range tries {
		address := fmt.Sprintf("127.0.0.1:%d", firstPort+rand.IntN(ports))
		claim, err := net.ListenPacket("udp", address)
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = claim.Close() })
		listener, err := net.Listen("tcp", address)
		if err == nil {
			return listener
		}
	}
	t.Fatal("no free port on loopback")
	return nil
}

// Addresses returns distinct free loopback addresses.
func Addresses(t testing.TB, n int) (addresses []string) {
	for range n {
		listener := Listen(t)
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

// Await polls until a condition holds. Its limit is only there to end a test that would hang.
func Await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
