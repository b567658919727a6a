package schedule

import (
	"strings"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

// This file has the options with which a caller asks a run to fetch less, or more slowly.

// delayQueue keeps a run from a host for the run's delay. Other runs there go on at the host's pace.
func (s *Scheduler) delayQueue(r *Run, h *host) {
	q := r.queues[h.name]
	if q == nil || r.request.Delay == 0 || h.name == copiesHost {
		return
	}
	q.delayed = true
	s.after(s.now.Add(time.Duration(r.request.Delay)), func() {
		q.delayed = false
		s.activate(q)
	})
}

// beyondSample says whether a page is only to be listed, as the run has fetched its sample.
func (r *Run) beyondSample(t *task) bool {
	return r.request.Sample > 0 && t.isPage() && !t.isSeed() && r.sampled >= r.request.Sample
}

func listedOnly() *message.Result {
	return &message.Result{Record: run.Refusal(reason.New(reason.LimitReached, run.RuleSample))}
}

// notePath remembers a page's URL without its query, in a run that ignores queries.
func (r *Run) notePath(t *task) {
	if r.request.IgnoreQuery && t.isPage() {
		r.paths[pathID(t.url())] = struct{}{}
	}
}

// hasPath says whether such a run has a URL that differs from this one at most in its query.
func (r *Run) hasPath(address string) bool {
	if !r.request.IgnoreQuery {
		return false
	}
	_, found := r.paths[pathID(address)]
	return found
}

func pathID(address string) run.PageID {
	address, fragment, _ := strings.Cut(address, "#")
	path, _, _ := strings.Cut(address, "?")
	route, _, _ := strings.Cut(fragment, "?")
	return pageID(path + "#" + route)
}
