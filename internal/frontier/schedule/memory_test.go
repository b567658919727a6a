package schedule

import (
	"strings"
	"testing"

	"baleen/internal/bus/message"
	"baleen/internal/run"
)

// flood answers a run's jobs with new links under each page, until the run has no room for them.
func (b *fixture) flood(id string, links int) {
	for r := b.runs[id]; !r.overflowed; r.Saved(r.Take(b.clock)) {
		b.tick()
		for _, job := range b.Out(b.clock.Add(1)) {
			if job.Run == id {
				b.answer(job, accepted(job, numbered(job.URL+"x", links)...))
			}
		}
	}
}

func TestACrawlAdmitsURLsInProportionToItsBudget(t *testing.T) {
	for _, pathLength := range []int{1, 1000} {
		b := newFixture(t, Config{})
		r := b.submit("a", run.Request{URLs: []string{"http://a.test/" + strings.Repeat("p", pathLength)}, MaxPages: 100})
		b.flood("a", 50_000)
		if r.admitted < 20_000 || r.admitted*(pathLength+urlCost) > (baseURLs+1000)*usualURLCost {
			t.Errorf("%d URLs with paths of %d bytes", r.admitted, pathLength)
		}
	}
}

func TestOtherLinksCannotKeepOutThePagesUnderASeed(t *testing.T) {
	b := newFixture(t, Config{})
	r := b.submit("a", run.Request{URLs: []string{"http://a.test/docs/", "http://b.test/"}, MaxPages: 10})
	jobs := b.tick()
	elsewhere := numbered("http://a.test/"+strings.Repeat("blog", 400), 20_000)
	b.answer(jobs[0], accepted(jobs[0], append(elsewhere, "http://a.test/docs/x")...))
	b.answer(jobs[1], accepted(jobs[1], "http://b.test/y"))
	if !r.overflowed || !r.has(pageID("http://a.test/docs/x")) || !r.has(pageID("http://b.test/y")) {
		t.Errorf("%d URLs; out of room: %v", r.admitted, r.overflowed)
	}
}

func TestAllCrawlsStayWithinTheMemoryAndOneTenantCannotTakeItAll(t *testing.T) {
	const limit = 24 << 20
	b := newFixture(t, Config{URLMemory: limit})
	for _, id := range numbered("a", 4) {
		b.submitAs("a", id, run.Request{URLs: []string{"http://" + id + ".test/"}, MaxPages: 1_000_000})
		b.flood(id, 20_000)
	}
	if b.HasMemoryFor("a", 1) {
		t.Error("the tenant may start yet another crawl")
	}
	other := b.submitAs("b", "b", seeds("http://b.test/"))
	b.flood("b", 20_000)
	if b.memory > limit || other.admitted < run.DefaultMaxPages {
		t.Errorf("%d bytes in all, and %d URLs for the other tenant", b.memory, other.admitted)
	}
	b.runs["a0"].Drop(b.clock)
	if !b.HasMemoryFor("a", 1) {
		t.Error("a run that has ended still takes memory")
	}
}

func TestACrawlThatHadNoRoomForLinksIsNotCompleteEvenAfterARestart(t *testing.T) {
	b := newFixture(t, Config{URLMemory: 20_000})
	before := b.submit("a", seeds("http://a.test/"))
	job := b.tick()[0]
	b.answer(job, accepted(job, numbered("http://a.test/", 200)...))
	b.commit("a")
	b.Scheduler = New(b.cfg)
	b.start(b.infos["a"])
	if b.memory != before.memory {
		t.Errorf("%d bytes after the restart, and %d before it", b.memory, before.memory)
	}
	records := b.crawl(func(job *message.Job) *message.Result { return accepted(job) })
	info := b.infos["a"]
	if info.Limit != run.LimitURLs || len(records)+info.Counts.IgnoredLinks.TooMany != 201 {
		t.Errorf("%s %s, %d records, %+v", info.Status, info.Limit, len(records), info.Counts)
	}
}
