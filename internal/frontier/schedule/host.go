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
	// urgent are single pages that callers wait for, and a suspect's last try. They go before the lanes.
	urgent []*task
	// queues take turns, one for each run that has work here.
	queues []*runQueue

	out int
	// window is how many jobs may be out. It starts at 1, so robots.txt is read once and before the rest.
	window int
	// crawlDelay is the longest that any of the host's origins has asked for.
	crawlDelay time.Duration
	notBefore  time.Time
	// failures counts URLs in a row that found the host in trouble.
	failures int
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
	// active says that the lane is in its host's turns; otherwise it is empty or parked.
	active bool
}

func (h *host) pause(until time.Time) {
	if until.After(h.notBefore) {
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
		s.hosts[name] = h
	}
	return h
}

// enqueue puts a task in line at its host.
func (s *Scheduler) enqueue(t *task) {
	r := t.seed.run
	if !t.wanted() {
		return
	}
	u, _ := weburl.Parse(t.url())
	name := scope.PacedHost(u)
	if r.kind == run.KindOpen || t == s.suspect && s.isolating() {
		h := s.host(name)
		h.urgent = append(h.urgent, t)
		s.markReady(h)
		return
	}
	l := r.queues[name]
	if l == nil {
		l = &runQueue{run: r, host: s.host(name), tasks: minHeap[*task]{less: goesFirst}}
		r.queues[name] = l
	}
	l.tasks.push(t)
	s.activate(l)
}

func (s *Scheduler) activate(l *runQueue) {
	if !l.active && l.tasks.Len() > 0 {
		// The host may have been forgotten while the lane was parked.
		l.active, l.host = true, s.host(l.host.name)
		l.host.queues = append(l.host.queues, l)
		s.markReady(l.host)
	}
}

// startJobs starts as many of a host's tasks as its pace allows.
func (s *Scheduler) startJobs(h *host, jobs []*message.Job) []*message.Job {
	for s.now.Before(h.downUntil) || h.out < h.window && !s.now.Before(h.notBefore) {
		t := h.next(s.isolating())
		if t == nil {
			break
		}
		r := t.seed.run
		switch known := r.redirectedTo(t); {
		case known != nil:
			r.applyResult(t, known)
		case r.deferSitemap(t):
		case s.now.Before(h.downUntil):
			r.applyResult(t, &message.Result{Record: run.Refusal(h.downCause)})
		default:
			jobs = append(jobs, s.issue(t, h))
		}
	}
	switch {
	case len(h.urgent)+len(h.queues) > 0 && h.notBefore.After(s.now):
		s.wake(h, h.notBefore)
	case len(h.urgent)+len(h.queues)+h.out > 0:
	case s.now.Before(h.notBefore.Add(idleHostTTL)):
		s.wake(h, h.notBefore.Add(idleHostTTL))
	default:
		delete(s.hosts, h.name)
	}
	return jobs
}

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

// next takes the task whose turn it is, and parks the lanes whose runs cannot start one.
func (h *host) next(onlyUrgent bool) *task {
	for len(h.urgent) > 0 {
		t := h.urgent[0]
		if h.urgent = h.urgent[1:]; t.wanted() {
			return t
		}
	}
	for len(h.queues) > 0 && !onlyUrgent {
		l := h.queues[0]
		h.queues, l.active = h.queues[1:], false
		if l.tasks.Len() == 0 || l.run.park(l) {
			continue
		}
		t := l.tasks.pop()
		if l.tasks.Len() > 0 {
			h.queues, l.active = append(h.queues, l), true
		}
		return t
	}
	return nil
}
