package converter

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"baleen/internal/worker/document"
	"baleen/pkg/reason"
)

const testType = "test/orders"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "converter" {
		_ = Serve(map[string]document.Reader{testType: misbehave}, os.Stdin, os.Stdout)
		return
	}
	m.Run()
}

// misbehave does what a file says. Any other file gets the process's id and environment.
func misbehave(file []byte, options document.Options) (document.Result, error) {
	switch string(file) {
	case "hang":
		time.Sleep(time.Hour)
	case "crash":
		panic("crash")
	case "grow":
		var held [][]byte
		for range 512 {
			held = append(held, bytes.Repeat([]byte{1}, 1<<20))
		}
		time.Sleep(time.Hour)
		runtime.KeepAlive(held)
	case "flood":
		return document.Result{HTML: make([]byte, options.MaxHTML+1)}, nil
	case "locked":
		return document.Result{}, fmt.Errorf("opening: %w", document.ErrEncrypted)
	case "quote":
		return document.Result{}, reason.New(reason.UnreadableDocument, "words of the file")
	case "scan":
		return document.Result{HTML: []byte("layer"), NeedsOCR: true}, nil
	}
	return document.Result{HTML: fmt.Append(nil, os.Getpid(), os.Environ())}, nil
}

func newTestPool(t *testing.T) *Pool {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := NewPool(Config{Command: []string{self, "converter"}, Processes: 1, Timeout: time.Minute, MaxMemory: 200 << 20})
	p.cacheDir = t.TempDir
	t.Cleanup(p.Close)
	return p
}

func give(ctx context.Context, p *Pool, body string) (got document.Result, err error) {
	file := File{MediaType: testType, Body: []byte(body), Options: document.Options{MaxHTML: 1 << 10}}
	err = p.Read(ctx, file, func(result document.Result) error {
		got = result
		return nil
	})
	return got, err
}

func TestAFileThatHangsCrashesOrGrowsFailsAlone(t *testing.T) {
	p := newTestPool(t)
	for file, want := range map[string]error{
		"hang": ErrTimedOut, "crash": ErrCrashed, "grow": document.ErrMemory, "flood": document.ErrTooLarge,
		"locked": document.ErrEncrypted, "quote": document.ErrBroken,
	} {
		if file == "hang" {
			p.cfg.Timeout = 100 * time.Millisecond
		}
		if _, err := give(t.Context(), p, file); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", file, err, want)
		}
		p.cfg.Timeout = time.Minute
		if result, err := give(t.Context(), p, "next\nfile"); err != nil || len(result.HTML) == 0 {
			t.Errorf("after %s: %v", file, err)
		}
	}
}

func TestOneProcessWithNoEnvironmentReadsFileAfterFile(t *testing.T) {
	p := newTestPool(t)
	first, _ := give(t.Context(), p, "a")
	scan, _ := give(t.Context(), p, "scan")
	last, err := give(t.Context(), p, "b")
	if err != nil || !bytes.Equal(first.HTML, last.HTML) || !strings.HasSuffix(string(last.HTML), " []") {
		t.Errorf("got %q, then %q and %v", first.HTML, last.HTML, err)
	}
	if !scan.NeedsOCR || string(scan.HTML) != "layer" {
		t.Errorf("got %+v", scan)
	}
}

func TestAProcessThatDiedWhileIdleCostsNoFile(t *testing.T) {
	p := newTestPool(t)
	first, _ := give(t.Context(), p, "a")
	var pid int
	_, _ = fmt.Sscan(string(first.HTML), &pid)
	if child, err := os.FindProcess(pid); pid <= 0 || err != nil || child.Kill() != nil {
		t.Fatalf("cannot kill %q", first.HTML)
	}
	if _, err := give(t.Context(), p, "b"); err != nil {
		t.Error(err)
	}
}

func TestACallerWhoLeavesFreesTheProcess(t *testing.T) {
	p := newTestPool(t)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := give(ctx, p, "hang"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	if _, err := give(t.Context(), p, "next"); err != nil {
		t.Error(err)
	}
}

func TestACacheThatOthersCanWriteIsNotUsed(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("XDG_CACHE_HOME is Linux's")
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir := privateCacheDir()
	if filepath.Base(dir) != "baleen" || os.Chmod(dir, 0o777) != nil {
		t.Fatalf("got %q", dir)
	}
	if dir := privateCacheDir(); dir != "" {
		t.Errorf("got %q", dir)
	}
}
