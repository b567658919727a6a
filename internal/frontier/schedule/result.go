package schedule

import (
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// original is the page that an earlier URL led to by a redirect.
type original struct {
	page         run.PageID
	markdownHash string
}

// applyResult ends a task with its final result, and admits the URLs that it leads to.
func (r *Run) applyResult(t *task, res *message.Result) {
	r.markReady()
	if t.isSeed() && res.Record.Unreachable() && res.Record.HTTPStatus == 0 {
		// A site that is down shows nothing of where it lies, and the guard would refuse its known pages.
		res.Intranet = res.Intranet || t.seed.before.Intranet
	}
	if r.needsCopy(t, res) {
		r.queueCopy(t, res)
		return
	}
	res = r.withCopy(t, res)
	record := res.Record
	switch {
	case !t.isPage():
		r.follow(t, res)
		r.addSource(t, res)
		return
	case r.kind == run.KindOpen:
		r.addRecord(t, record, res.Markdown)
		return
	}

	if t.isSeed() {
		r.applySeedResult(t, res)
	}
	r.follow(t, res)
	overBudget := r.request.MaxBytes > 0 && record.Scanned() && r.bytes+record.SourceBytes > int64(r.request.MaxBytes)
	switch u, _ := weburl.Parse(t.url()); {
	case t.isSeed() && record.HasPage() && !r.filter.Allows(u):
		record.Refuse(reason.New(reason.Filtered, ""))
		overBudget = false
	case overBudget:
		record = run.Refusal(reason.New(reason.LimitReached, string(run.LimitBytes)))
	case record.Outcome == run.Accepted:
		if page, found := r.findOriginal(&record); found {
			record.Outcome, record.DuplicateOf = run.Duplicate, page
			record.Validators = run.Validators{}
		}
	}
	r.addRecord(t, record, res.Markdown)
	r.resumeSitemaps(t.seed)
	if t.isSeed() {
		r.offerKnown()
	}
	if overBudget {
		r.stop(run.Ending{Status: run.LimitReached, Limit: run.LimitBytes})
	}
}

// applySeedResult lets the scope follow a seed's redirect, and looks for the site's sources if the site answered.
func (r *Run) applySeedResult(t *task, res *message.Result) {
	facts := run.SeedFacts{Seed: t.seed.index, ID: t.id, Intranet: res.Intranet, MovedTo: res.MovedTo}
	fetched := res.Record.Outcome == run.Accepted && res.Record.Stale == nil
	if facts.MovedTo == "" && !fetched { // the known pages must still be checked
		facts.MovedTo = t.seed.before.MovedTo
	}
	r.pending.Seeds = append(r.pending.Seeds, facts)
	r.applySeedFacts(facts)
	if !res.Transient && (res.Record.HTTPStatus != 0 || res.Record.Reason == reason.RobotsDisallowed) {
		r.discoverSources(t)
	}
}

func (r *Run) applySeedFacts(facts run.SeedFacts) {
	from := r.seeds[facts.Seed]
	from.intranet = facts.Intranet
	// The worker checked the redirect; a seed's site stays the same whatever it says.
	if moved, err := weburl.Parse(facts.MovedTo); err == nil && scope.Site(moved) == from.areas[0].Site {
		from.areas = append(from.areas, from.areas[0].Moved(moved)...)
	}
}

// findOriginal returns the page of this run that has a record's Markdown or its final URL already.
func (r *Run) findOriginal(record *run.Record) (run.PageID, bool) {
	if page, found := r.byMarkdown[run.PageIDOf(record.MarkdownHash)]; found {
		return page, true
	}
	final := pageID(record.FinalURL)
	if earlier, found := r.byFinalURL[final]; found {
		return earlier.page, true
	}
	_, found := r.accepted[final]
	return final, found
}

// redirectedTo returns a result for a task that need not be fetched, because a redirect has led to its URL.
func (r *Run) redirectedTo(t *task) *message.Result {
	earlier, found := r.byFinalURL[t.id]
	if !found || t.isSeed() {
		return nil
	}
	return &message.Result{Record: run.Record{
		Outcome: run.Duplicate, Content: run.Content{DuplicateOf: earlier.page, MarkdownHash: earlier.markdownHash},
	}}
}

// addRecord gives a task its one record.
func (r *Run) addRecord(t *task, record run.Record, markdown []byte) {
	record.ID, record.URL = t.id, t.url()
	record.Via, record.FoundOn = t.via(), t.foundOn
	record.Depth = int(t.depth)
	if record.HasPage() {
		record.Key = record.ObjectKey()
	} else {
		markdown = nil
	}
	if r.kind == run.KindOpen {
		// Nobody waits for the page after a restart, so it enters the journal only with its record.
		r.pending.Admitted = append(r.pending.Admitted, run.Admission{ID: t.id, URL: record.URL, Via: run.ViaSeed})
	}
	r.pending.Records = append(r.pending.Records, record)
	r.pending.Markdown = append(r.pending.Markdown, markdown)
	r.addUnsaved(len(markdown) + len(record.URL))
	r.applyRecord(&record)
}

// applyRecord counts a record against the budgets and notes it for finding duplicates, live and in replay alike.
func (r *Run) applyRecord(record *run.Record) {
	r.removeTask(record.ID)
	if r.kind == run.KindOpen {
		delete(r.seen, record.ID)
		return
	}
	// A page that is only listed counts too, so that the list ends where a crawl would.
	if record.Scanned() || record.Rule == run.RuleSample {
		r.scanned++
		r.bytes += record.SourceBytes
	}
	if record.LacksContent() {
		r.noContent[record.ID] = true
	}
	if record.Outcome == run.Accepted {
		r.byMarkdown[run.PageIDOf(record.MarkdownHash)] = record.ID
	}
	// A stale copy does not speak for its final URL, which may yet be fetched.
	if record.Outcome == run.Accepted && record.Stale == nil {
		r.accepted[record.ID] = struct{}{}
		if final := pageID(record.FinalURL); final != record.ID {
			r.byFinalURL[final] = original{record.ID, record.MarkdownHash}
		}
	}
}

func (r *Run) addSource(t *task, res *message.Result) {
	address := t.url()
	r.pending.Sources = append(r.pending.Sources, run.Source{
		ID: t.id, Kind: t.source(), URL: address, HTTPStatus: res.Record.HTTPStatus, Reason: res.Record.Reason,
		Entries: len(res.Links) + len(res.Sitemaps), Warnings: res.Record.Warnings,
	})
	r.addUnsaved(len(address))
	r.removeTask(t.id)
}

func (r *Run) removeTask(id run.PageID) {
	delete(r.toRender, id)
	if t := r.seen[id]; t != nil {
		r.seen[id] = nil
		r.countLeft(t, -1)
	}
}
