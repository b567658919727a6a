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

// afterLoss deals with a task whose worker died. Most such tasks only stood beside the page that killed it.
func (s *Scheduler) afterLoss(t *task, res *message.Result) bool {
	switch t.losses++; {
	case t.losses >= maxLosses:
		res.Record = run.Refusal(reason.New(reason.WorkerLost, ""))
		return false
	case t.losses >= suspectLosses:
		s.suspects = append(s.suspects, t)
		s.clear(nil)
	default:
		s.enqueue(t)
	}
	return true
}

// hushed says that a suspect has its last try. Crawls start no other job meanwhile, since a page that is
// not yet a suspect could kill the worker and leave this one with the blame.
func (s *Scheduler) hushed() bool { return s.suspect != nil && s.suspect.losses == maxLosses-1 }

// clear ends a suspect's turn, if t is the one, and lets the next one go.
func (s *Scheduler) clear(t *task) {
	if s.suspect != nil && (s.suspect == t || !s.suspect.wanted()) {
		if s.hushed() {
			for _, h := range s.hosts {
				s.stir(h)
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
		if s.draining = s.hushed(); !s.draining {
			s.enqueue(next)
		}
	}
}

// startLastTry puts the suspect in line once no crawl has a job out.
func (s *Scheduler) startLastTry() {
	if !s.draining || s.suspect == nil {
		return
	}
	for _, a := range s.out {
		if !a.job.Open {
			return
		}
	}
	s.draining = false
	s.enqueue(s.suspect)
}
