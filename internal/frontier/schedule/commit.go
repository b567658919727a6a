package schedule

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"baleen/internal/run"
	"baleen/pkg/reason"
)

const (
	// entryBytes is about what an admission or a record costs in memory, apart from its text, while it is
	// encoded and stored. It also keeps a journal entry to a few megabytes.
	entryBytes = 4096
	// leftoverBatch bounds the records of one batch of a stopped run. Paging reads whole batches.
	leftoverBatch = 1000
)

// Commit is the next batch of a run's journal, with the pages to store before it.
type Commit struct {
	run.Batch
	// Markdown has an entry for each record, nil where there is no page.
	Markdown [][]byte
	bytes    int
}

// addUnsaved counts one more entry, with so many bytes of text, for the next commit.
func (r *Run) addUnsaved(text int) {
	r.pending.bytes += entryBytes + text
	r.unsaved += entryBytes + text
	r.changed()
}

// Take returns what has happened since the last call, or nil. Commits must be stored in order.
func (r *Run) Take(now time.Time) *Commit {
	if r.ending != nil && !r.ended {
		r.recordLeftovers(now)
	}
	if r.pending.bytes == 0 {
		return nil
	}
	commit := r.pending
	r.pending = Commit{}
	return &commit
}

// Saved says that a commit is in the store.
func (r *Run) Saved(commit *Commit) {
	r.unsaved -= commit.bytes
	r.held = false
	r.markReady()
}

// Hold stops a run from fetching until its next commit is saved.
func (r *Run) Hold() { r.held = true }

// Replay applies a stored batch to a run that has not begun.
func (r *Run) Replay(b *run.Batch) {
	r.ending = cmp.Or(b.Stop, r.ending)
	r.ended = b.End != nil
	if r.kind == run.KindOpen {
		return
	}
	for _, facts := range b.Seeds {
		r.applySeedFacts(facts)
	}
	for _, a := range b.Refused {
		r.refused[a.ID] = a
		r.charge(costOf(a.URL))
	}
	r.overflowed = r.overflowed || b.Ignored.TooMany > 0
	for _, a := range b.Admitted {
		r.track(a, r.seeds[a.Seed])
	}
	for id, alternate := range b.Alternates {
		r.alternates[id] = alternate
		r.charge(costOf(alternate))
	}
	for i := range b.Records {
		r.applyRecord(&b.Records[i])
	}
	for _, source := range b.Sources {
		r.removeTask(source.ID)
	}
}

// Stopped says whether the run fetches nothing more.
func (r *Run) Stopped() bool { return r.ending != nil }

// Cancel stops a run. What waits is recorded as skipped.
func (r *Run) Cancel(now time.Time) {
	r.scheduler.now = now
	r.stop(run.Ending{Status: run.Cancelled})
}

// Drop forgets a run that another scheduler has taken over.
func (r *Run) Drop(now time.Time) {
	r.Cancel(now)
	r.end()
}

// stopIfDone stops a crawl that has nothing left to do, or no budget to do it with.
func (r *Run) stopIfDone() {
	switch {
	case r.kind == run.KindOpen || r.ending != nil:
	case r.tasksLeft == 0 && r.overflowed:
		r.stop(run.Ending{Status: run.LimitReached, Limit: run.LimitURLs})
	case r.tasksLeft == 0:
		r.stop(run.Ending{Status: run.Complete})
	case r.scanned >= r.request.MaxPages && r.pagesLeft > 0:
		r.stop(run.Ending{Status: run.LimitReached, Limit: run.LimitPages})
	}
}

// stop ends all fetching. The run itself ends once Take has given every leftover URL its record.
func (r *Run) stop(ending run.Ending) {
	if r.ended || r.leftover != nil {
		return
	}
	if r.ending == nil {
		r.ending = &ending
		r.ending.At = r.scheduler.now.UTC()
		r.pending.Stop = r.ending
	}
	r.scheduler.cancelJobs(func(t *task) bool { return t.seed.run == r })
	for _, q := range r.queues {
		q.tasks.items = nil
		r.scheduler.markReady(r.scheduler.host(q.host.name))
	}
	// A recrawl that stops early still lists every known URL, so that the next one can start from it.
	r.seedsLeft = 0
	r.offerKnown()
	for _, id := range slices.Sorted(maps.Keys(r.refused)) {
		a := r.refused[id]
		r.addRecord(r.admit(a), run.Refusal(a.Refusal), nil)
	}
	r.leftover = r.unfinished()
	r.addUnsaved(0)
}

// unfinished returns the tasks with no record, in the order of admission. It is never nil.
func (r *Run) unfinished() []*task {
	tasks := make([]*task, 0, r.tasksLeft)
	for _, t := range r.seen {
		if t != nil {
			tasks = append(tasks, t)
		}
	}
	slices.SortFunc(tasks, func(a, b *task) int { return cmp.Compare(a.number, b.number) })
	return tasks
}

// recordLeftovers records the next batch of the URLs that a stopped run leaves, and ends the run with the last.
func (r *Run) recordLeftovers(now time.Time) {
	cause := reason.New(reason.Cancelled, "")
	if r.ending.Status == run.LimitReached {
		cause = reason.New(reason.LimitReached, string(r.ending.Limit))
	}
	n := min(len(r.leftover), leftoverBatch)
	for _, t := range r.leftover[:n] {
		if t.isPage() {
			r.addRecord(t, run.Refusal(cause), nil)
		}
	}
	r.addUnsaved(0)
	r.leftover = r.leftover[n:]
	if len(r.leftover) == 0 {
		r.pending.End = &run.Ending{Status: r.ending.Status, Limit: r.ending.Limit, At: now.UTC()}
		if r.kind == run.KindCrawl && r.ending.Status != run.Cancelled && len(r.accepted) == 0 {
			r.pending.End.Status = run.RunFailed
		}
		r.end()
	}
}

// end marks a stopped run as ended and frees its bulk, since a timer may point to it for long.
func (r *Run) end() {
	r.scheduler.leave(r)
	r.ended = true
	r.seen, r.leftover = nil, nil
	r.paths = nil
	r.byMarkdown, r.byFinalURL = nil, nil
	r.accepted, r.knownDuplicates = nil, nil
	r.alternates, r.noContent = nil, nil
	r.hasCopy, r.unreachable = nil, nil
	r.seeds, r.sites = nil, nil
	r.queues, r.parked = nil, nil
	r.traps = nil
}
