package schedule

import (
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// idleHostTTL is how long an idle host's pace is remembered.
const idleHostTTL = time.Minute

// host paces one site for all runs.
type host struct {
	name string
	// urgent are single pages that callers wait for, and a suspect's last try. They go before the queues.
	urgent []*task
	// queues take turns, one for each run that has work here.
	queues []*runQueue

	// out counts the jobs that may send requests, and converting those that have their document and send no more.
	out, converting int
	// documents counts the jobs of both kinds that are for a document, or seem to be.
	documents int
	// window is how many jobs may be out. It starts at 1, so robots.txt is read once and before the rest.
	window int
	// crawlDelay is the longest that any of the host's origins has asked for.
	crawlDelay time.Duration
	notBefore  time.Time
	// lastPause is the newest pause that a failure caused.
	lastPause run.Pause
	// failures counts URLs in a row that found the host in trouble.
	failures int
	// answered says that the host has given an answer other than a passing failure.
	answered bool
	// Until downUntil, the host's URLs fail with downCause and are not fetched.
	downUntil time.Time
	downCause *reason.Error

	ready  bool
	wakeAt time.Time
}

// runQueue is one run's waiting tasks on one host.
type runQueue struct {
	run   *Run
	host  *host
	tasks minHeap[*task]
	// active says that the queue is in host.queues; otherwise it is empty or parked.
	active bool
	// parked says that the queue is in run.parked.
	parked bool
	// awaitsBrowser says that the queue is in browsers.waiting.
	awaitsBrowser bool
	// delayed says that the queue waits for its run's delay to pass.
	delayed bool
}

func (h *host) pause(until time.Time) {
	if until.After(h.notBefore) && h.name != copiesHost {
		h.notBefore = until
	}
}

func (s *Scheduler) markReady(h *host) {
	if !h.ready {
		h.ready = true
		s.readyHosts = append(s.readyHosts, h)
	}
}

func (s *Scheduler) host(name string) *host {
	h := s.hosts[name]
	if h == nil {
		h = &host{name: name, window: 1}
		if name == copiesHost {
			h.window = copiesAtOnce
		}
		s.hosts[name] = h
	}
	return h
}

// enqueue queues a task at its host.
func (s *Scheduler) enqueue(t *task) {
	r := t.seed.run
	if !t.wanted() {
		return
	}
	u, _ := weburl.Parse(t.url())
	name := scope.PacedHost(u)
	if r.unreachable[t.id] != nil {
		name = copiesHost
	}
	if r.kind == run.KindOpen || t == r.tenant.lastTry {
		h := s.host(name)
		h.urgent = append(h.urgent, t)
		s.markReady(h)
		return
	}
	q := r.queues[name]
	if q == nil {
		q = &runQueue{run: r, host: s.host(name), tasks: minHeap[*task]{less: goesFirst}}
		r.queues[name] = q
	}
	q.tasks.push(t)
	s.activate(q)
}

// activate lets a queue that has tasks take turns at its host.
func (s *Scheduler) activate(q *runQueue) {
	if !q.active && !q.delayed && q.tasks.Len() > 0 {
		// The host may have been forgotten while the queue was parked.
		q.host = s.host(q.host.name)
		q.active = true
		q.host.queues = append(q.host.queues, q)
		s.markReady(q.host)
	}
}

// startJobs starts as many of a host's tasks as its pace allows.
func (s *Scheduler) startJobs(h *host, jobs []*message.Job) []*message.Job {
	for s.now.Before(h.downUntil) || h.out < h.window && !s.now.Before(h.notBefore) {
		t := s.next(h)
		if t == nil {
			break
		}
		r := t.seed.run
		if r.tenant.lastTry == t { // issue and putAside set it again
			r.tenant.lastTry = nil
		}
		switch known := r.redirectedTo(t); {
		case known != nil:
			r.applyResult(t, known)
		case r.beyondSample(t):
			r.applyResult(t, listedOnly())
		case r.shouldDefer(t):
			r.deferSitemap(t)
		case s.now.Before(h.downUntil):
			r.applyResult(t, &message.Result{Record: run.Refusal(h.downCause)})
		case s.suspects.mustWait(t):
			s.suspects.putAside(t)
		default:
			jobs = append(jobs, s.issue(t, h))
		}
	}
	switch {
	case len(h.urgent)+len(h.queues) > 0 && h.notBefore.After(s.now):
		s.wake(h, h.notBefore)
	case len(h.urgent)+len(h.queues)+h.out+h.converting > 0:
	case s.now.Before(h.notBefore.Add(idleHostTTL)):
		s.wake(h, h.notBefore.Add(idleHostTTL))
	default:
		delete(s.hosts, h.name)
	}
	return jobs
}

// wake has Tick look at a host at a time, unless it will do so sooner.
func (s *Scheduler) wake(h *host, at time.Time) {
	if h.wakeAt.After(s.now) && !h.wakeAt.After(at) {
		return
	}
	h.wakeAt = at
	s.after(at, func() {
		if s.hosts[h.name] == h {
			s.markReady(h)
		}
	})
}

// next takes the task whose turn it is, and parks the queues whose runs cannot start one.
func (s *Scheduler) next(h *host) *task {
	for len(h.urgent) > 0 {
		t := shift(&h.urgent)
		if t.wanted() {
			return t
		}
	}
	for range len(h.queues) {
		q := shift(&h.queues)
		q.active = false
		if q.tasks.Len() == 0 || q.delayed {
			continue
		}
		if first := q.tasks.items[0]; first.level() > first.seed.site.lowest {
			first.seed.site.parked = append(first.seed.site.parked, q)
			continue
		}
		if q.tasks.items[0].looksLikeDocument() && !s.hasRoomForDocument(h) {
			h.queues = append(h.queues, q)
			q.active = true
			continue
		}
		if q.tasks.items[0].needsBrowser() && !s.hasBrowserFor(q.run.tenant) {
			s.awaitBrowser(q)
			continue
		}
		if !q.run.canStart(q.tasks.items[0]) || !s.mayStartAtOnce(q) {
			q.park()
			continue
		}
		if s.turn == q {
			s.turn = nil
		}
		t := q.tasks.pop()
		if q.tasks.Len() > 0 {
			h.queues = append(h.queues, q)
			q.active = true
		}
		return t
	}
	return nil
}
