// Package converter runs the readers of documents in child processes. A process that passes its deadline or its
// memory is killed, and its file fails alone. The package links no reader: Serve is given them.
package converter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"baleen/internal/subprocess"
	"baleen/internal/worker/document"
	"baleen/pkg/reason"
)

// largeExchange is the size of a file or result after which a process is replaced, to give its memory back.
const largeExchange = 8 << 20

// The causes for which a process gives no answer.
var (
	ErrTimedOut = reason.New(reason.ContentTooLarge, "document-timeout")
	ErrCrashed  = reason.New(reason.UnreadableDocument, "converter-crashed")
)

// ErrStart is wrapped by the error of a process that could not be started. It is no fault of the file.
var ErrStart = reason.New(reason.InternalError, "converter-start")

// Config says how processes run.
type Config struct {
	// Command starts a program that calls Serve.
	Command []string
	// Processes is the number of files that are read at once.
	Processes int
	// Timeout is for one file, from when a process gets it.
	Timeout time.Duration
	// MaxMemory bounds the resident bytes of one process.
	MaxMemory int64
}

// Pool starts processes as files need them, and keeps them. It is safe for concurrent use.
type Pool struct {
	cfg      Config
	group    subprocess.Group
	slots    chan struct{}
	cacheDir func() string

	mu   sync.Mutex
	idle []*subprocess.Framed
}

// NewPool returns a pool that has no process yet.
func NewPool(cfg Config) *Pool {
	return &Pool{cfg: cfg, slots: make(chan struct{}, cfg.Processes), cacheDir: sync.OnceValue(privateCacheDir)}
}

// Close returns when every process is gone.
func (p *Pool) Close() { p.group.Close() }

// File is a document to read. The pool sets Options.CacheDir.
type File struct {
	MediaType string
	Body      []byte
	Options   document.Options
}

// Read waits for a process, has it read a file, and returns the error of use. The process gets no other file until
// use returns, so that results cannot pile up. Its own errors wrap a *reason.Error, unless ctx has ended.
func (p *Pool) Read(ctx context.Context, file File, use func(document.Result) error) error {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return ctx.Err()
	}
	file.Options.CacheDir = p.cacheDir()
	result, err := p.read(ctx, file)
	if err != nil {
		return err
	}
	return use(result)
}

func (p *Pool) read(ctx context.Context, file File) (document.Result, error) {
	// A process that has read other files may die of what they left behind, so a new one has the last word.
	if child := p.takeIdle(); child != nil {
		result, err := p.exchange(ctx, child, file)
		if !errors.Is(err, ErrCrashed) && !errors.Is(err, document.ErrMemory) {
			return result, err
		}
	}
	child, err := p.group.StartFramed(p.cfg.Command, file.Options.MaxHTML)
	if err != nil {
		return document.Result{}, fmt.Errorf("%w: %w", ErrStart, err)
	}
	return p.exchange(ctx, child, file)
}

// exchange gives a process one file, and then keeps or stops it.
func (p *Pool) exchange(ctx context.Context, child *subprocess.Framed, file File) (document.Result, error) {
	r := request{MediaType: file.MediaType, Options: file.Options, MaxMemory: p.cfg.MaxMemory}
	line, _ := json.Marshal(r) // plain values
	stopWatching := child.LimitMemory(p.cfg.MaxMemory)
	reply, err := child.Exchange(ctx, p.cfg.Timeout, file.Body, "\n"+string(line))
	stopWatching()
	if err != nil {
		child.Stop()
		return document.Result{}, causeOf(ctx, err)
	}
	result, err := resultOf(reply)
	if cause := reason.Of(err); max(len(file.Body), len(reply.Body)) > largeExchange ||
		cause != nil && cause.Code == reason.ContentTooLarge {
		child.Stop()
	} else {
		p.keep(child)
	}
	return result, err
}

func causeOf(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil, errors.Is(err, subprocess.ErrStopped):
		return err
	case errors.Is(err, subprocess.ErrTimedOut):
		return ErrTimedOut
	case errors.Is(err, subprocess.ErrMemory):
		return document.ErrMemory
	case errors.Is(err, subprocess.ErrOutputTooLarge):
		return document.ErrTooLarge
	}
	return ErrCrashed
}

func (p *Pool) keep(child *subprocess.Framed) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, child)
}

func (p *Pool) takeIdle() *subprocess.Framed {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	child := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return child
}

// privateCacheDir returns a folder in the user's cache, or "". It holds machine code, so nobody else may write there.
func privateCacheDir() string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	dir := filepath.Join(base, "baleen")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return ""
	}
	info, err := os.Stat(dir)
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 { // Windows has no such bits
		return ""
	}
	return dir
}
