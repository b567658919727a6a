package firecrawl

import (
	"context"
	"net/http"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/seed"
)

// trackedCrawl is the last crawl of a seed with changeTracking.
type trackedCrawl struct {
	Run   string `json:"runId"`
	Since string `json:"since,omitempty"`
	// Key is the hash of its idempotency key.
	Key string `json:"key,omitempty"`
}

// submitTracked starts a crawl as a recrawl of the last one that was tracked. So it also asks for the pages that
// nothing links to any more, and finds those that were removed.
func (s *service) submitTracked(r *http.Request, submission ops.Submission, tag string) (run.Info, error) {
	ctx := r.Context()
	name := trackingKey(ctx, tag, seed.Canonical(submission.Request.URLs[0]))
	last, _, err := s.trackedCrawls.Get(ctx, name)
	if err != nil {
		return run.Info{}, err
	}
	var this trackedCrawl
	if key := idempotencyKey(r); key != "" {
		this.Key = run.Hash([]byte(key))
	}
	candidates := []string{last.Run, last.Since}
	if this.Key != "" && this.Key == last.Key { // a repeat must make the same request
		candidates = candidates[1:]
	}
	this.Since = s.firstToRecrawl(ctx, candidates, len(submission.Header) > 0)
	submission.Request.Since = this.Since
	info, err := s.submit(r, submission)
	if err != nil {
		return info, err
	}
	this.Run = info.ID
	return info, s.trackedCrawls.Put(ctx, name, this)
}

// firstToRecrawl returns the first of some runs that has ended, is whole and was signed in alike, or "".
func (s *service) firstToRecrawl(ctx context.Context, runIDs []string, signedIn bool) string {
	for _, id := range runIDs {
		info, err := s.ops.Status(ctx, id, 0)
		if err == nil && info.Ended() && info.Status != run.Damaged && len(info.LoginHeaders) > 0 == signedIn {
			return id
		}
	}
	return ""
}
