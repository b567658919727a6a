package frontier

import (
	"baleen/internal/run"
	"baleen/pkg/reason"
)

// maxMisses is for how many refreshes in a row a collection asks for a URL that gives no content.
const maxMisses = 10

// forget notes the misses of a URL of the earlier run, and says whether the run starts without it. A 304 shows no
// links, so the page that named the URL is then fetched in full. If it still does, the count starts again.
func (c *recrawl) forget(earlier *run.Record) bool {
	switch {
	case c.misses == nil, earlier.Misses == 0:
		return false
	case earlier.Misses < maxMisses, earlier.Via == run.ViaSeed:
		c.misses[earlier.ID] = earlier.Misses
		return false
	}
	c.inFull.Store(earlier.FoundOn, true)
	return true
}

// countMiss sets a record's Misses.
func (c *recrawl) countMiss(r *run.Record) {
	switch {
	// A trap costs no request. If it were forgotten, its link would be followed further each time.
	case c.misses == nil, r.MarkdownHash != "", r.Reason == reason.CrawlTrap:
		r.Misses = 0
	case r.Reason == reason.LimitReached, r.Reason == reason.Cancelled: // it was not asked for
		r.Misses = c.misses[r.ID]
	default:
		r.Misses = c.misses[r.ID] + 1
	}
}
