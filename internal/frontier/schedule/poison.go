package schedule

import (
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

const (
	// A page that kills its worker takes the worker's other jobs with it. To find the page, a task that has lost
	// suspectLosses workers becomes a suspect, and suspects run one at a time. At maxLosses a task fails.
	suspectLosses = 2
	maxLosses     = 5
)

// handleLoss deals with a task whose worker died. Most such tasks only shared a worker with the page that killed it.
func (s *Scheduler) handleLoss(t *task, res *message.Result) {
	t.losses++
	switch {
	case t.losses >= maxLosses:
		res.Record = run.Refusal(reason.New(reason.WorkerLost, ""))
		t.seed.run.applyResult(t, res)
	case t.losses >= suspectLosses:
		s.suspects = append(s.suspects, t)
		s.endSuspectTurn(nil)
	default:
		s.enqueue(t)
	}
}

// isolating says that a suspect has its last try. Crawls start no other job meanwhile, since a page that is
// not yet a suspect could kill the worker and leave this one with the blame.
func (s *Scheduler) isolating() bool { return s.suspect != nil && s.suspect.losses == maxLosses-1 }

// endSuspectTurn ends the current suspect's turn if that is t, or is no longer wanted. With no current suspect,
// it starts the next one's turn. t may be nil.
func (s *Scheduler) endSuspectTurn(t *task) {
	if s.suspect != nil && (s.suspect == t || !s.suspect.wanted()) {
		if s.isolating() {
			for _, h := range s.hosts {
				s.markReady(h)
			}
		}
		s.suspect = nil
	}
	for s.suspect == nil && len(s.suspects) > 0 {
		next := shift(&s.suspects)
		if !next.wanted() {
			continue
		}
		s.suspect = next
		s.lastTryPending = s.isolating()
		if !s.lastTryPending {
			s.enqueue(next)
		}
	}
}

// startLastTry queues the suspect once no crawl has a job out.
func (s *Scheduler) startLastTry() {
	if !s.lastTryPending || s.suspect == nil {
		return
	}
	for _, a := range s.out {
		if !a.job.Open {
			return
		}
	}
	s.lastTryPending = false
	s.enqueue(s.suspect)
}
