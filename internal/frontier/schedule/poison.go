package schedule

import (
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

const (
	// From its second lost worker a task takes turns with other such suspects, and at its fifth it fails.
	suspectLosses = 2
	maxLosses     = 5
)

// retryLost deals with a task whose worker died. Most such tasks only stood beside the page that killed it.
func (s *Scheduler) retryLost(t *task, res *message.Result) bool {
	switch t.losses++; {
	case t.losses >= maxLosses:
		res.Record = run.Refusal(reason.New(reason.WorkerLost, ""))
		return false
	case t.losses >= suspectLosses:
		s.suspects = append(s.suspects, t)
		s.endSuspectTurn(nil)
	default:
		s.enqueue(t)
	}
	return true
}

// isolating says that a suspect has its last try. Crawls start no other job meanwhile, since a page that is
// not yet a suspect could kill the worker and leave this one with the blame.
func (s *Scheduler) isolating() bool { return s.suspect != nil && s.suspect.losses == maxLosses-1 }

// endSuspectTurn ends a suspect's turn, if t is the one, and lets the next one go.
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
		next := s.suspects[0]
		if s.suspects = s.suspects[1:]; !next.wanted() {
			continue
		}
		s.suspect = next
		if s.lastTryPending = s.isolating(); !s.lastTryPending {
			s.enqueue(next)
		}
	}
}

// startLastTry puts the suspect in line once no crawl has a job out.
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
