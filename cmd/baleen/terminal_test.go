//go:build unix

package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"baleen/internal/cli"
	"baleen/internal/run"
)

func command(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "baleen", args...)
	cmd.Dir, cmd.Env = dir, append(settings(), "TMPDIR="+dir, "BALEEN_RAW_DIR="+filepath.Join(dir, "private-audit"))
	return cmd
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func start(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	must(0, cmd.Start())(t)
}

func wantInterrupted(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != cli.ExitInterrupted {
		t.Fatalf("got %v, want exit code %d", err, cli.ExitInterrupted)
	}
}

// readUntil returns what came up to the end of a text.
func readUntil(t *testing.T, r *bufio.Reader, text string) string {
	t.Helper()
	var seen []byte
	for !bytes.HasSuffix(seen, []byte(text)) {
		b, err := r.ReadByte()
		if err != nil {
			t.Fatalf("no %q in %q", text, seen)
		}
		seen = append(seen, b)
	}
	return string(seen)
}

func TestRawBytesCannotDriveATerminalAndReachAFileUnchanged(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t.TempDir()), t.TempDir()
	t.Cleanup(s.Close)
	_ = command(t, dir, "open", s.URL+"/escapes").Run() // raw retention keeps it, whatever the verdict
	args := []string{"inspect", "--raw", "latest", s.URL + "/escapes"}

	cmd := command(t, dir, args...)
	terminal := must(pty.Start(cmd))(t)
	defer terminal.Close()
	shown := readUntil(t, bufio.NewReader(terminal), "after</p>")
	if strings.ContainsAny(shown, "\x1b\x07\u009b") || !strings.Contains(shown, "␛]0;new title") ||
		!strings.HasPrefix(shown, "WARNING") {
		t.Errorf("the terminal got %q", shown)
	}
	must(0, cmd.Wait())(t)
	if piped := must(command(t, dir, args...).Output())(t); !bytes.Contains(piped, []byte("\x1b]0;new title\x07")) {
		t.Errorf("a pipe got %q", piped)
	}
}

func TestATerminalShowsProgressAndItsCtrlCCancelsTheRun(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t.TempDir()), t.TempDir()
	t.Cleanup(s.Close)
	cmd := command(t, dir, "crawl", s.URL+"/hang")
	terminal := must(pty.Start(cmd))(t)
	defer terminal.Close()
	screen := bufio.NewReader(terminal)
	readUntil(t, screen, "0 accepted, 1 waiting")
	readUntil(t, screen, "\r\x1b[K")
	must(terminal.WriteString("\x03"))(t)
	readUntil(t, screen, "CANCELLED")
	go func() { _, _ = io.Copy(io.Discard, screen) }()
	wantInterrupted(t, cmd)
}

func TestASignalDuringStartUpLeavesASoundCancelledRun(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t.TempDir()), t.TempDir()
	t.Cleanup(s.Close)
	// This scanner holds start-up at a named pipe, when signals are handled and there is no run yet.
	scanner := filepath.Join(dir, "scanner")
	fifo := filepath.Join(dir, "fifo")
	must(0, syscall.Mkfifo(fifo, 0o600))(t)
	baleen := must(exec.LookPath("baleen"))(t)
	script := "#!/bin/sh\nif [ -p " + fifo + " ]; then read line < " + fifo + "; fi\nexec " + baleen + " scanner \"$@\"\n"
	must(0, os.WriteFile(scanner, []byte(script), 0o700))(t)
	cmd := command(t, dir, "crawl", s.URL+"/hang", "--json")
	var stdout bytes.Buffer
	cmd.Stdout, cmd.Env = &stdout, append(cmd.Env, "BALEEN_SCANNER="+scanner)
	start(t, cmd)
	waiting := must(os.OpenFile(fifo, os.O_WRONLY, 0))(t)
	must(0, cmd.Process.Signal(syscall.SIGTERM))(t)
	must(0, os.Remove(fifo))(t)
	must(0, waiting.Close())(t)
	wantInterrupted(t, cmd)

	var info run.Info
	if err := json.Unmarshal(stdout.Bytes(), &info); err != nil || info.Status != run.Cancelled {
		t.Fatalf("got %q, want a cancelled run", &stdout)
	}
	must(command(t, dir, "verify", info.ID).Output())(t)
}

func TestASecondSignalExitsAtOnce(t *testing.T) {
	t.Parallel()
	s, dir := newSite(t.TempDir()), t.TempDir()
	t.Cleanup(s.Close)
	// Nobody reads the output, and the request in run.json is more than a pipe holds: one signal cannot end the process.
	args := []string{"crawl", s.URL + "/hang", "--json"}
	for range 200 {
		args = append(args, s.URL+"/hang#"+strings.Repeat("x", 900))
	}
	cmd := command(t, dir, args...)
	stdout := must(cmd.StdoutPipe())(t)
	start(t, cmd)
	<-s.hung
	must(0, cmd.Process.Signal(os.Interrupt))(t)
	must(stdout.Read(make([]byte, 1)))(t)
	go func() {
		for cmd.Process.Signal(os.Interrupt) == nil {
			time.Sleep(20 * time.Millisecond)
		}
	}()
	wantInterrupted(t, cmd)
}
