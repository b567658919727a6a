package schedule

import (
	"strings"
	"unique"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/weburl"
)

// task is an admitted URL that has no record yet. A run may hold millions, so it is kept small.
type task struct {
	id, foundOn run.PageID
	// rest is the URL after the origin's prefix.
	rest   string
	seed   *seed
	origin unique.Handle[origin]
	// number is the order of admission.
	number, depth uint32
	trapCost      uint16
	// parentBody is a digest of the page that linked here. The journal does without it.
	parentBody uint16
	// repetitive says that the page, once fetched, had nothing new to say. See scope.Traps.
	repetitive bool
	rank       rank
	failures   uint8
	losses     uint8
}

// origin is how a task came to be, and its URL up to the path. Runs have few, so tasks share them.
type origin struct {
	via    run.Via
	source run.SourceKind
	prefix string
}

// rank orders the tasks of a level.
type rank uint8

const (
	rankFirst rank = iota // seeds and sources
	rankUnderSeed
	rankElsewhere
	rankLast // a recrawl's known duplicates, so that their originals keep their keys
)

// seed is a URL that a caller gave, with the scope around it.
type seed struct {
	run   *Run
	index int
	// typed is the URL as the caller wrote it, which is what the guard must check.
	typed string
	// areas has more entries when the seed redirected.
	areas []scope.Area
	// before is what the seed's fetch showed in the run that a recrawl starts from.
	before   run.SeedFacts
	intranet bool
	site     *site
	options  *run.PageOptions
	login    []byte
	// waiting counts the unfinished pages under the seed's path. deferred holds the sitemaps that are not read
	// while those pages fill the budget.
	waiting  int
	deferred []*task
	// memory is the part of the run's that the pages under the seed's path take.
	memory int64
}

// under says whether u lies under the seed's path, as typed or after its redirect. For a root that redirects,
// only the target's path counts.
func (s *seed) under(u weburl.URL) bool {
	for i, area := range s.areas {
		if (area.Folder != "/" || i == len(s.areas)-1) && area.Under(u) {
			return true
		}
	}
	return false
}

func (s *seed) contains(u weburl.URL) bool {
	for _, area := range s.areas {
		if area.Contains(u) {
			return true
		}
	}
	return false
}

func (t *task) url() string            { return t.origin.Value().prefix + t.rest }
func (t *task) source() run.SourceKind { return t.origin.Value().source }
func (t *task) via() run.Via           { return t.origin.Value().via }
func (t *task) isPage() bool           { return t.source() == "" }
func (t *task) isSeed() bool           { return t.via() == run.ViaSeed }

// wanted says whether the task still needs fetching.
func (t *task) wanted() bool { return t.seed.run.ending == nil && t.seed.run.seen[t.id] == t }

// level is the stage of the crawl to which a task belongs. See site.
func (t *task) level() int {
	var stage int
	switch request := &t.seed.run.request; {
	case request.Depth != nil:
		stage = int(t.depth)
	case request.PreferMarkdown || request.Since != "":
		// llms.txt must be read before the pages for which it may name a Markdown address.
		stage = min(int(t.depth), 1)
	}
	if t.rank == rankLast {
		return 2*stage + 1
	}
	return 2 * stage
}

func goesFirst(a, b *task) bool {
	switch {
	case a.level() != b.level():
		return a.level() < b.level()
	case a.rank != b.rank:
		return a.rank < b.rank
	case a.looksLikeDocument() != b.looksLikeDocument():
		return b.looksLikeDocument()
	case a.depth != b.depth:
		return a.depth < b.depth
	default:
		return a.number < b.number
	}
}

func newTask(a run.Admission, from *seed) *task {
	u, _ := weburl.Parse(a.URL)
	prefix := u.Origin()
	rest, found := strings.CutPrefix(a.URL, prefix)
	if !found { // it has userinfo, and is about to be refused
		prefix = ""
	}
	t := &task{
		// Without the clone, the task would keep a result's whole list of links in memory.
		id: a.ID, foundOn: a.FoundOn, rest: strings.Clone(rest), seed: from,
		origin: unique.Make(origin{a.Via, a.Source, prefix}), depth: uint32(a.Depth), trapCost: uint16(a.TrapCost),
	}
	if t.isPage() && !t.isSeed() {
		t.rank = rankElsewhere
		if from.under(u) {
			t.rank = rankUnderSeed
		}
		if from.run.knownDuplicates[t.id] {
			t.rank = rankLast
		}
	}
	return t
}

func (t *task) job() *message.Job {
	r := t.seed.run
	job := &message.Job{
		Run: r.id, ID: t.id, URL: t.url(), Source: t.source(), Via: t.via(), Depth: int(t.depth),
		Open: r.kind == run.KindOpen, Intranet: t.seed.intranet, Areas: t.seed.areas,
		Include: r.request.Include, Exclude: r.request.Exclude, PathOnly: r.request.PathOnly, Options: *t.seed.options,
		Alternate: r.alternates[t.id], Login: t.seed.login,
	}
	if t.isSeed() {
		job.URL = t.seed.typed
	}
	if r.unreachable[t.id] != nil {
		job.Copy = new(message.Copy) // the leader fills it in
	}
	job.Render = t.needsBrowser()
	return job
}
