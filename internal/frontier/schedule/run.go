package schedule

import (
	"fmt"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/weburl"
)

const (
	// maxJobsOut bounds the results that a run can still get once it has stopped issuing jobs.
	maxJobsOut = 1024
	// maxUnsaved is the backlog at which a run stops fetching until the store has caught up.
	maxUnsaved = 32 << 20
)

// Run is the live state of one run.
type Run struct {
	scheduler *Scheduler
	id        string
	kind      run.Kind
	// tenant is nil until Begin.
	tenant     *tenant
	tenantName string
	request    run.Request
	filter     scope.Filter
	traps      *scope.Traps
	seeds      []*seed
	sites      map[string]*site
	// signedIn says that the run has login headers.
	signedIn bool

	// seen holds every admitted URL: its task, or nil once it has its record.
	seen map[run.PageID]*task
	// paths holds them without their queries, if the run ignores those.
	paths map[run.PageID]struct{}
	// byMarkdown, byFinalURL and accepted find the page of which a later one is a duplicate.
	byMarkdown map[run.PageID]run.PageID
	byFinalURL map[run.PageID]original
	accepted   map[run.PageID]struct{}
	// refused holds links that the guard refused as written. They get their record when the run stops, unless
	// another spelling is admitted first.
	refused map[run.PageID]run.Admission
	// alternates holds the Markdown addresses that llms.txt gives for pages.
	alternates map[run.PageID]string
	// noContent holds the pages whose own address had no content.
	noContent map[run.PageID]bool
	// toRender holds the unfinished pages that a worker found to need a browser.
	toRender map[run.PageID]bool
	// lastRendered holds the origins whose latest page was rendered.
	lastRendered map[string]bool
	known        []Known
	// knownDuplicates holds the pages that were duplicates in the run that a recrawl starts from.
	knownDuplicates map[run.PageID]bool
	// hasCopy holds the pages whose last good copy may stand in, and unreachable the failures of those whose copy
	// is being judged.
	hasCopy     map[run.PageID]bool
	unreachable map[run.PageID]*message.Result

	admitted, sources          int
	tasksLeft, pagesLeft       int
	seedsLeft                  int
	jobsOut, pagesOut, scanned int
	rendersOut                 int
	bytes, memory              int64
	// overflowed says that the run has had no room for some links.
	overflowed bool
	// sampled counts the jobs that this leader has issued for pages.
	sampled int
	// lastIssued is the number of the run's newest job.
	lastIssued uint64

	queues map[string]*runQueue
	// parked are the queues that wait for a slot, or for the run to have room or budget.
	parked []*runQueue
	ready  bool

	// pending is what the next batch will hold, and unsaved the bytes of all that is not yet stored.
	pending Commit
	unsaved int
	held    bool
	ending  *run.Ending
	// leftover are the URLs that still need a record after the stop.
	leftover []*task
	ended    bool
	changed  func()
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
	filter, err := scope.NewFilter(info.Request.Include, info.Request.Exclude, info.Request.PathOnly)
	if err != nil {
		return nil, fmt.Errorf("compiling the URL filter: %w", err)
	}
	r := &Run{
		scheduler:       s,
		id:              info.ID,
		kind:            info.Kind,
		tenantName:      info.Tenant,
		request:         info.Request,
		filter:          filter,
		traps:           scope.NewTraps(),
		sites:           map[string]*site{},
		signedIn:        len(info.LoginHeaders) > 0,
		seen:            map[run.PageID]*task{},
		paths:           map[run.PageID]struct{}{},
		byMarkdown:      map[run.PageID]run.PageID{},
		byFinalURL:      map[run.PageID]original{},
		accepted:        map[run.PageID]struct{}{},
		refused:         map[run.PageID]run.Admission{},
		alternates:      map[run.PageID]string{},
		noContent:       map[run.PageID]bool{},
		lastRendered:    map[string]bool{},
		toRender:        map[run.PageID]bool{},
		known:           options.Known,
		knownDuplicates: map[run.PageID]bool{},
		hasCopy:         map[run.PageID]bool{},
		unreachable:     map[run.PageID]*message.Result{},
		queues:          map[string]*runQueue{},
		changed:         options.Changed,
	}
	before := map[run.PageID]run.SeedFacts{}
	for _, k := range options.Known {
		if k.Seed != nil {
			before[pageID(k.URL)] = *k.Seed
		}
		if k.HasCopy {
			r.hasCopy[pageID(k.URL)] = true
		}
		if k.Duplicate {
			r.knownDuplicates[pageID(k.URL)] = true
		}
	}
	for index, typed := range info.Request.URLs {
		u, err := weburl.Parse(typed)
		if err != nil {
			return nil, fmt.Errorf("parsing seed %d: %w", index+1, err)
		}
		area := scope.Around(u, r.request.Scope)
		if r.sites[area.Site] == nil {
			r.sites[area.Site] = &site{unfinished: map[int]int{}}
		}
		from := &seed{
			run: r, index: index, typed: typed, areas: []scope.Area{area}, site: r.sites[area.Site],
			options: &r.request.PageOptions, login: options.Login, before: before[pageID(u.String())],
		}
		r.seeds = append(r.seeds, from)
		r.charge(seedCost)
		from.site.seeds = append(from.site.seeds, from)
	}
	return r, nil
}

// Begin queues every URL that has no record. A run that is still going at its deadline is stopped.
func (r *Run) Begin(deadline, now time.Time) {
	r.scheduler.now = now
	if r.ended {
		return
	}
	r.scheduler.join(r)
	if r.ending != nil {
		r.stop(*r.ending)
		return
	}
	for _, t := range r.unfinished() {
		r.scheduler.enqueue(t)
	}
	for _, from := range r.seeds {
		u, _ := weburl.Parse(from.typed)
		address := u.WithoutAnchor().String()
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
		r.stop(run.Ending{Status: run.LimitReached, Limit: run.LimitDuration})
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
	if r.kind == run.KindCrawl {
		r.tenant.jobsOut += n
		r.scheduler.crawlJobsOut += n
	}
	r.scheduler.suspects.countOut(t, n)
	r.markReady()
}

func (r *Run) hasRoom() bool {
	return !r.held && r.jobsOut < maxJobsOut && r.unsaved < maxUnsaved && !r.tenant.pausedForLastTry()
}

// hasBudget counts the pages that are out as spent, so that the page limit is never passed.
func (r *Run) hasBudget() bool { return r.scanned+r.pagesOut < r.request.MaxPages }

func (r *Run) canStart(t *task) bool { return r.hasRoom() && (r.hasBudget() || !t.isPage()) }

func (q *runQueue) park() {
	if !q.parked {
		q.parked = true
		q.run.parked = append(q.run.parked, q)
	}
}

// canUnpark says whether the run has a parked queue, and could start a job from it.
func (r *Run) canUnpark() bool {
	return len(r.parked) > 0 && r.hasRoom() && (r.hasBudget() || r.pagesLeft == 0)
}
