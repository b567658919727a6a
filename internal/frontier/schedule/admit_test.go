package schedule

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

func linking(links map[string][]string) func(*message.Job) *message.Result {
	return func(job *message.Job) *message.Result { return accepted(job, links[job.URL]...) }
}

func TestPagesUnderTheSeedsPathGoFirst(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", run.Request{URLs: []string{"http://a.test/docs/"}, MaxPages: 3})
	records := b.crawl(linking(map[string][]string{
		"http://a.test/docs/": append(numbered("http://a.test/blog/", 5), "http://a.test/docs/x", "http://a.test/docs/y"),
	}))
	if records["http://a.test/docs/y"].Outcome != run.Accepted ||
		records["http://a.test/blog/0"].Reason != reason.LimitReached {
		t.Errorf("%+v", records)
	}
}

func TestARunWithALoginFollowsNoLinkThatSignsOut(t *testing.T) {
	const seed = "http://a.test/logout/"
	signsOut := map[string]bool{
		"logout": true, "users/sign_out": true, "Account/LogOff?next=/": true, "logout.action": true, "?a=1&logout=1": true,
		"wp-login.php?action=logout&n=1": true, "index.php?title=Special:UserLogout": true,
		"docs/how-to-log-out": false, "logout-flow": false, "catalogout": false, "log/output": false,
	}
	var links []string
	for path := range signsOut {
		links = append(links, "http://a.test/"+path)
	}
	for _, headers := range [][]string{nil, {"Cookie"}} {
		b := newFixture(t, Config{})
		request := run.Request{URLs: []string{seed}, Sitemap: run.SitemapSkip}.WithDefaults()
		b.start(&run.Info{
			Ref: run.Ref{ID: "a"}, Kind: run.KindCrawl, Status: run.Running, Request: request, LoginHeaders: headers,
		})
		records := b.crawl(linking(map[string][]string{seed: links}))
		for path, ends := range signsOut {
			r := records["http://a.test/"+path]
			if spared := ends && headers != nil; (r.Rule == "sign-out") != spared || (r.Outcome == run.Accepted) == spared {
				t.Errorf("%s with the headers %v: %s %s", path, headers, r.Outcome, r.Rule)
			}
		}
	}
}

func TestATimeLimitSkipsWhatWaits(t *testing.T) {
	b := newFixture(t, Config{HostRPS: 1})
	b.submit("a", run.Request{URLs: numbered("http://a.test/", 100), MaxDuration: run.Duration(10 * time.Second)})
	b.crawl(linking(nil))
	if info := b.infos["a"]; info.Limit != run.LimitDuration || info.Counts.Accepted != 10 || info.Counts.Skipped != 90 {
		t.Errorf("%+v", info)
	}
}

func TestACancelSurvivesARestartHalfWayThroughItsRecords(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds(numbered("http://a.test/", leftoverBatch+10)...)).Cancel(b.clock)
	b.commit("a")
	b.Scheduler = New(b.cfg)
	b.start(b.infos["a"])
	b.crawl(func(job *message.Job) *message.Result {
		t.Errorf("fetched %s after the cancel", job.URL)
		return accepted(job)
	})
	if info := b.infos["a"]; info.Status != run.Cancelled || info.Counts.Reasons[reason.Cancelled] != leftoverBatch+10 {
		t.Errorf("%s, %+v", info.Status, info.Counts)
	}
}

func TestALinkRefusedAsWrittenCannotKeepAPageOut(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds("http://a.test/"))
	refusal := reason.New(reason.InvalidURL, "userinfo")
	records := b.crawl(func(job *message.Job) *message.Result {
		if job.URL != "http://a.test/" {
			return accepted(job, "http://a.test/twice")
		}
		res := accepted(job, "http://a.test/twice", "http://a.test/once", "http://a.test/other")
		res.Refused = map[string]*reason.Error{"http://a.test/twice": refusal, "http://a.test/once": refusal}
		return res
	})
	if records["http://a.test/twice"].Outcome != run.Accepted ||
		records["http://a.test/once"].Reason != reason.InvalidURL {
		t.Errorf("%+v", records)
	}
}

func TestAURLThatARedirectHasLedToIsNotFetchedAgain(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds("http://a.test/old"))
	records := b.crawl(func(job *message.Job) *message.Result {
		if job.URL != "http://a.test/old" {
			t.Errorf("fetched %s", job.URL)
		}
		res := accepted(job, "http://a.test/new")
		res.Record.FinalURL = "http://a.test/new"
		return res
	})
	if got := records["http://a.test/new"]; got.Outcome != run.Duplicate ||
		got.DuplicateOf != records["http://a.test/old"].ID {
		t.Errorf("%+v", got)
	}
}

func TestAPublicPageCannotSteerTheCrawlOfAnIntranetSeed(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds("http://wiki.corp.test/", "http://public.test/"))
	records := b.crawl(func(job *message.Job) *message.Result {
		res := accepted(job)
		res.Intranet = strings.Contains(job.URL, "corp")
		if !res.Intranet {
			res.Links = []string{"http://wiki.corp.test/delete-all"}
		}
		return res
	})
	if len(records) != 2 {
		t.Errorf("%+v", records)
	}
}

// BenchmarkRun drives a whole run in which every page has twenty links, and reports the heap at its fullest.
func BenchmarkRun(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			var peak uint64
			for b.Loop() {
				peak = driveRun(b, n)
			}
			b.ReportMetric(float64(peak)/1e6, "live-MB")
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*n), "µs/URL")
		})
	}
}

func driveRun(tb *testing.B, n int) (peak uint64) {
	address := func(i int) string {
		return fmt.Sprintf("https://docs.example.com/reference/section-%d/page-%d", i%997, i)
	}
	b := newFixture(tb, Config{HostConcurrency: 16})
	r := b.submit("a", run.Request{URLs: []string{address(0)}, MaxPages: n})
	for jobs, done := b.tick(), 1; len(jobs) > 0; done++ {
		i, _ := strconv.Atoi(jobs[0].URL[strings.LastIndexByte(jobs[0].URL, '-')+1:])
		var links []string
		for k := 1; k <= 10; k++ {
			links = append(links, address((10*i+k)%n), address(k))
		}
		jobs = append(jobs[1:], b.answer(jobs[0], accepted(jobs[0], links...))...)
		if done%500 == 0 {
			r.Saved(r.Take(b.clock))
		}
		if done%(n/10) == 0 {
			tb.StopTimer()
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			peak = max(peak, stats.HeapAlloc)
			tb.StartTimer()
		}
	}
	if r.scanned != n {
		tb.Fatalf("%d of %d pages", r.scanned, n)
	}
	return peak
}
