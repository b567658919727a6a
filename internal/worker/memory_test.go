package worker

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"baleen/internal/bus/message"
	"baleen/pkg/extract"
	"baleen/pkg/fetch"
)

// startBody returns a job that has asked for n bytes, and whether it got them without waiting.
func startBody(w *Worker, job message.Job, n int64) (*jobRun, bool) {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	j := &jobRun{Worker: w, job: &job}
	return j, j.reserveBody(ended, n) == nil
}

func TestABodyCountsWithItsOwnSize(t *testing.T) {
	w := &Worker{memory: newMemory(64<<20, 1)}
	for i := range 64 {
		if _, ok := startBody(w, message.Job{}, 1_500_000); !ok {
			t.Fatalf("download %d of 1.5 MB waits", i+1)
		}
	}
	w = &Worker{memory: newMemory(64<<20, 1)}
	first, _ := startBody(w, message.Job{}, 50<<20)
	startBody(w, message.Job{}, 50<<20) // overdraws
	if _, ok := startBody(w, message.Job{}, 50<<20); ok {
		t.Error("a third sitemap of 50 MiB does not wait")
	}
	first.release()
	if _, ok := startBody(w, message.Job{}, 50<<20); !ok {
		t.Error("the first one's memory did not come back")
	}
}

func TestOthersDownloadsHoldUpNeitherASmallBodyNorATenantsSinglePage(t *testing.T) {
	w := &Worker{memory: newMemory(10<<20, 1)}
	for range 12 {
		startBody(w, message.Job{Run: "crawl"}, 10<<20)
		startBody(w, message.Job{Run: "a", Open: true}, 10<<20)
	}
	_, small := startBody(w, message.Job{Run: "crawl"}, smallBody)
	_, own := startBody(w, message.Job{Run: "a", Open: true}, 10<<20)
	_, other := startBody(w, message.Job{Run: "b", Open: true}, 10<<20)
	if !small || own || !other {
		t.Errorf("a small body starts: %v; the same tenant's page: %v; another's: %v", small, own, other)
	}
}

func TestALargeTableIsParsedAloneHoweverManyCoresAreFree(t *testing.T) {
	j := &jobRun{Worker: &Worker{memory: newMemory(64<<20, 64)}, job: &message.Job{}}
	page := extract.Page{MediaType: fetch.TypeHTML, Body: bytes.Repeat([]byte("<td>1"), 250*1900)}
	roomForMore := true
	err := j.parseWithin(t.Context(), func() int64 { return extract.MemoryEstimate(page) }, func() int64 {
		roomForMore = j.memory.trees.TryAcquire(1)
		return 0
	})
	if err != nil || roomForMore {
		t.Errorf("room for another page: %v; %v", roomForMore, err)
	}
}

func TestASmallPageThatGrowsIntoAHugeTreeIsParsedAlone(t *testing.T) {
	var unclosed string
	for i := range 100 {
		unclosed += fmt.Sprintf("<b id=%d>", i)
	}
	for opening, wantAlone := range map[string]bool{"": false, unclosed: true} {
		j := newJobRun(t, message.Job{URL: "https://a.example/"})
		j.metrics, j.memory = newMetrics(prometheus.NewRegistry()), newMemory(64<<20, 64)
		body := "<p>" + opening + strings.Repeat("<p>text", 1000)
		alone := false
		options := extract.Options{Redact: func(text []byte) ([]byte, int) {
			alone = !j.memory.trees.TryAcquire(1)
			return text, 0
		}}
		_, err := j.convert(t.Context(), extract.Page{URL: j.url, MediaType: fetch.TypeHTML, Body: []byte(body)}, options)
		if err != nil || alone != wantAlone {
			t.Errorf("%d bytes of unclosed tags: alone is %v; %v", len(opening), alone, err)
		}
	}
}
