package frontier

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/frontier/schedule"
	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

var (
	errTooManyRuns = errors.New("too many runs at once")
	// errRetry makes the sender repeat its order, to this leader or the next.
	errRetry = errors.New("ask again")
)

func (t *leader) handleCommand(data []byte) ([]byte, error) {
	var order message.Command
	if err := json.Unmarshal(data, &order); err != nil {
		return nil, err
	}
	var answer message.Reply
	switch err := t.execute(&order, &answer); {
	case err == nil:
	case errors.Is(err, errRetry), t.draining.Err() != nil:
		return nil, err
	case errors.Is(err, runstore.ErrNotFound):
		answer.Error = message.NotLive
	case errors.Is(err, objstore.ErrLocked):
		answer.Error = message.Locked
	case errors.Is(err, errNeedsLogin):
		answer.Error = message.NeedsLogin
	case errors.Is(err, errTooManyRuns):
		answer.Error = message.TooManyRuns
	case errors.Is(err, objstore.ErrQuota):
		answer.Error = message.BucketQuota
	default:
		t.log.Error("the store failed", zap.String("run_id", order.ID), zap.Error(err))
		answer.Error = message.StoreFailed
	}
	return json.Marshal(answer)
}

func (t *leader) execute(order *message.Command, answer *message.Reply) (err error) {
	if t.draining.Err() != nil {
		return errRetry
	}
	switch order.Op {
	case message.Submit:
		_, err = t.loadRun(order.Ref, func() (*liveRun, error) { return t.submit(order) })
	case message.Resume:
		_, err = t.loadRun(order.Ref, func() (*liveRun, error) { return t.takeOver(order.Ref, order.Login, false) })
	case message.Cancel:
		err = t.cancel(order.Ref)
	case message.Status:
		err = t.status(order.Ref, order.Wait, answer)
	case message.Open:
		err = t.open(order, answer)
	default:
		err = errRetry // a newer replica's verb waits for a newer leader
	}
	return err
}

func (t *leader) submit(order *message.Command) (*liveRun, error) {
	t.mu.Lock()
	crawls := t.starting[order.Tenant]
	for _, l := range t.runs {
		if l.ref.Tenant == order.Tenant && l.kind == run.KindCrawl && !l.state.Stopped() {
			crawls++
		}
	}
	t.starting[order.Tenant]++
	t.mu.Unlock()
	defer t.update(func(time.Time) {
		if t.starting[order.Tenant]--; t.starting[order.Tenant] == 0 {
			delete(t.starting, order.Tenant)
		}
	})
	if crawls >= t.cfg.MaxRuns {
		return nil, errTooManyRuns
	}
	return t.create(order, run.KindCrawl)
}

func (t *leader) cancel(ref run.Ref) error {
	l, err := t.loadRun(ref, func() (*liveRun, error) { return t.takeOver(ref, nil, true) })
	if err == nil {
		t.update(l.state.Cancel)
	}
	return err
}

// status answers when the run has left this term, or after wait.
func (t *leader) status(ref run.Ref, wait time.Duration, answer *message.Reply) error {
	l := t.findLive(ref)
	if l == nil {
		return runstore.ErrNotFound
	}
	select {
	case <-l.done:
		return runstore.ErrNotFound
	case <-t.draining.Done():
	case <-time.After(wait):
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	info := l.info.Clone()
	// A run has ended only once its manifest is stored, and by then it has left this term.
	info.Status, info.Limit, info.EndedAt, info.ExpiresAt = run.Running, "", time.Time{}, time.Time{}
	info.Request, info.Sources = run.Request{}, nil
	answer.Info = &info
	return nil
}

// open fetches one page in the tenant's run of the day, and answers when its record is stored.
func (t *leader) open(order *message.Command, answer *message.Reply) error {
	timeUp := time.After(order.Wait)
	l, err := t.dailyRun(order.Tenant)
	if err != nil {
		return err
	}
	page := schedule.Page{ID: run.PageID(rand.Uint64()), Options: order.Request.PageOptions, Login: order.Login}
	if len(order.Request.URLs) == 1 {
		page.URL = order.Request.URLs[0]
	}
	stored := make(chan run.Record, 1)
	t.update(func(now time.Time) {
		l.callers[page.ID] = stored
		switch {
		case l.state.Stopped():
			err = errRetry
		case l.info.Held != "":
			err = errors.New(heldMessage)
		default:
			err = l.state.Open(page, now)
		}
	})
	defer t.update(func(time.Time) { delete(l.callers, page.ID) })
	for err == nil {
		select {
		case answer.Record = <-stored:
			answer.Run = l.ref.ID
			return nil
		case <-timeUp:
			t.update(func(time.Time) { l.state.Abandon(page.ID) })
		case <-l.done:
			if len(stored) == 0 {
				err = errRetry
			}
		}
	}
	return err
}

func (t *leader) dailyRun(tenant string) (*liveRun, error) {
	// The day's run may be among those that a new leader is still taking up.
	select {
	case <-t.adopted:
	case <-time.After(2 * time.Second):
	}
	return t.loadOnce("open/"+tenant, func() *liveRun {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, l := range t.runs {
			if l.ref.Tenant == tenant && l.kind == run.KindOpen && !l.state.Stopped() && time.Now().Before(deadline(&l.info)) {
				return l
			}
		}
		return nil
	}, func() (*liveRun, error) {
		order := &message.Command{Ref: run.Ref{Tenant: tenant, ID: run.NewID(time.Now())}}
		return t.loadRun(order.Ref, func() (*liveRun, error) { return t.create(order, run.KindOpen) })
	})
}
