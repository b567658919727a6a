package schedule

import (
	"strings"
	"testing"
	"time"

	"baleen/internal/bus/message"
)

func (b *fixture) converting(job *message.Job, crawlDelay time.Duration) []*message.Job {
	b.Converting(&message.Result{Token: job.Token, Converting: true, CrawlDelay: &crawlDelay}, b.clock)
	return b.tick()
}

func TestADocumentThatIsConvertedHoldsNoSlotOfItsHost(t *testing.T) {
	b := newFixture(t, Config{HostConcurrency: 1})
	b.submit("a", seeds(numbered("http://a.test/", 3)...))
	document := b.tick()[0]
	next := b.converting(document, 0)
	if len(next) != 1 {
		t.Fatalf("%d jobs started", len(next))
	}
	if more := len(b.converting(document, 0)) + len(b.answer(document, accepted(document))); more != 0 {
		t.Errorf("the slot was freed again, for %d jobs", more)
	}
	if last := b.answer(next[0], accepted(next[0])); len(last) != 1 {
		t.Errorf("%d jobs followed", len(last))
	}
}

func TestTheCrawlDelayHoldsAfterADownload(t *testing.T) {
	b := newFixture(t, Config{})
	b.submit("a", seeds(numbered("http://a.test/", 3)...))
	early := len(b.converting(b.tick()[0], time.Second)) + len(b.wait(999*time.Millisecond))
	if early != 0 || len(b.wait(time.Millisecond)) != 1 {
		t.Error("the next job did not start alone, one delay after the download")
	}
}

func TestAHostsDocumentsCannotFillTheWorkers(t *testing.T) {
	for suffix, want := range map[string]int{".pdf": 3, "": 8} {
		b := newFixture(t, Config{HostConcurrency: 4})
		b.submit("a", seeds(strings.Fields(strings.Join(numbered("http://a.test/", 20), suffix+" ")+suffix)...))
		jobs := b.tick()
		for i := 0; i < len(jobs); i++ {
			jobs = append(jobs, b.converting(jobs[i], 0)...)
		}
		if len(jobs) != want {
			t.Errorf("%d jobs are out for URLs that end in %q", len(jobs), suffix)
		}
		for len(jobs) > 0 {
			jobs = b.answerAll(jobs, func(job *message.Job) *message.Result { return accepted(job) })
		}
		b.commit("a")
		if got := len(b.records("a")); got != 20 {
			t.Errorf("%d URLs have a record", got)
		}
	}
}

func TestAPageStartsWhileItsHostsDocumentsAreDownloaded(t *testing.T) {
	b := newFixture(t, Config{HostConcurrency: 2})
	b.submit("a", seeds("http://a.test/", "http://a.test/1.pdf", "http://a.test/2.pdf"))
	home := b.tick()[0]
	b.answer(home, accepted(home))
	b.submit("b", seeds("http://a.test/page"))
	if jobs := b.tick(); len(jobs) != 1 || jobs[0].Run != "b" {
		t.Errorf("got %+v", jobs)
	}
}
