package schedule

import (
	"net/http"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

const (
	maxAttempts = 3
	// maxThrottledAttempts is for a site that asks for fewer requests.
	maxThrottledAttempts = 5
	maxOpenAttempts      = 2
	maxDoublings         = 5
	// maxRetryAfter is the longest pause that a run waits out. Under a longer one the host's URLs fail.
	maxRetryAfter = 15 * time.Minute
	// These count URLs in a row that fail at a host. At the first it is paused, at the second given up for a while.
	pauseAfterFailures = 8
	downAfterFailures  = 30

	ruleHostUnavailable = "host-unavailable"
)

// asksToWait says whether the site as a whole wants fewer requests.
func asksToWait(res *message.Result) bool {
	status := res.Record.HTTPStatus
	return status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable ||
		res.Record.Reason == reason.RobotsUnreachable
}

func (s *Scheduler) backOff(doublings int) time.Time {
	return s.now.Add(s.cfg.RetryDelay << min(doublings, maxDoublings))
}

// pace adapts a host to a result: one more job at once after each answer, and back to one in trouble.
func (s *Scheduler) pace(h *host, t *task, res *message.Result) {
	h.pause(s.now)
	if h.name == copiesHost {
		return
	}
	if res.CrawlDelay != nil {
		h.crawlDelay = max(h.crawlDelay, *res.CrawlDelay)
		h.pause(s.now.Add(h.crawlDelay))
	}
	switch {
	case h.crawlDelay > 0:
		h.window = 1
	case res.CrawlDelay != nil && !res.Transient:
		h.window = min(h.window+1, s.cfg.HostConcurrency)
	}
	switch {
	case res.Lost:
	case !res.Transient:
		h.failures, h.answered = 0, true
	case res.Record.HTTPStatus != http.StatusInternalServerError || asksToWait(res): // a 500 is one page's fault
		s.noteFailure(h, t, res)
		s.giveUpIfSilent(h, t, res)
	}
}

// noteFailure slows a host down. A lone failure halves its window; anything worse pauses it, with a window of 1.
func (s *Scheduler) noteFailure(h *host, t *task, res *message.Result) {
	doublings := int(t.failures)
	if t.failures == 0 {
		doublings = h.failures
		h.failures++
	}
	cause := reason.New(res.Record.Reason, ruleHostUnavailable)
	switch {
	case res.RetryAfter > maxRetryAfter:
		h.downCause, h.downUntil = cause, s.now.Add(res.RetryAfter)
		h.pause(h.downUntil)
	case h.failures >= downAfterFailures:
		h.downCause, h.downUntil = cause, s.backOff(maxDoublings)
		h.failures = 0
		h.pause(s.now.Add(res.RetryAfter))
	case res.RetryAfter > 0:
		h.pause(s.now.Add(res.RetryAfter))
	case res.Record.HTTPStatus == http.StatusTooManyRequests:
		// Steep enough for a URL's attempts to outlast a quota per minute.
		h.pause(s.backOff(max(doublings, 3*int(t.failures))))
	case asksToWait(res) || h.failures >= pauseAfterFailures:
		h.pause(s.backOff(doublings))
	default:
		h.window = max(1, h.window/2)
		return
	}
	h.window = 1
	h.lastPause = run.Pause{Until: h.notBefore.UTC(), HTTPStatus: res.Record.HTTPStatus}
}

// Pause returns the longest pause, caused by a failure, for which some of the run's tasks wait. It is nil without one.
func (r *Run) Pause(now time.Time) (longest *run.Pause) {
	for name, q := range r.queues {
		h := r.scheduler.hosts[name]
		if h == nil || q.tasks.Len() == 0 || !h.lastPause.Until.After(now) {
			continue
		}
		if longest == nil || h.lastPause.Until.After(longest.Until) {
			longest = new(h.lastPause)
		}
	}
	return longest
}

// mayRetry says whether a failure may pass, and the task has attempts left.
func mayRetry(t *task, res *message.Result) bool {
	attempts := maxAttempts
	if t.seed.run.kind == run.KindOpen {
		attempts = maxOpenAttempts
	} else if asksToWait(res) {
		attempts = maxThrottledAttempts
	}
	return res.Transient && int(t.failures)+1 < attempts && res.RetryAfter <= maxRetryAfter
}
