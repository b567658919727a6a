package frontier

import (
	"errors"
	"fmt"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/frontier/schedule"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

// review is the fetch of one page for a reviewer. To the scheduler it is a run of single pages, so that it keeps
// to the host's pace. But it has no journal, and nothing of it is stored.
type review struct {
	tenant string
	target message.ReviewTarget
	// found is from the latest result. It is guarded by leader.mu.
	found *message.PageReview
}

// review fetches a page afresh, and replies with its flagged passages or with why it could not be had.
func (ld *leader) review(command *message.Command) (reply message.Reply, err error) {
	if len(command.Request.URLs) != 1 {
		return reply, errors.New("a review takes one URL")
	}
	if err := ld.loadExceptions(command.Tenant); err != nil {
		return reply, err
	}
	info := &run.Info{Ref: run.Ref{Tenant: command.Tenant, ID: run.NewID(time.Now())}, Kind: run.KindOpen}
	recorded := make(chan struct{}, 1)
	state, err := ld.scheduler.Restore(info, schedule.Options{Changed: func() { notify(recorded) }})
	if err != nil {
		return reply, fmt.Errorf("starting a review: %w", err)
	}
	r := &review{tenant: command.Tenant, target: command.Target}
	page := schedule.Page{ID: 1, URL: command.Request.URLs[0], Options: command.Request.PageOptions, Login: command.Login}
	ld.update(func(now time.Time) {
		ld.reviews[info.ID] = r
		state.Begin(time.Time{}, now)
		err = state.Open(page, now)
	})
	if err == nil {
		select {
		case <-recorded:
		case <-time.After(command.Wait):
		case <-ld.draining.Done():
			err = errRetry
		}
	}
	ld.update(func(now time.Time) {
		reply.Record = run.Refusal(reason.New(reason.FetchTimeout, "caller-deadline"))
		if commit := state.Take(now); commit != nil && len(commit.Records) > 0 {
			reply.Record, reply.Review = commit.Records[0], r.found
		}
		state.Drop(now)
		delete(ld.reviews, info.ID)
	})
	return reply, err
}

func (r *review) prepare(job *message.Job) {
	job.Review = true
	job.Via, job.Intranet = r.target.Via, r.target.Intranet
	job.Alternate = r.target.Alternate
}

// acceptReview gives a review's result to the scheduler, which may try the page again.
func (ld *leader) acceptReview(r *review, res *message.Result) {
	ld.update(func(now time.Time) {
		r.found = res.Review
		ld.scheduler.Result(res, now)
	})
}
