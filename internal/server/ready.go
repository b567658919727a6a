package server

import (
	"context"
	"errors"
	"sync"
	"time"

	"baleen/internal/bus"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

const (
	// storeCheckInterval keeps callers of /readyz, who need no token, from making work for the store.
	storeCheckInterval = 2 * time.Second
	storeTimeout       = 2 * time.Second
)

// readiness says whether a replica can serve. It need not lead for that.
type readiness struct {
	serving context.Context
	conn    *bus.Conn
	store   *runstore.Store

	mu        sync.Mutex
	checkedAt time.Time
	readable  bool
}

func (r *readiness) check(context.Context) error {
	if r.serving.Err() != nil {
		return errors.New("shutting down")
	}
	if err := r.conn.Ready(); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.checkedAt) > storeCheckInterval {
		// The answer is shared, so it must not depend on one caller's context.
		r.readable = withTimeout(storeTimeout, r.read) == nil
		r.checkedAt = time.Now()
	}
	if !r.readable {
		return errors.New("the store cannot be read")
	}
	return nil
}

func (r *readiness) read(ctx context.Context) error {
	// No object has this key: that the store says so is answer enough.
	if _, err := objstore.ReadAll(ctx, r.store.System(), "ready"); !errors.Is(err, objstore.ErrNotFound) {
		return err
	}
	return nil
}
