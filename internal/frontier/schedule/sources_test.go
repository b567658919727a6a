package schedule

import (
	"strings"
	"testing"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

func TestSitemapsAreReadOnlyWhileTheBudgetHasRoom(t *testing.T) {
	for name, c := range map[string]struct {
		depth    *int
		dead     string
		sitemaps int
	}{
		"the first fills it":    {sitemaps: 1},
		"at depth 1":            {depth: new(1), sitemaps: 1},
		"the first one is dead": {dead: "/map0/", sitemaps: 2},
		"dead, at depth 1":      {depth: new(1), dead: "/map0/", sitemaps: 2},
		"depths must be exact":  {depth: new(2), sitemaps: 50},
	} {
		b, sitemaps := newFixture(t, Config{HostConcurrency: 1}), 0
		b.submit("a", run.Request{URLs: []string{"http://a.test/"}, MaxPages: 5, Depth: c.depth, Sitemap: run.SitemapInclude})
		b.crawl(func(job *message.Job) *message.Result {
			switch {
			case job.Source == run.SourceRobots:
				return &message.Result{Sitemaps: numbered("http://a.test/map", 50)}
			case job.Source == run.SourceSitemap:
				sitemaps++
				return &message.Result{Links: numbered(job.URL+"/", 10)}
			case job.Source != "", c.dead != "" && strings.Contains(job.URL, c.dead):
				return httpError(404, 0)
			}
			return accepted(job)
		})
		if info := b.infos["a"]; sitemaps != c.sitemaps || info.Counts.Accepted != 5 || info.Limit != run.LimitPages {
			t.Errorf("%s: %d sitemaps, %+v", name, sitemaps, info.Counts)
		}
	}
}

func TestMarkdownThatLLMSTextNamesLateIsNotLost(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", run.Request{URLs: []string{"http://a.test/"}, Sitemap: run.SitemapInclude})
	records := b.crawl(func(job *message.Job) *message.Result {
		res := accepted(job)
		switch {
		case job.Source == run.SourceRobots:
			return &message.Result{CrawlDelay: res.CrawlDelay}
		case job.Source == run.SourceLLMS: // by now the seed has its record, and /app is out
			return &message.Result{Links: []string{"http://a.test/index.md", "http://a.test/app.md"}}
		case job.Alternate == "" && !strings.HasSuffix(job.URL, ".md"):
			res.Record.Refuse(reason.New(reason.NeedsJavaScript, ""))
			res.Links = []string{"http://a.test/app"}
		}
		return res
	})
	if len(records) != 3 || records["http://a.test/index.md"].Outcome != run.Accepted ||
		records["http://a.test/app"].Outcome != run.Accepted {
		t.Errorf("%+v", records)
	}
}
