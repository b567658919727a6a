package schedule

import (
	"time"

	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/weburl"
)

const (
	// maxJobsOut keeps a run over thousands of hosts from filling the queue ahead of a small one.
	maxJobsOut = 1024
	// maxUnsaved is the backlog at which a run stops fetching until the store has caught up.
	maxUnsaved = 32 << 20
)

// Run is the live state of one run.
type Run struct {
	scheduler *Scheduler
	id        string
	kind      run.Kind
	request   run.Request
	filter    scope.Filter
	traps     *scope.Traps
	seeds     []*seed
	sites     map[string]*site
	// signedIn says that the run has login headers.
	signedIn bool

	// seen holds every admitted URL: its task, or nil once it has its record.
	seen map[run.PageID]*task
	// byMarkdown, byFinalURL and accepted find the page of which a later one is a duplicate.
	byMarkdown map[run.PageID]run.PageID
	byFinalURL map[run.PageID]original
	accepted   map[run.PageID]struct{}
	refused    map[run.PageID]run.Admission
	alternates map[run.PageID]string
	// noContent are the pages whose own address had no content.
	noContent map[run.PageID]bool
	known     []Known
	// knownDuplicates are a recrawl's known duplicates, however they come to be admitted.
	knownDuplicates map[run.PageID]bool

	admitted, sources          int
	tasksLeft, pagesLeft       int
	seedsLeft                  int
	jobsOut, pagesOut, scanned int
	bytes                      int64

	queues map[string]*runQueue
	parked []*runQueue
	ready  bool

	// pending is what the next batch will hold, and unsaved the weight of all that is not yet stored.
	pending Commit
	unsaved int
	held    bool
	ending  *run.Ending
	// leftover are the URLs that still need a record after the stop.
	leftover []*task
	ended    bool
	changed  func()
}

// site is one registrable domain within a run. No task of a site starts while one of a lower level is
// unfinished. Under a depth limit that gives each URL its shortest depth, however the workers race.
type site struct {
	unfinished map[int]int
	lowest     int
	parked     []*runQueue
	seeds      []*seed
}

// Options is what a run needs beyond its journal.
type Options struct {
	// Login is the sealed login headers.
	Login []byte
	// Known are the URLs of the run that a recrawl starts from.
	Known []Known
	// Changed is called whenever the run has something to commit.
	Changed func()
}

// Restore returns a run that has only its start. Replay its journal, then call Begin.
func (s *Scheduler) Restore(info *run.Info, options Options) (*Run, error) {
	filter, err := scope.NewFilter(info.Request.Include, info.Request.Exclude)
	if err != nil {
		return nil, err
	}
	r := &Run{
		scheduler: s, id: info.ID, kind: info.Kind, request: info.Request, filter: filter, traps: scope.NewTraps(),
		sites: map[string]*site{}, seen: map[run.PageID]*task{}, queues: map[string]*runQueue{},
		byMarkdown: map[run.PageID]run.PageID{}, byFinalURL: map[run.PageID]original{}, accepted: map[run.PageID]struct{}{},
		refused: map[run.PageID]run.Admission{}, alternates: map[run.PageID]string{}, noContent: map[run.PageID]bool{},
		known: options.Known, knownDuplicates: map[run.PageID]bool{}, changed: options.Changed, signedIn: len(info.LoginHeaders) > 0,
	}
	moved := map[run.PageID]string{}
	for _, k := range options.Known {
		if k.MovedTo != "" {
			moved[pageID(k.URL)] = k.MovedTo
		}
		if k.Duplicate {
			r.knownDuplicates[pageID(k.URL)] = true
		}
	}
	for index, typed := range info.Request.URLs {
		u, err := weburl.Parse(typed)
		if err != nil {
			return nil, err
		}
		area := scope.Around(u, r.request.Scope)
		if r.sites[area.Site] == nil {
			r.sites[area.Site] = &site{unfinished: map[int]int{}}
		}
		from := &seed{
			run: r, index: index, typed: typed, areas: []scope.Area{area}, site: r.sites[area.Site],
			options: &r.request.PageOptions, login: options.Login, movedBefore: moved[pageID(u.String())],
		}
		r.seeds, from.site.seeds = append(r.seeds, from), append(from.site.seeds, from)
	}
	return r, nil
}

// Begin puts in line all that has no record. A run that is still going at its deadline is stopped.
func (r *Run) Begin(deadline, now time.Time) {
	r.scheduler.now = now
	if r.ending != nil {
		r.stop(*r.ending)
		return
	}
	for _, t := range r.unfinished() {
		r.scheduler.enqueue(t)
	}
	for _, from := range r.seeds {
		u, _ := weburl.Parse(from.typed)
		address := u.WithoutFragment().String()
		if id := pageID(address); !r.has(id) {
			r.scheduler.enqueue(r.admit(run.Admission{ID: id, URL: address, Seed: from.index, Via: run.ViaSeed}))
		}
	}
	r.offerKnown()
	if !deadline.IsZero() {
		r.scheduler.after(deadline, r.onDeadline)
	}
	r.markReady()
}

func (r *Run) onDeadline() {
	switch {
	case r.kind == run.KindCrawl:
		r.stop(run.Ending{Status: run.LimitReached, Limit: "maxDuration"})
	case r.tasksLeft > 0 && r.ending == nil:
		r.scheduler.after(r.scheduler.now.Add(time.Second), r.onDeadline)
	default:
		r.stop(run.Ending{Status: run.Complete})
	}
}

func pageID(address string) run.PageID { return run.PageIDOf(scope.Canonical(address)) }

func (r *Run) has(id run.PageID) bool {
	_, ok := r.seen[id]
	return ok
}

func (r *Run) markReady() {
	if !r.ready {
		r.ready = true
		r.scheduler.readyRuns = append(r.scheduler.readyRuns, r)
	}
}

func (r *Run) countOut(t *task, n int) {
	r.jobsOut += n
	if t.isPage() {
		r.pagesOut += n
	}
	r.markReady()
}

func (r *Run) hasRoom() bool { return !r.held && r.jobsOut < maxJobsOut && r.unsaved < maxUnsaved }

// hasBudget counts the pages that are out as spent, so that the page limit is never passed.
func (r *Run) hasBudget() bool { return r.scanned+r.pagesOut < r.request.MaxPages }

// park sets a lane aside if its first task cannot start yet.
func (r *Run) park(l *runQueue) bool {
	switch t := l.tasks.items[0]; {
	case t.level() > t.seed.site.lowest:
		t.seed.site.parked = append(t.seed.site.parked, l)
	case !r.hasRoom() || t.isPage() && !r.hasBudget():
		r.parked = append(r.parked, l)
	default:
		return false
	}
	return true
}

// unparkOne gives the lane that has waited longest another turn, if the run can start a job.
func (r *Run) unparkOne() bool {
	if len(r.parked) == 0 || !r.hasRoom() || !r.hasBudget() && r.pagesLeft > 0 {
		return false
	}
	r.scheduler.activate(r.parked[0])
	r.parked = r.parked[1:]
	return true
}

// count notes that a level has one unfinished task more or less, and lets the next level go when it is empty.
func (s *site) count(t *task, n int) {
	level := t.level()
	if s.unfinished[level] += n; s.unfinished[level] > 0 {
		if level < s.lowest || len(s.unfinished) == 1 {
			s.lowest = level
		}
		return
	}
	delete(s.unfinished, level)
	for len(s.unfinished) > 0 && s.unfinished[s.lowest] == 0 {
		s.lowest++
	}
	for _, l := range s.parked {
		l.run.scheduler.activate(l)
	}
	s.parked = nil
}
