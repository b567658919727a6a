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
	// maxThrottledAttempts is for a site that asks us to come back.
	maxThrottledAttempts = 5
	maxOpenAttempts      = 2
	maxDoublings         = 5
	// maxRetryAfter is the longest pause that a run waits out. Under a longer one the host's URLs fail.
	maxRetryAfter = 15 * time.Minute
	// A host that fails troubleStrikes URLs in a row is paused, and after downStrikes it is given up for a while.
	pauseAfterFailures = 8
	downAfterFailures  = 30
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
		h.failures = 0
	case res.Record.HTTPStatus != http.StatusInternalServerError || asksToWait(res): // a 500 is one page's fault
		s.noteFailure(h, t, res)
	}
}

func (s *Scheduler) noteFailure(h *host, t *task, res *message.Result) {
	doublings := int(t.failures)
	if t.failures == 0 {
		doublings = h.failures
		h.failures++
	}
	h.window = max(1, h.window/2)
	cause := reason.New(res.Record.Reason, "host-unavailable")
	switch {
	case res.RetryAfter > maxRetryAfter:
		h.window, h.downCause, h.downUntil = 1, cause, s.now.Add(res.RetryAfter)
		h.pause(h.downUntil)
	case h.failures >= downAfterFailures:
		h.window, h.downCause, h.downUntil, h.failures = 1, cause, s.backOff(maxDoublings), 0
		h.pause(s.now.Add(res.RetryAfter))
	case res.RetryAfter > 0:
		h.window = 1
		h.pause(s.now.Add(res.RetryAfter))
	case res.Record.HTTPStatus == http.StatusTooManyRequests:
		h.window = 1
		h.pause(s.backOff(max(doublings, 3*int(t.failures)))) // steep enough for a URL's attempts to outlast a quota per minute
	case asksToWait(res) || h.failures >= pauseAfterFailures:
		h.window = 1
		h.pause(s.backOff(doublings))
	}
}

// retry puts a task back in line if its failure may pass. Otherwise res is final.
func (s *Scheduler) retry(t *task, res *message.Result) bool {
	if res.Lost {
		return s.retryLost(t, res)
	}
	attempts := maxAttempts
	if t.seed.run.kind == run.KindOpen {
		attempts = maxOpenAttempts
	} else if asksToWait(res) {
		attempts = maxThrottledAttempts
	}
	if !res.Transient || int(t.failures)+1 >= attempts || res.RetryAfter > maxRetryAfter {
		return false
	}
	s.after(s.backOff(int(t.failures)), func() { s.enqueue(t) })
	t.failures++
	return true
}
