package frontier

import (
	"bytes"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/extract"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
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

// enforcePolicy repeats the worker's checks, since a worker may be compromised, and strips from a result all
// that its decision does not allow. It says whether the result was sound.
func enforcePolicy(res *message.Result, job *message.Job, policy verdict.Policy) (sound bool) {
	r := &res.Record
	passed := (r.Decision == verdict.Safe || r.Decision == verdict.Warn) && r.PolicyVersion == policy.Version()
	switch {
	case res.Lost:
		sound = true
	case r.HasPage():
		sound = passed && r.MarkdownHash == run.Hash(res.Markdown) && r.Title == extract.NormalizeTitle(r.Title) &&
			withheldIsSound(res, policy)
		final, _ := weburl.Parse(r.FinalURL) // no canonical URL is on the site of the zero URL
		r.Metadata = r.Checked(final)
	default:
		sound = r.Reason != ""
		r.Refuse(reason.New(r.Reason, r.Rule))
	}
	sound = sound && usesOnlyItsExceptions(res, job)
	if !sound {
		*r = run.Refusal(reason.New(reason.PolicyViolation, "unsound-result"))
	}
	if !sound || !passed || r.Outcome == run.Quarantined {
		res.Links, res.MovedTo = nil, ""
	}
	res.Sitemaps = nil
	return sound
}

// withheldIsSound reports whether a page has a placeholder for each passage that its record counts as withheld.
func withheldIsSound(res *message.Result, policy verdict.Policy) bool {
	r := &res.Record
	if r.Decision != verdict.Warn || policy.WarnHandling != verdict.WarnWithhold {
		return r.Withheld == 0
	}
	placeholders := bytes.Count(res.Markdown, []byte(extract.Placeholder))
	if r.Title == extract.Placeholder {
		placeholders++
	}
	return 0 <= r.Withheld && r.Withheld <= placeholders
}
