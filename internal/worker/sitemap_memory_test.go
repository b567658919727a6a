package worker

import (
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/worker/sitemap"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
)

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestASitemapCountsWithItsEntriesHoweverSmallItsFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		file := gzip.NewWriter(w)
		defer file.Close()
		fmt.Fprint(file, "<urlset>")
		for i := range sitemap.MaxEntries {
			fmt.Fprintf(file, "<url><loc>/%s/%d</loc></url>", strings.Repeat("a", 100), i)
		}
		fmt.Fprint(file, "</urlset>")
	}))
	defer server.Close()
	g, err := guard.New(guard.Config{AllowCIDRs: []string{"127.0.0.1/32"}})
	if err != nil {
		t.Fatal(err)
	}
	const inFlight = 64 << 20
	j := newJobRun(t, message.Job{URL: server.URL + "/sitemap.xml.gz", Source: run.SourceSitemap, Intranet: true})
	j.cfg.IgnoreRobots = true
	j.guard, j.memory = g, newMemory(inFlight, 1)
	j.web = fetch.New(g, fetch.Config{RequestTimeout: time.Hour})
	defer j.web.Close()

	before := liveHeap()
	res, list := j.readList(t.Context())
	held := liveHeap() - before
	if len(list.Pages) != sitemap.MaxEntries {
		t.Fatalf("%d entries: %+v", len(list.Pages), res.Record)
	}
	if j.memory.texts.TryAcquire(inFlight - held) {
		t.Errorf("the entries take %d bytes, and count as %d", held, j.reserved.textBytes)
	}
	j.release()
	if !j.memory.texts.TryAcquire(inFlight) {
		t.Error("the entries' memory did not come back")
	}
	runtime.KeepAlive(list)
}
