package schedule

import (
	"net/http"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

const (
	// copiesHost queues the jobs that judge a page's last good copy. They send no request, so no site's pace holds
	// them. No site has this name.
	copiesHost   = "(copies)"
	copiesAtOnce = 16
	// silentAfterFailures is downAfterFailures for a host that has given a recrawl nothing but failures.
	silentAfterFailures = 3
)

// needsCopy says whether a task's final result is a failure for which the earlier run's copy may stand in.
func (r *Run) needsCopy(t *task, res *message.Result) bool {
	return r.hasCopy[t.id] && r.unreachable[t.id] == nil && res.Record.Unreachable()
}

// queueCopy keeps a task's failure aside, and has its copy judged.
func (r *Run) queueCopy(t *task, failure *message.Result) {
	r.unreachable[t.id] = failure
	r.scheduler.enqueue(t)
}

// withCopy returns the final result of a task. If res is about its copy, that is the copy marked as stale, or the
// task's own failure if the copy could not be judged.
func (r *Run) withCopy(t *task, res *message.Result) *message.Result {
	failure := r.unreachable[t.id]
	if failure == nil {
		return res
	}
	delete(r.unreachable, t.id)
	switch {
	case res.Record.Outcome == run.Duplicate: // a redirect has led to the URL meanwhile
		return res
	case res.Record.Rule == run.RuleCopyForbidden: // the site's failure would hide what the operator must mend
		return res
	case res.Record.Decision == "":
		return failure
	}
	cause := &failure.Record
	stale := &message.Result{Record: res.Record, Markdown: res.Markdown, Intranet: failure.Intranet, Transient: true}
	stale.Record.Stale = &run.Staleness{Reason: cause.Reason, Rule: cause.Rule, HTTPStatus: cause.HTTPStatus}
	return stale
}

// giveUpIfSilent ends the wait for a host that is wholly down, once a page with a copy has used up its attempts.
// Each further URL would cost up to a minute of back-off, and the run's time might end before their copies are kept.
func (s *Scheduler) giveUpIfSilent(h *host, t *task, res *message.Result) {
	// A gateway answers with a 5xx for a site that is down.
	down := res.Record.HTTPStatus == 0 || res.Record.HTTPStatus > http.StatusInternalServerError
	silent := down && !h.answered && h.failures >= silentAfterFailures
	if silent && t.seed.run.hasCopy[t.id] && !mayRetry(t, res) && !s.now.Before(h.downUntil) {
		h.downCause = reason.New(res.Record.Reason, ruleHostUnavailable)
		h.downUntil = s.backOff(maxDoublings)
		h.failures = 0
	}
}
