package schedule

import (
	"maps"
	"slices"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
)

func TestADelaySlowsItsOwnRunAndNoOther(t *testing.T) {
	b := newFixture(t, Config{})
	slow := seeds(numbered("http://a.test/slow", 3)...)
	slow.Delay = run.Duration(5 * time.Second)
	b.submit("a", slow)
	b.submit("b", seeds(numbered("http://a.test/quick", 10)...))
	start, began := b.clock, map[string][]time.Duration{}
	for jobs := b.tick(); b.clock.Sub(start) < time.Minute; jobs = b.wait(time.Second) {
		for len(jobs) > 0 {
			began[jobs[0].Run] = append(began[jobs[0].Run], b.clock.Sub(start))
			jobs = append(jobs[1:], b.answer(jobs[0], accepted(jobs[0]))...)
		}
	}
	if !slices.Equal(began["a"], []time.Duration{0, 5 * time.Second, 10 * time.Second}) ||
		!slices.Equal(began["b"], make([]time.Duration, 10)) {
		t.Errorf("the jobs began at %v", began)
	}
}

func TestIgnoringQueriesFetchesOneURLForEachPath(t *testing.T) {
	b := newFixture(t, Config{})
	request := seeds("http://a.test/?from=ad")
	request.IgnoreQuery = true
	b.submit("a", request)
	records := b.crawl(func(job *message.Job) *message.Result {
		return accepted(job, "http://a.test/", "http://a.test/list?page=1", "http://a.test/list?page=2", "http://a.test/list")
	})
	want := []string{"http://a.test/?from=ad", "http://a.test/list?page=1"}
	if got := slices.Sorted(maps.Keys(records)); !slices.Equal(got, want) {
		t.Errorf("the run has %q", got)
	}
}

func TestPastItsSampleARunOnlyListsPagesUpToItsLimit(t *testing.T) {
	b := newFixture(t, Config{})
	request := seeds("http://a.test/")
	request.Sample, request.MaxPages, request.Sitemap = 3, 50, run.SitemapInclude
	b.submit("a", request)
	fetched := 0
	records := b.crawl(func(job *message.Job) *message.Result {
		switch job.Source {
		case "":
			fetched++
			return accepted(job)
		case run.SourceRobots:
			return &message.Result{Sitemaps: []string{"http://a.test/one.xml", "http://a.test/two.xml"}}
		case run.SourceSitemap:
			return &message.Result{Links: numbered(job.URL+"/", 30)}
		}
		return &message.Result{}
	})
	listed := 0
	for _, record := range records {
		if record.Rule == run.RuleSample {
			listed++
		}
	}
	if fetched != 3 || listed != 47 || b.infos["a"].Limit != run.LimitPages {
		t.Errorf("%d pages were fetched and %d listed, up to %q", fetched, listed, b.infos["a"].Limit)
	}
}
