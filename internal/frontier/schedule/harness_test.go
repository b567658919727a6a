package schedule

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
)

// fixture is a scheduler with a clock that only the test moves.
type fixture struct {
	testing.TB
	*Scheduler
	clock time.Time
	runs  map[string]*Run
	infos map[string]*run.Info
	// journals holds what was committed, through JSON as in a store.
	journals map[string][]*run.Batch
}

func newFixture(t testing.TB, cfg Config) *fixture {
	if cfg.HostConcurrency == 0 {
		cfg.HostConcurrency = 4
	}
	cfg.RetryDelay = time.Second
	return &fixture{
		TB: t, Scheduler: New(cfg), clock: time.Unix(1_800_000_000, 0),
		runs: map[string]*Run{}, infos: map[string]*run.Info{}, journals: map[string][]*run.Batch{},
	}
}

func (b *fixture) submit(id string, request run.Request) *Run {
	if request.Sitemap == "" {
		request.Sitemap = run.SitemapSkip
	}
	return b.start(
		&run.Info{
			Ref:       run.Ref{ID: id},
			Kind:      run.KindCrawl,
			Status:    run.Running,
			Request:   request.WithDefaults(),
			CreatedAt: b.clock,
		},
	)
}

func (b *fixture) start(info *run.Info) *Run {
	r, err := b.Restore(info, Options{Changed: func() {}})
	if err != nil {
		b.Fatal(err)
	}
	for _, batch := range b.journals[info.ID] {
		r.Replay(batch)
	}
	var deadline time.Time
	if info.Request.MaxDuration > 0 {
		deadline = info.CreatedAt.Add(time.Duration(info.Request.MaxDuration))
	}
	r.Begin(deadline, b.clock)
	b.runs[info.ID], b.infos[info.ID] = r, info
	return r
}

func (b *fixture) tick() []*message.Job { return b.Tick(b.clock) }

func (b *fixture) wait(d time.Duration) []*message.Job {
	b.clock = b.clock.Add(d)
	return b.tick()
}

func (b *fixture) answer(job *message.Job, res *message.Result) []*message.Job {
	res.Token = job.Token
	b.Result(res, b.clock)
	return b.tick()
}

func (b *fixture) commit(id string) {
	commit := b.runs[id].Take(b.clock)
	if commit == nil {
		return
	}
	data, err := json.Marshal(commit.Batch)
	stored := new(run.Batch)
	if err != nil || json.Unmarshal(data, stored) != nil {
		b.Fatal("a batch does not survive JSON")
	}
	b.journals[id] = append(b.journals[id], stored)
	b.infos[id].Apply(stored)
	b.runs[id].Saved(commit)
}

// crawl answers jobs in order, and lets time pass when there are none, until run "a" has ended.
func (b *fixture) crawl(site func(*message.Job) *message.Result) map[string]run.Record {
	const id = "a"
	jobs := b.tick()
	for steps := 0; !b.infos[id].Ended(); steps++ {
		switch {
		case steps > 100_000:
			b.Fatal("the run does not end")
		case len(jobs) > 0:
			jobs = append(jobs[1:], b.answer(jobs[0], site(jobs[0]))...)
		default:
			b.commit(id)
			jobs = b.wait(time.Second)
		}
	}
	return b.records(id)
}

func (b *fixture) records(id string) map[string]run.Record {
	records := map[string]run.Record{}
	for _, batch := range b.journals[id] {
		for _, record := range batch.Records {
			if _, twice := records[record.URL]; twice {
				b.Fatalf("%s has two records", record.URL)
			}
			records[record.URL] = record
		}
	}
	return records
}

func accepted(job *message.Job, links ...string) *message.Result {
	return &message.Result{
		Record: run.Record{
			Outcome: run.Accepted, Decision: verdict.Safe, HTTPStatus: 200, SourceBytes: 100,
			Content: run.Content{FinalURL: job.URL, MarkdownHash: run.Hash([]byte(job.URL))},
		},
		Markdown: []byte(job.URL), Links: links, CrawlDelay: new(time.Duration),
	}
}

func httpError(status int, retryAfter time.Duration) *message.Result {
	res := &message.Result{
		Record:     run.Refusal(reason.New(reason.HTTPError, "")),
		Transient:  status == 429 || status >= 500,
		RetryAfter: retryAfter,
	}
	res.Record.HTTPStatus, res.CrawlDelay = status, new(time.Duration)
	return res
}

func numbered(prefix string, n int) (urls []string) {
	for i := range n {
		urls = append(urls, fmt.Sprintf("%s%d", prefix, i))
	}
	return urls
}

func seeds(urls ...string) run.Request { return run.Request{URLs: urls} }
