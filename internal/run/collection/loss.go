package collection

import (
	"iter"
	"net/http"
	"time"

	"baleen/internal/run"
	"baleen/pkg/reason"
)

// Records are those of a run.
type Records = iter.Seq2[*run.Record, error]

// Lost returns how many pages of the current run a refresh could not get, if that is a reason to pass it over, and
// otherwise 0. It is one if the refresh accepted nothing; and for up to grace, if most of those pages were refused.
// Such a run tells of an expired login or a broken site, and not of the pages.
func (c *Collection) Lost(info *run.Info, current, refreshed Records, grace time.Duration) (int, error) {
	isMost := func(pages int) bool { return 2*pages > c.Current.Pages }
	if info.Status == run.Cancelled || !isMost(c.Current.Pages-info.Counts.Accepted) {
		return 0, nil
	}
	held := map[run.PageID]bool{}
	for r, err := range current {
		if err != nil {
			return 0, err
		}
		held[r.ID] = r.Outcome == run.Accepted
	}
	withdrawn, refused := 0, 0
	for r, err := range refreshed {
		switch {
		case err != nil:
			return 0, err
		case !held[r.ID]:
		case isFlagged(r): // it must leave the address, whatever else goes with it
			return 0, nil
		case r.Reason == reason.RobotsDisallowed, r.HTTPStatus == http.StatusGone:
			withdrawn++
		case isRefused(r):
			refused++
		}
	}
	inGrace := grace > 0 && (c.LosingSince.IsZero() || info.EndedAt.Sub(c.LosingSince) < grace)
	switch {
	case info.Counts.Accepted == 0 && !isMost(withdrawn):
		return c.Current.Pages - withdrawn, nil
	case isMost(refused) && inGrace:
		return refused, nil
	}
	return 0, nil
}

// isFlagged says whether the scan of a page's text kept it out.
func isFlagged(r *run.Record) bool {
	return r.Outcome == run.Quarantined || r.Reason == reason.PromptInjection || r.Reason == reason.PolicyViolation
}

// isRefused says whether a URL gave something else than its page, without saying that there is none. A site that
// sends every URL to its login form gives duplicates, or leaves the scope.
func isRefused(r *run.Record) bool {
	return r.Outcome == run.Failed && r.HTTPStatus != http.StatusNotFound ||
		r.Outcome == run.Blocked || r.Outcome == run.Duplicate || r.Reason == reason.OutOfScope
}
