package schedule

import (
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// hostMemory is how long an idle host's pace is remembered.
const hostMemory = time.Minute

// host paces one site for all runs.
type host struct {
	name string
	// urgent are single pages that callers wait for, and a suspect's last try. They go before the lanes.
	urgent []*task
	// lanes take turns, one for each run that has work here.
	lanes []*lane

	out int
	// window is how many jobs may be out. It starts at 1, so robots.txt is read once and before the rest.
	window int
	// crawlDelay is the longest that any of the host's origins has asked for.
	crawlDelay time.Duration
	notBefore  time.Time
	// strikes counts URLs in a row that found the host in trouble.
	strikes int
	// Until downUntil, the host's URLs fail with downCause and are not fetched.
	downUntil time.Time
	downCause *reason.Error

	stirred bool
	wakeAt  time.Time
}

// lane is one run's waiting tasks on one host.
type lane struct {
	run   *Run
	host  *host
	tasks queue[*task]
	// active says that the lane is in its host's turns; otherwise it is empty or parked.
	active bool
}

func (h *host) pause(until time.Time) {
	if until.After(h.notBefore) {
		h.notBefore = until
	}
}

func (s *Scheduler) stir(h *host) {
	if !h.stirred {
		h.stirred = true
		s.stirred = append(s.stirred, h)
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
	if r.kind == run.KindOpen || t == s.suspect && s.hushed() {
		h := s.host(name)
		h.urgent = append(h.urgent, t)
		s.stir(h)
		return
	}
	l := r.lanes[name]
	if l == nil {
		l = &lane{run: r, host: s.host(name), tasks: queue[*task]{less: goesFirst}}
		r.lanes[name] = l
	}
	l.tasks.push(t)
	s.activate(l)
}

func (s *Scheduler) activate(l *lane) {
	if !l.active && l.tasks.Len() > 0 {
		// The host may have been forgotten while the lane was parked.
		l.active, l.host = true, s.host(l.host.name)
		l.host.lanes = append(l.host.lanes, l)
		s.stir(l.host)
	}
}

// serve starts as many of a host's tasks as its pace allows.
func (s *Scheduler) serve(h *host, jobs []*message.Job) []*message.Job {
	for s.now.Before(h.downUntil) || h.out < h.window && !s.now.Before(h.notBefore) {
		t := h.next(s.hushed())
		if t == nil {
			break
		}
		r := t.seed.run
		switch known := r.redirectedTo(t); {
		case known != nil:
			r.conclude(t, known)
		case r.setAside(t):
		case s.now.Before(h.downUntil):
			r.conclude(t, &message.Result{Record: run.Refusal(h.downCause)})
		default:
			jobs = append(jobs, s.issue(t, h))
		}
	}
	switch {
	case len(h.urgent)+len(h.lanes) > 0 && h.notBefore.After(s.now):
		s.wake(h, h.notBefore)
	case len(h.urgent)+len(h.lanes)+h.out > 0:
	case s.now.Before(h.notBefore.Add(hostMemory)):
		s.wake(h, h.notBefore.Add(hostMemory))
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
			s.stir(h)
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
	for len(h.lanes) > 0 && !onlyUrgent {
		l := h.lanes[0]
		h.lanes, l.active = h.lanes[1:], false
		if l.tasks.Len() == 0 || l.run.park(l) {
			continue
		}
		t := l.tasks.pop()
		if l.tasks.Len() > 0 {
			h.lanes, l.active = append(h.lanes, l), true
		}
		return t
	}
	return nil
}
