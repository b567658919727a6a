package schedule

import (
	"cmp"
	"slices"
	"time"

	"baleen/internal/run"
)

// Crawls get about as many jobs out as the workers have slots, so that the order of work is decided here and not by
// the job queue. A free slot goes to the tenant with the fewest jobs out, and there to the run with the fewest.

const (
	// assumedSlots stand in while no worker has reported.
	assumedSlots = 64
	// workerTTL is how long a silent worker's slots count: as long as its jobs stay out if it has died.
	workerTTL = 10 * time.Second
	// reservedPart bounds the slots that are kept free for crawls with few jobs out, to one in so many.
	reservedPart = 4
	// A crawl that is alone may queue a job for one slot in so many, so that no slot idles until the next job comes.
	queuedPart = 4
)

// tenant holds what a tenant's crawls take together.
type tenant struct {
	crawls, jobsOut, rendersOut int
	memory                      int64
	// lastTry is the suspect for which the tenant's crawls pause.
	lastTry *task
}

type workerReport struct {
	slots int
	until time.Time
}

// slotReports holds the latest report of each worker that is alive.
type slotReports struct {
	byWorker map[string]workerReport
	sum      int
}

// Worker notes that a worker is alive, and has so many slots for crawls.
func (s *Scheduler) Worker(id string, slots int, now time.Time) {
	s.report(&s.workers, id, slots, now, func() {})
}

// report adds a report, and calls changed whenever that or its expiry changes the sum.
func (s *Scheduler) report(to *slotReports, id string, slots int, now time.Time, changed func()) {
	until, before := now.Add(workerTTL), to.byWorker[id].slots
	to.sum += slots - before
	to.byWorker[id] = workerReport{slots, until}
	if slots != before {
		changed()
	}
	s.after(until, func() {
		if to.byWorker[id].until.Equal(until) {
			to.sum -= to.byWorker[id].slots
			delete(to.byWorker, id)
			changed()
		}
	})
}

func (s *Scheduler) slots() int { return cmp.Or(s.workers.sum, assumedSlots) }

// join counts a run that begins among those that share the fleet.
func (s *Scheduler) join(r *Run) {
	if s.tenants[r.tenantName] == nil {
		s.tenants[r.tenantName] = &tenant{}
	}
	r.tenant = s.tenants[r.tenantName]
	if r.kind != run.KindCrawl {
		return
	}
	s.crawls = append(s.crawls, r)
	r.tenant.crawls++
	if r.tenant.crawls == 1 {
		s.crawlingTenants++
	}
	r.tenant.memory += r.memory
	s.memory += r.memory
}

// leave undoes join. It is harmless to repeat.
func (s *Scheduler) leave(r *Run) {
	i := slices.Index(s.crawls, r)
	if i < 0 {
		return
	}
	s.crawls = slices.Delete(s.crawls, i, i+1)
	r.tenant.crawls--
	if r.tenant.crawls == 0 {
		s.crawlingTenants--
	}
	r.tenant.memory -= r.memory
	s.memory -= r.memory
}

// reserve returns how many more slots are kept free for a crawl. A crawl at one host's pace gives its slots back
// between pages. Without a reserve, slow jobs of others would take them, and it would wait before each page.
func (s *Scheduler) reserve(r *Run) int {
	share := s.slots() / reservedPart / s.crawlingTenants / r.tenant.crawls
	return max(0, min(share, s.cfg.HostConcurrency)-r.jobsOut)
}

// mayStartAtOnce says that a queue needs no turn: it has one, or slots abound and none of its run's queues is ahead.
func (s *Scheduler) mayStartAtOnce(q *runQueue) bool {
	return q == s.turn || len(q.run.parked) == 0 && s.slots()-s.crawlJobsOut > s.slots()/reservedPart
}

// nextCrawl returns the crawl that gets the next slot, or nil.
func (s *Scheduler) nextCrawl() (next *Run) {
	spare := s.slots() - s.crawlJobsOut
	if len(s.crawls) == 1 {
		spare += s.slots() / queuedPart
	}
	for _, r := range s.crawls {
		spare -= s.reserve(r)
	}
	for _, r := range s.crawls {
		if !r.canUnpark() {
			continue
		}
		// A job of a tenant that has none out may wait in the job queue, so that no stuck job can shut it out.
		hasSlot := spare > 0 || s.reserve(r) > 0 || r.tenant.jobsOut == 0
		if hasSlot && (next == nil || compareClaims(r, next) < 0) {
			next = r
		}
	}
	return next
}

func compareClaims(a, b *Run) int {
	return cmp.Or(
		cmp.Compare(a.tenant.jobsOut, b.tenant.jobsOut),
		cmp.Compare(a.jobsOut, b.jobsOut),
		cmp.Compare(a.lastIssued, b.lastIssued),
	)
}

// giveTurn lets the crawl's longest parked queue start one job.
func (s *Scheduler) giveTurn(r *Run) {
	s.turn = shift(&r.parked)
	s.turn.parked = false
	s.activate(s.turn)
}

// Waiting returns about how many more jobs could start now, if there were slots for them.
func (s *Scheduler) Waiting() (jobs int) {
	for _, r := range s.crawls {
		if !r.canUnpark() {
			continue
		}
		ready, limit := 0, min(maxJobsOut-r.jobsOut, r.request.MaxPages-r.scanned-r.pagesOut)
		for _, q := range r.parked[:min(len(r.parked), maxJobsOut)] {
			ready += q.startable()
		}
		jobs += max(0, min(ready, limit))
	}
	return jobs
}

// startable returns how many of a queue's tasks its host has room for.
func (q *runQueue) startable() int { return max(0, min(q.tasks.Len(), q.host.window-q.host.out)) }
