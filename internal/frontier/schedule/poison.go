package schedule

import (
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

const (
	// A page that kills its worker takes the worker's other jobs with it. To find the page, a task that has lost
	// suspectLosses workers becomes a suspect, and few suspects run at once. At maxLosses a task fails.
	suspectLosses = 2
	maxLosses     = 5
)

// suspects keeps apart the tasks that have lost workers.
type suspects struct {
	// window is how many suspects may be out. It is 1 after a suspect's loss, and grows with each that survives.
	window, out int
	// lostOut counts the jobs out whose tasks have lost a worker at all, and lastTryOut says that one is a last try.
	lostOut    int
	lastTryOut bool
	// waiting could not start. They are queued again when changed is set.
	waiting []*task
	changed bool
}

func (t *task) onLastTry() bool { return t.losses == maxLosses-1 }

// pausedForLastTry says that the tenant's crawls start no job, since a page that is not yet a suspect could kill the
// worker and leave the last try with the blame.
func (t *tenant) pausedForLastTry() bool { return t.lastTry != nil && t.lastTry.wanted() }

// handleLoss deals with a task whose worker died. Most such tasks only shared a worker with the page that killed it.
func (s *Scheduler) handleLoss(t *task, res *message.Result) {
	t.losses++
	if t.losses >= suspectLosses {
		s.suspects.window = 1
	}
	if t.losses < maxLosses {
		s.enqueue(t)
		return
	}
	res.Record = run.Refusal(reason.New(reason.WorkerLost, ""))
	t.seed.run.applyResult(t, res)
}

// mustWait says whether a task may not start now because of its losses. A last try runs beside no crawl job of its
// own tenant, and no job of any tenant that has lost a worker. Other tenants' other jobs go on.
func (s *suspects) mustWait(t *task) bool {
	switch owner := t.seed.run.tenant; {
	case t.losses == 0:
		return false
	case t.onLastTry():
		return s.lostOut > 0 || owner.jobsOut > 0
	default:
		return s.lastTryOut || t.losses >= suspectLosses && s.out >= s.window
	}
}

// putAside keeps a task that must wait. For a last try, it pauses the tenant.
func (s *suspects) putAside(t *task) {
	s.waiting = append(s.waiting, t)
	if owner := t.seed.run.tenant; t.onLastTry() && !owner.pausedForLastTry() {
		owner.lastTry = t
	}
}

// countOut adds a job that is issued, or with -1 takes away one that is released.
func (s *suspects) countOut(t *task, n int) {
	owner := t.seed.run.tenant
	if t.losses > 0 {
		s.lostOut += n
	}
	if t.losses >= suspectLosses {
		s.out += n
	}
	if t.onLastTry() {
		s.lastTryOut = n > 0
		owner.lastTry = nil
		if s.lastTryOut {
			owner.lastTry = t
		}
	}
	if n < 0 && (t.losses > 0 || owner.jobsOut == 0) {
		s.changed = true
	}
}

// requeueSuspects gives the waiting tasks another chance, if a job that may have held them up is over.
func (s *Scheduler) requeueSuspects() {
	if !s.suspects.changed {
		return
	}
	waiting := s.suspects.waiting
	s.suspects.waiting, s.suspects.changed = nil, false
	for _, t := range waiting {
		s.enqueue(t)
	}
}
