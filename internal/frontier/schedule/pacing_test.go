package schedule

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

func TestAHostStartsWithOneJobAndGrowsToItsConcurrency(t *testing.T) {
	b := newFixture(t, Config{HostConcurrency: 3})
	b.submit("a", seeds(numbered("http://a.test/", 20)...))
	jobs := b.tick()
	for _, want := range []int{1, 2, 3, 3, 3} {
		if len(jobs) != want {
			t.Fatalf("%d jobs out, want %d", len(jobs), want)
		}
		jobs = append(jobs[1:], b.answer(jobs[0], accepted(jobs[0]))...)
	}
}

func TestTheRateSpacesJobsOfAllRuns(t *testing.T) {
	b := newFixture(t, Config{HostRPS: 2})
	b.submit("a", seeds("http://a.test/1"))
	b.submit("b", seeds("http://a.test/2"))
	first := b.tick()[0]
	if len(b.answer(first, accepted(first)))+len(b.wait(499*time.Millisecond)) != 0 || len(b.wait(time.Millisecond)) != 1 {
		t.Error("the second job did not start exactly half a second after the first")
	}
}

func TestCrawlDelayCountsFromTheLastResult(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds(numbered("http://a.test/", 5)...))
	jobs := b.tick()
	for range 3 {
		b.wait(10 * time.Second)
		res := accepted(jobs[0])
		res.CrawlDelay = new(2 * time.Second)
		early := len(b.answer(jobs[0], res)) + len(b.wait(1999*time.Millisecond))
		jobs = b.wait(time.Millisecond)
		if early != 0 || len(jobs) != 1 {
			t.Fatalf("%d jobs before the delay and %d after it", early, len(jobs))
		}
	}
}

func TestRetryAfterPausesOneHostForAllRuns(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds("http://a.test/1"))
	first := b.tick()[0]
	b.submit("b", seeds("http://a.test/2", "http://b.test/"))
	jobs := append(b.answer(first, httpError(429, time.Minute)), b.wait(59*time.Second)...)
	if len(jobs) != 1 || jobs[0].URL != "http://b.test/" {
		t.Fatalf("during the pause: %+v", jobs)
	}
	jobs = b.wait(time.Second)
	if len(jobs) != 1 || !strings.HasPrefix(jobs[0].URL, "http://a.test/") {
		t.Fatalf("after the pause: %+v", jobs)
	}
}

func TestAHostThatAsksForADayOffFailsItsURLsWithoutMoreRequests(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds(numbered("http://a.test/", 50)...))
	requests := 0
	records := b.crawl(func(*message.Job) *message.Result {
		requests++
		return httpError(429, 24*time.Hour)
	})
	if last := records["http://a.test/49"]; requests != 1 || last.Outcome != run.Failed ||
		last.Rule != "host-unavailable" {
		t.Errorf("%d requests, and the last record is %+v", requests, last)
	}
}

func TestAHostThatIsDownIsGivenUp(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds(numbered("http://a.test/", 5000)...))
	requests := 0
	records := b.crawl(func(*message.Job) *message.Result {
		requests++
		return httpError(503, 0)
	})
	if len(records) != 5000 || requests > 200 || b.infos["a"].Status != run.RunFailed {
		t.Errorf("%d records after %d requests, %s", len(records), requests, b.infos["a"].Status)
	}
}

func TestManyBrokenPagesDoNotCostTheSoundOnes(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds(append(numbered("http://a.test/bad", 100), "http://a.test/good")...))
	records := b.crawl(func(job *message.Job) *message.Result {
		if strings.Contains(job.URL, "bad") {
			return httpError(500, 0)
		}
		return accepted(job)
	})
	if records["http://a.test/good"].Outcome != run.Accepted {
		t.Errorf("%+v", records["http://a.test/good"])
	}
}

func TestRunsTakeTurnsAtAHostAndASinglePageGoesFirst(t *testing.T) {
	b := newFixture(t, Config{HostConcurrency: 1})
	b.submit("huge", seeds(numbered("http://a.test/huge", 1000)...))
	job := b.tick()[0]
	b.submit("small", seeds(numbered("http://a.test/small", 2)...))
	opens := b.start(&run.Info{Ref: run.Ref{ID: "open"}, Kind: run.KindOpen, Status: run.Running})
	if err := opens.Open(Page{ID: 1, URL: "http://a.test/now"}, b.clock); err != nil {
		t.Fatal(err)
	}
	var order []string
	for range 5 {
		job = b.answer(job, accepted(job))[0]
		order = append(order, job.Run)
	}
	if want := []string{"open", "huge", "small", "huge", "small"}; !slices.Equal(order, want) {
		t.Errorf("order %v, want %v", order, want)
	}
}

func TestARunHasABoundOnItsJobsOutHoweverLargeTheFleet(t *testing.T) {
	b := newFixture(t, Config{})
	b.Worker("w", 4*maxJobsOut, b.clock)
	var urls []string
	for _, host := range numbered("http://h", 2*maxJobsOut) {
		urls = append(urls, host+".test/")
	}
	b.submit("wide", seeds(urls...))
	jobs := b.tick()
	if len(jobs) != maxJobsOut || len(b.answer(jobs[0], accepted(jobs[0]))) != 1 {
		t.Errorf("%d jobs out, or a result did not free one place", len(jobs))
	}
}

func TestAHeldRunFetchesNothingUntilItsCommitIsSaved(t *testing.T) {
	b := newFixture(t, Config{})
	r := b.submit("a", seeds(numbered("http://a.test/", 3)...))
	job := b.tick()[0]
	r.Hold()
	if jobs := b.answer(job, accepted(job)); len(jobs) != 0 {
		t.Fatalf("%d jobs while held", len(jobs))
	}
	b.commit("a")
	if jobs := b.tick(); len(jobs) != 2 {
		t.Errorf("%d jobs after the commit", len(jobs))
	}
}

func TestPagesThatKillWorkersFailAloneAndTheirNeighboursDoNot(t *testing.T) {
	for seed := range uint64(50) {
		rng := rand.New(rand.NewPCG(seed, 0))
		urls := slices.Concat(numbered("http://a.test/", 30), numbered("http://b.test/", 30))
		for i := range urls {
			if i%30 > 0 && rng.IntN(4) == 0 {
				urls[i] += "poison"
			}
		}
		b := newFixture(t, Config{HostConcurrency: 8})
		b.submit("a", seeds(urls...))
		// One worker takes all that is out, and dies with it if any poison is among it.
		for jobs, round := b.tick(), 0; !b.infos["a"].Ended() && round < 1000; round++ {
			dies := slices.ContainsFunc(jobs, func(job *message.Job) bool { return strings.HasSuffix(job.URL, "poison") })
			var next []*message.Job
			for _, job := range jobs {
				res := accepted(job)
				if dies {
					res = &message.Result{Lost: true}
				}
				next = append(next, b.answer(job, res)...)
			}
			b.commit("a")
			jobs = next
		}
		records := b.records("a")
		for _, url := range urls {
			if r := records[url]; r.Outcome == "" || (r.Reason == reason.WorkerLost) != strings.HasSuffix(url, "poison") {
				t.Fatalf("seed %d: %s is %s %s", seed, url, r.Outcome, r.Reason)
			}
		}
	}
}

func TestAQuotaPerMinuteWithNoRetryAfterCostsNoPage(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds(numbered("http://a.test/", 100)...))
	served := map[time.Time]int{}
	b.crawl(func(job *message.Job) *message.Result {
		minute := b.clock.Truncate(time.Minute)
		served[minute]++
		if served[minute] > 20 {
			return httpError(429, 0)
		}
		return accepted(job)
	})
	if counts := b.infos["a"].Counts; counts.Accepted != 100 {
		t.Errorf("%+v", counts)
	}
}

func TestEachRunThatWaitsForAThrottledHostKnowsWhyAndUntilWhen(t *testing.T) {
	b := newFixture(t, Config{})
	first := b.submit("a", seeds("http://a.test/1"))
	job, until := b.tick()[0], b.clock.Add(time.Minute)
	b.answer(job, httpError(429, time.Minute))
	later, elsewhere := b.submit("b", seeds("http://a.test/2")), b.submit("c", seeds("http://c.test/"))
	b.wait(30 * time.Second)
	for _, r := range []*Run{first, later} {
		if pause := r.Pause(b.clock); pause == nil || pause.HTTPStatus != 429 || !pause.Until.Equal(until) {
			t.Errorf("run %s has the pause %+v", r.id, pause)
		}
	}
	if elsewhere.Pause(b.clock) != nil || first.Pause(until) != nil {
		t.Error("a run that does not wait has a pause")
	}
}
