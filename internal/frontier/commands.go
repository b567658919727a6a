package frontier

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

var (
	errTooManyRuns = errors.New("too many runs at once")
	errNoMemory    = errors.New("no memory for another crawl's URLs")
	// errRetry makes the sender repeat its command, to this leader or the next.
	errRetry = errors.New("ask again")
)

func (ld *leader) handleCommand(data []byte) ([]byte, error) {
	var command message.Command
	if err := json.Unmarshal(data, &command); err != nil {
		return nil, fmt.Errorf("decoding a command: %w", err)
	}
	reply, err := ld.execute(&command)
	switch {
	case err == nil:
	case errors.Is(err, errRetry), ld.draining.Err() != nil:
		return nil, err
	case errors.Is(err, runstore.ErrNotFound):
		reply.Error = message.NotLive
	case errors.Is(err, runstore.ErrDamaged):
		reply.Error = message.Damaged
	case errors.Is(err, objstore.ErrLocked):
		reply.Error = message.Locked
	case errors.Is(err, errNeedsLogin):
		reply.Error = message.NeedsLogin
	case errors.Is(err, errTooManyRuns):
		reply.Error = message.TooManyRuns
	case errors.Is(err, errNoMemory):
		reply.Error = message.NoMemory
	case errors.Is(err, objstore.ErrQuota):
		reply.Error = message.BucketQuota
	case errors.Is(err, runstore.ErrNoCollection):
		reply.Error = message.NoCollection
	case errors.Is(err, runstore.ErrBadCollection):
		reply.Error = message.BadCollection
	case errors.Is(err, errRemoving):
		reply.Error = message.Removing
	case errors.Is(err, errCollectionLogin):
		reply.Error = message.CollectionLogin
	default:
		ld.log.Error("the store failed", zap.String("run_id", command.ID), zap.Error(err))
		reply.Error = message.StoreFailed
	}
	return json.Marshal(reply)
}

func (ld *leader) execute(command *message.Command) (reply message.Reply, err error) {
	if ld.draining.Err() != nil {
		return reply, errRetry
	}
	switch command.Op {
	case message.Submit:
		_, err = ld.loadRun(command.Ref, func() (*liveRun, error) { return ld.submit(command) })
	case message.Resume:
		err = ld.resume(command.Ref, command.Login)
	case message.Cancel:
		err = ld.cancel(command.Ref)
	case message.Status:
		reply.Info, err = ld.status(command.Ref, command.Wait)
	case message.Open:
		reply, err = ld.open(command)
	case message.Review:
		reply, err = ld.review(command)
	case message.Define:
		err = ld.define(command)
	case message.Refresh:
		reply.Run, err = ld.refresh(command)
	case message.RemoveCollection:
		err = ld.removeCollection(collectionOf(command))
	default:
		err = errRetry // an operation from a newer replica waits for a newer leader
	}
	return reply, err
}

func (ld *leader) submit(command *message.Command) (*liveRun, error) {
	ld.mu.Lock()
	refusal := ld.checkRoom(command.Tenant, len(command.Request.URLs))
	ld.starting[command.Tenant]++
	ld.mu.Unlock()
	defer ld.update(func(time.Time) {
		ld.starting[command.Tenant]--
		if ld.starting[command.Tenant] == 0 {
			delete(ld.starting, command.Tenant)
		}
	})
	if refusal != nil {
		return nil, refusal
	}
	return ld.create(command, run.KindCrawl)
}

// checkRoom refuses a tenant's further crawl if there is no room for it. The caller holds ld.mu.
func (ld *leader) checkRoom(tenant string, seeds int) error {
	crawls := ld.starting[tenant]
	for _, lr := range ld.runs {
		if lr.isActive(tenant, run.KindCrawl) {
			crawls++
		}
	}
	if crawls >= ld.cfg.MaxRuns {
		return errTooManyRuns
	}
	if !ld.scheduler.HasMemoryFor(tenant, seeds) {
		return errNoMemory
	}
	return nil
}

func (ld *leader) resume(ref run.Ref, login []byte) error {
	_, err := ld.loadRun(ref, func() (*liveRun, error) { return ld.takeOver(ref, login, false) })
	return err
}

func (ld *leader) cancel(ref run.Ref) error {
	lr, err := ld.loadRun(ref, func() (*liveRun, error) { return ld.takeOver(ref, nil, true) })
	if err == nil {
		ld.update(lr.state.Cancel)
	}
	return err
}

// status returns a live run's state after wait. If the run leaves this leader first, it is not found.
func (ld *leader) status(ref run.Ref, wait time.Duration) (*run.Info, error) {
	lr := ld.findLive(ref)
	if lr == nil {
		return nil, runstore.ErrNotFound
	}
	select {
	case <-lr.done:
		return nil, runstore.ErrNotFound
	case <-ld.draining.Done():
	case <-time.After(wait):
	}
	ld.mu.Lock()
	defer ld.mu.Unlock()
	info := lr.info.Clone()
	// A run has ended only once its manifest is stored, and by then it has left this leader.
	info.Status, info.Limit = run.Running, ""
	info.EndedAt, info.ExpiresAt = time.Time{}, time.Time{}
	info.Request, info.Sources = run.Request{}, nil
	info.Pause = lr.state.Pause(time.Now())
	return &info, nil
}
