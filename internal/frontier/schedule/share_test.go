package schedule

import (
	"slices"
	"strings"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
)

func (b *fixture) submitAs(tenant, id string, request run.Request) *Run {
	request.Sitemap = run.SitemapSkip
	return b.start(&run.Info{
		Ref: run.Ref{Tenant: tenant, ID: id}, Kind: run.KindCrawl, Status: run.Running, Request: request.WithDefaults(),
	})
}

// manyHosts returns so many pages on each of so many hosts.
func manyHosts(name string, hosts, pages int) (request run.Request) {
	for _, host := range numbered("http://"+name, hosts) {
		request.URLs = append(request.URLs, numbered(host+".test/", pages)...)
	}
	return request
}

// slotPool plays the job queue and the workers. Jobs of slow hosts take 2 s, and others 100 ms.
type slotPool struct {
	*fixture
	slots  int
	queued []*message.Job
	due    map[*message.Job]time.Time
}

func newSlotPool(t *testing.T, slots int) *slotPool {
	return &slotPool{fixture: newFixture(t, Config{HostRPS: 10}), slots: slots, due: map[*message.Job]time.Time{}}
}

// runUntil lets time pass until done, and returns how much.
func (p *slotPool) runUntil(done func(elapsed time.Duration) bool) time.Duration {
	start := p.clock
	for !done(p.clock.Sub(start)) {
		p.Worker("w", p.slots, p.clock)
		p.queued = append(p.queued, p.wait(10*time.Millisecond)...)
		for job, due := range p.due {
			if !due.After(p.clock) {
				delete(p.due, job)
				p.queued = append(p.queued, p.answer(job, accepted(job))...)
			}
		}
		for len(p.due) < p.slots && len(p.queued) > 0 {
			job := shift(&p.queued)
			p.due[job] = p.clock.Add(100 * time.Millisecond)
			if strings.Contains(job.URL, "slow") {
				p.due[job] = p.clock.Add(2 * time.Second)
			}
		}
	}
	return p.clock.Sub(start)
}

func (p *slotPool) runFor(d time.Duration) {
	p.runUntil(func(elapsed time.Duration) bool { return elapsed >= d })
}

func (p *slotPool) timeSmallRun(tenant string) time.Duration {
	r := p.submitAs(tenant, "small", manyHosts("quick", 1, 30))
	return p.runUntil(func(elapsed time.Duration) bool { return r.Stopped() || elapsed > time.Minute })
}

func TestASmallRunBesideAWideOneWaitsForOneJobAtMost(t *testing.T) {
	alone := newSlotPool(t, 64).timeSmallRun("a")
	for _, tenant := range []string{"a", "b"} {
		p := newSlotPool(t, 64)
		p.submitAs("a", "wide", manyHosts("slow", 400, 10))
		p.runFor(4100 * time.Millisecond)
		if beside := p.timeSmallRun(tenant); beside > alone+2*time.Second {
			t.Errorf("tenant %s: %v alone, and %v beside the wide run", tenant, alone, beside)
		}
	}
}

func TestSlotsAreSharedAmongTenantsAndThenAmongRuns(t *testing.T) {
	p := newSlotPool(t, 96)
	for _, id := range []string{"a1", "a2", "a3", "b1"} {
		p.submitAs(id[:1], id, manyHosts("slow"+id+"-", 200, 5))
		p.runFor(time.Second)
	}
	p.runFor(3 * time.Second)
	got := []int{p.runs["a1"].jobsOut, p.runs["a2"].jobsOut, p.runs["a3"].jobsOut, p.runs["b1"].jobsOut}
	if want := []int{16, 16, 16, 48}; !slices.Equal(got, want) {
		t.Errorf("jobs out: %v, want %v", got, want)
	}
}

func TestALoneRunGetsAQuarterMoreJobsThanSlotsAndTheRestCountAsWaiting(t *testing.T) {
	b := newFixture(t, Config{})
	b.Worker("one", 100, b.clock)
	b.submit("a", manyHosts("h", 400, 1))
	first := len(b.tick())
	b.Worker("two", 50, b.clock.Add(time.Second))
	second := len(b.tick())
	if first != 125 || second != 62 || b.Waiting() != 400-125-62 {
		t.Errorf("%d jobs, then %d, and %d wait", first, second, b.Waiting())
	}
	b.wait(workerTTL)
	if b.slots() != 50 {
		t.Errorf("%d slots once the first worker is silent", b.slots())
	}
}

func TestARunsHostsTakeTurnsAtItsSlots(t *testing.T) {
	b := newFixture(t, Config{})
	b.Worker("w", 4, b.clock)
	b.submit("a", manyHosts("h", 40, 5))
	jobs := b.tick()
	for range 40 {
		if !strings.HasSuffix(jobs[0].URL, "/0") {
			t.Fatalf("%s came before some host's first page", jobs[0].URL)
		}
		jobs = append(jobs[1:], b.answer(jobs[0], accepted(jobs[0]))...)
	}
}

// answerAll answers a round of jobs, and returns the next round.
func (b *fixture) answerAll(jobs []*message.Job, site func(*message.Job) *message.Result) (next []*message.Job) {
	for _, job := range jobs {
		next = append(next, b.answer(job, site(job))...)
	}
	return next
}

func lost(*message.Job) *message.Result { return &message.Result{Lost: true} }

func TestSuspectsThatSurviveAreClearedInFewRounds(t *testing.T) {
	b := newFixture(t, Config{})
	r := b.submit("a", manyHosts("h", 60, 1))
	jobs := b.answerAll(b.answerAll(b.tick(), lost), lost)
	var sizes []int
	for ; len(jobs) > 0; jobs = b.answerAll(jobs, linking(nil)) {
		sizes = append(sizes, len(jobs))
	}
	if want := []int{1, 2, 4, 8, 16, 29}; !slices.Equal(sizes, want) || r.scanned != 60 {
		t.Errorf("rounds of %v, want %v; %d pages", sizes, want, r.scanned)
	}
}

func TestALastTryPausesOnlyItsOwnTenantAndJobsThatLostAWorker(t *testing.T) {
	b := newFixture(t, Config{})
	b.submitAs("a", "poison", seeds("http://poison.test/"))
	lastTry := b.tick()
	for range maxLosses - 1 {
		lastTry = b.answerAll(lastTry, lost)
	}
	b.submitAs("a", "own", seeds("http://own.test/"))
	b.submitAs("b", "other", seeds("http://other.test/"))
	beside := b.tick()
	if len(beside) != 1 || beside[0].Run != "other" {
		t.Fatalf("beside the last try: %+v", beside)
	}
	early := b.answerAll(beside, lost)
	after := b.answerAll(lastTry, lost)
	if len(early) != 0 || len(after) != 2 {
		t.Errorf("%d jobs before the last try was over, and %d after it", len(early), len(after))
	}
}
