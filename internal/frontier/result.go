package frontier

import (
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

// handleResult confirms a result as soon as the state machine has it. If this frontier dies before the
// commit, the URL has no record, and the next leader issues it again.
func (ld *leader) handleResult(data []byte) ([]byte, error) {
	res, err := message.DecodeResult(data)
	if err != nil {
		// The worker would only send the same again, so the job fails.
		ld.log.Error("a worker sent a result that cannot be read")
		cause := reason.New(reason.InternalError, "unreadable-result")
		res = &message.Result{Token: message.TokenOf(data), Record: run.Refusal(cause)}
	}
	if res.Converting {
		ld.update(func(now time.Time) { ld.scheduler.Converting(res, now) })
		return nil, nil
	}
	ld.mu.Lock()
	job := ld.scheduler.Job(res.Token)
	var lr *liveRun
	var reviewing *review
	if job != nil {
		lr, reviewing = ld.runs[job.Run], ld.reviews[job.Run]
	}
	ld.mu.Unlock()
	ld.noteBrowsers(res, job)
	if reviewing != nil {
		ld.acceptReview(reviewing, res)
	}
	if lr == nil {
		return nil, nil
	}
	if res.NotModified {
		reused := lr.recrawl.reuse(ld.ctx, ld.store, job, res)
		if !reused {
			ld.update(func(now time.Time) { ld.scheduler.Redo(res.Token, now) })
			return nil, nil
		}
	}
	if res.Lost {
		lr.log.Warn("a worker was lost with a job", zap.Stringer("document_id", job.ID))
	}
	if job.Source == "" {
		sound := enforcePolicy(res, job, ld.cfg.Policy)
		if !sound {
			ld.log.Error("a worker's result breaks the policy",
				zap.String("run_id", job.Run), zap.Stringer("document_id", job.ID))
		}
	}
	if res.WantsBrowser { // It will not be stored.
		res.Markdown, res.Links = nil, nil
	}
	res.Record.Stale = nil // only the scheduler sets it
	if job.Copy != nil {
		lr.recrawl.completeCopy(job, &res.Record)
	}
	return nil, lr.acceptResult(res)
}
