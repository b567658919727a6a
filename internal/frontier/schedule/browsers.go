package schedule

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
)

// Browsers are far fewer than the workers' slots, so crawls share them by a rule of their own: once all have work,
// a tenant gets no more than an equal part, and its runs take turns at that.

// browsers is the state of that sharing.
type browsers struct {
	slots slotReports
	// jobsOut counts the crawls' jobs for a browser, and tenants those that have any out.
	jobsOut, tenants int
	// waiting are the queues whose next page needs a browser and may not have one yet.
	waiting []*runQueue
}

// Browsers notes that a worker is alive, and has so many browsers for crawls.
func (s *Scheduler) Browsers(id string, slots int, now time.Time) {
	s.report(&s.browsers.slots, id, slots, now, s.offerBrowsers)
}

// needsBrowser says whether a page is known or likely to need one, so that no other worker fetches it first.
func (t *task) needsBrowser() bool {
	r, options := t.seed.run, t.seed.options
	if !t.isPage() || r.unreachable[t.id] != nil || options.Render == run.RenderNever {
		return false
	}
	isLikely := r.lastRendered[t.origin.Value().prefix] && !t.looksLikeDocument()
	return r.toRender[t.id] || options.RendersAll() || strings.Contains(t.rest, "#") || isLikely
}

// noteRendered remembers whether the latest page of a crawl's site was rendered.
func (r *Run) noteRendered(t *task, res *message.Result) {
	switch prefix := t.origin.Value().prefix; {
	case r.kind != run.KindCrawl || !t.isPage() || res.WantsBrowser:
	case res.Record.Rendered:
		r.lastRendered[prefix] = true
	default:
		delete(r.lastRendered, prefix)
	}
}

// hasBrowserFor says whether a tenant may have one more job out for a browser. While none is reported, it may.
func (s *Scheduler) hasBrowserFor(t *tenant) bool {
	b := &s.browsers
	room := b.slots.sum + b.slots.sum/queuedPart
	return room == 0 || b.jobsOut < room || t.rendersOut < max(room/b.tenants, 1)
}

func (s *Scheduler) awaitBrowser(q *runQueue) {
	if !q.awaitsBrowser {
		q.awaitsBrowser = true
		s.browsers.waiting = append(s.browsers.waiting, q)
	}
}

// countRender adds n to the jobs that are out for a browser, if this is one of a crawl.
func (s *Scheduler) countRender(a *attempt, n int) {
	r := a.task.seed.run
	if !a.job.Render || r.kind != run.KindCrawl {
		return
	}
	if r.tenant.rendersOut == 0 {
		s.browsers.tenants++
	}
	s.browsers.jobsOut += n
	r.rendersOut += n
	r.tenant.rendersOut += n
	if r.tenant.rendersOut == 0 {
		s.browsers.tenants--
	}
	if n < 0 {
		s.offerBrowsers()
	}
}

// offerBrowsers lets the waiting queues try again, first those whose tenants and runs have the fewest.
func (s *Scheduler) offerBrowsers() {
	waiting := s.browsers.waiting
	s.browsers.waiting = nil
	slices.SortStableFunc(waiting, func(a, b *runQueue) int {
		return cmp.Or(
			cmp.Compare(a.run.tenant.rendersOut, b.run.tenant.rendersOut),
			cmp.Compare(a.run.rendersOut, b.run.rendersOut),
			cmp.Compare(a.run.lastIssued, b.run.lastIssued),
		)
	})
	for _, q := range waiting {
		q.awaitsBrowser = false
		s.activate(q)
	}
}

// WaitingForBrowsers returns about how many more jobs could start now, if there were browsers for them.
func (s *Scheduler) WaitingForBrowsers() (jobs int) {
	for _, q := range s.browsers.waiting {
		jobs += q.startable()
	}
	return jobs
}
