package schedule

import (
	"strings"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// Limits on what one run takes on.
const (
	maxURLs    = 10_000_000
	maxSources = 100_000
)

// Known is a URL of the run that a recrawl starts from.
type Known struct {
	URL       string
	Depth     int
	Via       run.Via
	FoundOn   run.PageID
	Duplicate bool
	// HasCopy says that the page's last good copy may stand in, if it cannot be reached.
	HasCopy bool
	// Seed is what its fetch showed, if the URL was a seed.
	Seed *run.SeedFacts
	// Refusal is a cause that the URL alone would not show again: a trap, or the spelling of its link.
	Refusal *reason.Error
}

// admit makes a task of a URL, and adds it to the next commit.
func (r *Run) admit(a run.Admission) *task {
	t := r.track(a, r.seeds[a.Seed])
	a.URL = t.url() // a copy, so that the backlog does not hold a result's whole list of links
	r.pending.Admitted = append(r.pending.Admitted, a)
	r.addUnsaved(len(a.URL))
	return t
}

// track makes a task of an admission, live and in replay alike.
func (r *Run) track(a run.Admission, from *seed) *task {
	t := newTask(a, from)
	r.admitted++
	t.number = uint32(r.admitted)
	r.seen[t.id] = t
	r.notePath(t)
	delete(r.refused, t.id)
	if !t.isPage() {
		r.sources++
	}
	r.charge(costOf(a.URL))
	if t.rank == rankUnderSeed {
		from.memory += costOf(a.URL)
	}
	r.countLeft(t, 1)
	return t
}

func (r *Run) countLeft(t *task, n int) {
	r.tasksLeft += n
	if t.isPage() {
		r.pagesLeft += n
	}
	if t.isSeed() {
		r.seedsLeft += n
	}
	if t.rank == rankUnderSeed {
		t.seed.waiting += n
	}
	if t.seed.site != nil {
		t.seed.site.count(t, n)
	}
}

// offer passes a URL through the seen set, scope, filters and traps. It returns the task, if one was queued.
func (r *Run) offer(a run.Admission, parent *task) *task {
	a = withoutUserinfo(a)
	a.ID = pageID(a.URL)
	if r.has(a.ID) {
		return nil
	}
	u, err := weburl.Parse(a.URL)
	if err != nil {
		r.pending.Ignored.NotHTTP++
		return nil
	}
	switch from := r.seedOf(u, parent); {
	case from == nil:
		r.pending.Ignored.OutOfScope++
	case !r.filter.Allows(u), r.hasPath(a.URL):
		r.pending.Ignored.Filtered++
	case r.request.Depth != nil && a.Depth > *r.request.Depth:
		r.pending.Ignored.TooDeep++
	// A recrawl's known URLs have no parent. They were within an earlier budget, and must all be listed again.
	case !r.hasMemory(), parent != nil && !r.mayAdmit(from, from.under(u)):
		r.ignoreExcess(1)
	default:
		a.Seed = from.index
		return r.admitOrRefuse(a, u, parent)
	}
	return nil
}

// withoutUserinfo keeps a URL's user name and password out of the run. The guard refuses such a URL anyway.
func withoutUserinfo(a run.Admission) run.Admission {
	if !strings.Contains(a.URL, "@") {
		return a
	}
	if u, err := weburl.Parse(a.URL); err == nil && u.HasUserinfo() {
		a.URL = u.WithoutUserinfo().String()
		a.Refusal = reason.New(reason.InvalidURL, guard.RuleUserinfo)
	}
	return a
}

func (r *Run) admitOrRefuse(a run.Admission, u weburl.URL, parent *task) *task {
	if a.Refusal != nil && a.Refusal.Code != reason.CrawlTrap {
		if _, noted := r.refused[a.ID]; !noted {
			a.URL = strings.Clone(a.URL)
			r.refused[a.ID] = a
			r.charge(costOf(a.URL))
			r.pending.Refused = append(r.pending.Refused, a)
		}
		return nil
	}
	// Only links can lead on without end: a sitemap is finite.
	if parent != nil && parent.isPage() {
		a.TrapCost = int(parent.trapCost) + r.traps.Step(parent.url(), a.URL, parent.repetitive)
		if rule := r.traps.Check(u, a.TrapCost, parent.repetitive); rule != "" {
			a.Refusal = reason.New(reason.CrawlTrap, rule)
		}
	}
	if r.signedIn && r.traps.SignsOut(u) {
		a.Refusal = reason.New(reason.CrawlTrap, scope.RuleSignOut)
	}
	t := r.admit(a)
	if a.Refusal != nil {
		r.addRecord(t, run.Refusal(a.Refusal), nil)
		return nil
	}
	return t
}

// seedOf returns a seed whose scope holds u: the parent's if it does.
func (r *Run) seedOf(u weburl.URL, parent *task) *seed {
	if parent != nil && parent.seed.contains(u) {
		return parent.seed
	}
	if parent != nil && len(r.seeds) == 1 {
		return nil
	}
	if site := r.sites[scope.Site(u)]; site != nil {
		for _, other := range site.seeds {
			// A public page must not steer the crawl inside an intranet that another seed opened.
			if other.contains(u) && (parent == nil || parent.seed.intranet || !other.intranet) {
				return other
			}
		}
	}
	return nil
}

// follow offers the links of a page or the entries of a source.
func (r *Run) follow(t *task, res *message.Result) {
	via := run.ViaLink
	switch {
	case t.source() == run.SourceLLMS:
		via = run.ViaLLMS
	case !t.isPage():
		via = run.ViaSitemap
	case r.request.Sitemap == run.SitemapOnly:
		return
	}
	r.pending.Ignored.NotHTTP += res.OtherLinks
	// Sorting 50,000 links a page only to drop them would keep the scheduler from all other runs.
	if r.overflowed && !r.mayAdmit(t.seed, true) {
		r.ignoreExcess(len(res.Links) + len(res.Sitemaps))
		return
	}
	t.repetitive = len(res.Links) > 0 && r.traps.Repeats(t.url(), res.Markdown)
	var body uint16
	if hash := res.Record.SourceHash; hash != "" {
		body = uint16(run.PageIDOf(hash)) | 1 // never 0, which stands for no parent
		if body == t.parentBody {
			t.trapCost += scope.EchoCost
		}
	}
	for _, link := range res.Links {
		a := run.Admission{Depth: int(t.depth) + 1, Via: via, FoundOn: t.id, Refusal: res.Refused[link]}
		a.URL = r.preferHTTPS(link, t)
		if via == run.ViaLLMS && a.Refusal == nil {
			a.URL = r.noteAlternate(a.URL, t)
		}
		queued := r.offer(a, t)
		if queued != nil {
			queued.parentBody = body
			r.scheduler.enqueue(queued)
		}
	}
	for _, sitemap := range res.Sitemaps {
		r.admitSource(run.SourceSitemap, r.preferHTTPS(sitemap, t), t)
	}
}

// offerKnown offers a recrawl's known URLs, once the seeds have settled the scope.
func (r *Run) offerKnown() {
	if r.seedsLeft > 0 {
		return
	}
	for _, k := range r.known {
		a := run.Admission{URL: r.preferHTTPS(k.URL, nil), Depth: k.Depth, Via: k.Via, FoundOn: k.FoundOn, Refusal: k.Refusal}
		t := r.offer(a, nil)
		if t != nil {
			r.scheduler.enqueue(t)
		}
	}
	r.known = nil
}
