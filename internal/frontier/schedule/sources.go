package schedule

import (
	"path"
	"strings"

	"baleen/internal/run"
	"baleen/pkg/weburl"
)

// noteAlternate returns the page for which an llms.txt entry stands. By that format's convention,
// page.html.md is the Markdown of page.html, and index.html.md that of its folder.
func (r *Run) noteAlternate(entry string, source *task) (page string) {
	page, isMarkdown := strings.CutSuffix(entry, ".md")
	if !isMarkdown || strings.Contains(entry, "?") {
		return entry
	}
	if folder, name := path.Split(page); name == "index" || name == "index.html" {
		page = folder
	}
	u, err := weburl.Parse(page)
	id := pageID(page)
	// An entry that cannot serve its page is a page of its own.
	if err != nil || r.seedOf(u, source) == nil || !r.filter.Allows(u) || r.noContent[id] || !r.hasMemory() {
		return entry
	}
	if r.pending.Alternates == nil {
		r.pending.Alternates = map[run.PageID]string{}
	}
	r.charge(costOf(entry))
	entry = strings.Clone(entry) // or it would keep the whole list of entries in memory
	r.alternates[id], r.pending.Alternates[id] = entry, entry
	return page
}

// discoverSources looks for the sources of a seed's site: at its root, and beside the seed and its redirect's target.
func (r *Run) discoverSources(t *task) {
	if r.request.Sitemap == run.SitemapSkip || r.request.Depth != nil && *r.request.Depth == 0 {
		return
	}
	origin := t.seed.areas[len(t.seed.areas)-1].Origin
	r.admitSource(run.SourceRobots, origin+"/robots.txt", t)
	r.admitSource(run.SourceLLMS, origin+"/llms.txt", t)
	for _, area := range t.seed.areas {
		if area.Origin == origin && area.Folder != "/" {
			r.admitSource(run.SourceSitemap, origin+area.Folder+"sitemap.xml", t)
			r.admitSource(run.SourceLLMS, origin+area.Folder+"llms.txt", t)
		}
	}
}

func (r *Run) admitSource(kind run.SourceKind, address string, parent *task) {
	id := run.PageIDOf(string(kind) + " " + address)
	switch _, err := weburl.Parse(address); {
	case err != nil || r.has(id) || r.sources >= maxSources:
	case !r.hasMemory():
		r.ignoreExcess(1)
	default:
		a := run.Admission{ID: id, URL: address, Source: kind, Seed: parent.seed.index, FoundOn: parent.id}
		r.scheduler.enqueue(r.admit(a))
	}
}

// shouldDefer says whether t is a sitemap whose seed has enough pages waiting to spend the budget. A large site
// has thousands of sitemaps. Past depth 1 they must all come first, to give each page its shortest depth.
func (r *Run) shouldDefer(t *task) bool {
	depth := r.request.Depth
	return t.source() == run.SourceSitemap && r.fillsBudget(t.seed) && (depth == nil || *depth <= 1)
}

func (r *Run) deferSitemap(t *task) {
	t.seed.deferred = append(t.seed.deferred, t)
	t.seed.site.count(t, -1)
}

func (r *Run) fillsBudget(from *seed) bool {
	return from.waiting > 0 && r.scanned+from.waiting >= r.request.MaxPages
}

// resumeSitemaps queues the deferred sitemaps again, if the budget has room after all.
func (r *Run) resumeSitemaps(from *seed) {
	if r.fillsBudget(from) {
		return
	}
	for _, t := range from.deferred {
		from.site.count(t, 1)
		r.scheduler.enqueue(t)
	}
	from.deferred = nil
}
