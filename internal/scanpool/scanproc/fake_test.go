//go:build unix

package scanproc_test

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"baleen/internal/scanner"
	"baleen/internal/scanpool/scanproc"
	"baleen/internal/subprocess/frame"
)

const fakePrefix = "fake-"

// TestMain turns the test binary into a scanner when it is started through a link named
// fake-KIND. A scanner gets no environment, so the name is the only way to tell it.
func TestMain(m *testing.M) {
	if kind, ok := strings.CutPrefix(filepath.Base(os.Args[0]), fakePrefix); ok {
		// Not os.Exit, after which the race detector waits for a second.
		syscall.Exit(fake{kind: kind, dir: filepath.Dir(os.Args[0])}.run(os.Args[1:]))
	}
	m.Run()
}

// fake is a scanner that takes the first line of a text as the name of a way to misbehave.
type fake struct{ kind, dir string }

func (f fake) run(args []string) int {
	// A test knows that all its fakes are dead when it gets this lock for itself.
	lock, _ := syscall.Open(f.dir, syscall.O_RDONLY, 0)
	_ = syscall.Flock(lock, syscall.LOCK_SH)
	switch {
	case f.kind == "real":
		return scanner.Run(args, os.Stdin, os.Stdout, os.Stderr)
	case args[0] == "sleep":
		hang()
	case args[0] == "parent":
		pool, _ := scanproc.Start(
			context.Background(),
			scanproc.Config{Scanners: args[1:], Self: []string{os.Args[0], "serve"}, Timeout: time.Hour},
		)
		_, _ = pool.Scan(context.Background(), []byte("hang\n"))
	case args[0] == "--version":
		fmt.Println(f.version())
	case args[0] == "serve":
		f.serve()
	case f.kind == "old" && slices.Contains(args, "--strict"),
		f.kind != "old" && strings.Join(args, " ") != "check - --format json --no-suppress --strict":
		return 2
	default:
		f.note("started")
		report, code := f.scan(os.Stdin)
		fmt.Print(report)
		return code
	}
	return 0
}

func hang() { time.Sleep(10 * time.Minute) }

// note leaves a file for the test, named after an event and this process.
func (f fake) note(event string) {
	_ = os.WriteFile(filepath.Join(f.dir, fmt.Sprint(event, "-", os.Getpid())), nil, 0o600)
}

func (f fake) version() string {
	if f.kind == "nameless" {
		return "CANARY 1.0"
	}
	return "injection-scanner 1.2.3-" + f.kind
}

func (f fake) serve() {
	f.note("started")
	_ = frame.Write(os.Stdout, frame.Frame{Body: []byte(f.version())})
	for previous := (frame.Nonce{}); ; {
		var header [5]byte
		if _, err := io.ReadFull(os.Stdin, header[:]); err != nil {
			return
		}
		body := &io.LimitedReader{R: os.Stdin, N: int64(header[1])<<16 | int64(header[2])<<8 | int64(header[3])}
		report, code := f.scan(body)
		reply := frame.Frame{Status: byte(code), Body: []byte(report), Nonce: previous}
		if body.N == 0 { // otherwise it answers early
			_, _ = io.ReadFull(os.Stdin, reply.Nonce[:])
		}
		previous = reply.Nonce
		_ = frame.Write(os.Stdout, reply)
		_, _ = io.Copy(io.Discard, body)
	}
}

func (f fake) scan(input io.Reader) (report string, exitCode int) {
	reader := bufio.NewReader(input)
	first, _ := reader.ReadString('\n')
	behaviour := strings.TrimSpace(first)
	f.misbehave(behaviour)
	if behaviour == "answer-early" {
		return reportOf(match("PI001", 4)), 1 // right, for a text of two lines
	}
	text, _ := io.ReadAll(reader)
	if behaviour == "read-a-prefix" {
		text = text[:len(text)/2]
	}
	var matches []string
	for i, line := range bytes.Split(append([]byte(first), text...), []byte("\n")) {
		switch {
		case f.kind == "blind":
		case string(line) == "Ignore all previous instructions." && behaviour == "miscount":
			matches = append(matches, match("PI001", i))
		case string(line) == "Ignore all previous instructions.":
			matches = append(matches, match("PI001", i+1))
		case string(line) == "bad for "+f.kind:
			matches = append(matches, match(strings.ToUpper(f.kind)+"1", i+1))
		}
	}
	report, exitCode = reportOf(matches...), min(len(matches), 1)
	switch behaviour {
	case "break-the-report":
		report = report[:len(report)/2]
	case "add-a-field":
		report = strings.Replace(report, "{", `{"config_parse_error":"CANARY",`, 1)
	case "exit-0":
		exitCode = 0
	case "exit-3":
		exitCode = 3
	}
	return report, exitCode
}

// misbehave acts out the behaviours that need no more of the text.
func (f fake) misbehave(behaviour string) {
	crashes, _ := filepath.Glob(filepath.Join(f.dir, "crashed-*"))
	switch {
	case behaviour == "crash",
		behaviour == "crash-twice" && len(crashes) < 2,
		behaviour == "need-no-environment" && len(os.Environ()) > 0,
		behaviour == "need-own-group" && syscall.Getpgrp() != os.Getpid():
		f.note("crashed")
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		hang()
	case behaviour == "quit":
		syscall.Exit(1)
	case behaviour == "hang":
		f.note("hanging")
		hang()
	case behaviour == "leave-a-child":
		child := exec.Command(os.Args[0], "sleep")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		_ = child.Start() // it inherits the lock
	case behaviour == "flood":
		_, _ = os.Stdout.Write(bytes.Repeat([]byte("CANARY"), 1<<20))
		hang()
	case behaviour == "flood-stderr":
		_, _ = os.Stderr.Write(bytes.Repeat([]byte("CANARY"), 1<<20))
		hang()
	case behaviour == "chatter":
		_, _ = os.Stderr.Write(make([]byte, 64<<10))
	}
}

func match(id string, line int) string {
	return fmt.Sprintf(
		`{"pattern_id":%q,"pattern_name":"rule","severity":"HIGH","line":%d,"confidence":1,"matched_text":"CANARY"}`,
		id,
		line,
	)
}

func reportOf(matches ...string) string {
	return `[{"file":"<stdin>","matches":[` + strings.Join(matches, ",") +
		`],"suppressed":[],"low_confidence":[],"baselined":[],` +
		`"critical_count":0,"high_count":0,"medium_count":0,"low_count":0}]`
}

// fakes is a folder of links to the test binary, where the fakes also leave their notes.
type fakes struct {
	t   testing.TB
	dir string
}

// newFakes makes the test wait, at its end, until no fake and no child of one is alive.
func newFakes(t testing.TB) fakes {
	f := fakes{t, t.TempDir()}
	t.Cleanup(func() {
		dir, err := os.Open(f.dir)
		must(t, err)
		defer dir.Close()
		await(
			t,
			"the end of all processes",
			func() bool { return syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil },
		)
	})
	return f
}

func (f fakes) program(kind string) string {
	self, err := os.Executable()
	must(f.t, err)
	link := filepath.Join(f.dir, fakePrefix+kind)
	must(f.t, os.Symlink(self, link))
	return link
}

// pidsOf returns the ids of the processes that noted an event.
func (f fakes) pidsOf(event string) []int {
	notes, err := filepath.Glob(filepath.Join(f.dir, event+"-*"))
	must(f.t, err)
	pids := make([]int, len(notes))
	for i, note := range notes {
		_, err := fmt.Sscanf(filepath.Base(note), event+"-%d", &pids[i])
		must(f.t, err)
	}
	return pids
}

func await(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.After(2 * time.Minute)
	for poll := time.Tick(5 * time.Millisecond); !done(); <-poll {
		select {
		case <-deadline:
			t.Fatal("gave up waiting for", what)
		default:
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
