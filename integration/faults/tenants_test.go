//go:build linux

package faults

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"baleen/internal/client"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
)

// These benchmarks measure what one tenant's requests cost a fleet with one worker, and so cost the other tenants.

func startAtDefaults(b *testing.B) *fleet.Fleet {
	return fleet.Start(b, fleet.Config{Env: []string{"BALEEN_HOST_RPS=10", "BALEEN_ALLOW_ANONYMOUS=true"}})
}

func otherTenant(f *fleet.Fleet) *client.Client { return f.Client(f.Frontiers[0]).For("other") }

// servePages starts a host that has no robots.txt, and returns its address.
func servePages(b *testing.B, mediaType string, page http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", mediaType)
		page(w, r)
	}))
	b.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

func serveText(b *testing.B, mediaType, text string) string {
	return servePages(b, mediaType, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
}

func openAsOther(b *testing.B, f *fleet.Fleet, address string) run.Record {
	page, err := otherTenant(f).Open(b.Context(), ops.OpenRequest{URL: address, Timeout: 2 * time.Minute})
	if err != nil {
		b.Fatal(err)
	}
	return page.Record
}

// reportPeak reports the most memory that a service has had resident, and its CPU time.
func reportPeak(b *testing.B, s *fleet.Service) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.Pid()))
	if err != nil {
		b.Fatal(err)
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kiB float64
	if _, err := fmt.Sscan(peak, &kiB); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(kiB*1024/1e6, "peak-RSS-MB")
	b.ReportMetric(s.Metric("process_cpu_seconds_total"), "CPU-s")
}

// BenchmarkHugePage opens one page, and reports on the worker.
func BenchmarkHugePage(b *testing.B) {
	repeat := strings.Repeat
	for _, c := range []struct {
		name, mediaType, body string
		accepted              bool
	}{
		{"markdown-list", "text/markdown", repeat("- a\n", 2_375_000), false},
		{"html-table", "text/html", "<table>" + repeat("<tr>"+repeat("<td>1", 250), 1900), true},
	} {
		b.Run(c.name, func(b *testing.B) {
			f, address := startAtDefaults(b), serveText(b, c.mediaType, c.body)
			for b.Loop() {
				if record := openAsOther(b, f, address); (record.Outcome == run.Accepted) != c.accepted {
					b.Fatalf("%+v", record)
				}
			}
			reportPeak(b, f.Workers[0])
		})
	}
}

// BenchmarkManyLinks crawls 88 pages, each with 50,000 new links, and reports on the frontier.
func BenchmarkManyLinks(b *testing.B) {
	const pages, links = 88, 50_000
	var served atomic.Int64
	address := servePages(b, "text/html", func(w http.ResponseWriter, _ *http.Request) {
		n := served.Add(1)
		page := fmt.Appendf(nil, "<title>Page %d</title><p>This is page %[1]d.</p><nav>", n)
		for i := range links {
			page = fmt.Appendf(page, "<a href=/p%d/%d></a>", n, i)
		}
		_, _ = w.Write(page)
	})
	f := startAtDefaults(b)
	for b.Loop() {
		ref, before := submit(b, f, run.Request{URLs: []string{address}, Sitemap: run.SitemapSkip}), served.Load()
		proc.Await(b, "the pages", func() bool { return served.Load()-before > pages })
		if _, err := f.Client(f.Frontiers[0]).Cancel(b.Context(), ref.ID); err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(awaitEnd(b, f, ref).Counts.Admitted), "URLs")
	}
	reportPeak(b, f.Frontiers[0])
}

// BenchmarkSmallRun times a run of 30 pages, alone and then beside a crawl of 400 hosts that answer after 2 s.
func BenchmarkSmallRun(b *testing.B) {
	f := startAtDefaults(b)
	smallRun := func() (seconds float64) {
		request, start := run.Request{URLs: startSites(b, 1, 30, 0)}, time.Now()
		info, err := otherTenant(f).Submit(b.Context(), ops.Submission{Request: request})
		for err == nil && !info.Ended() {
			info, err = otherTenant(f).Status(b.Context(), info.ID, time.Second)
		}
		if err != nil || info.Counts.Accepted != 30 {
			b.Fatalf("%+v, %v", info.Counts, err)
		}
		return time.Since(start).Seconds()
	}
	alone := smallRun()
	submit(b, f, run.Request{URLs: startSites(b, 400, 20, 2*time.Second)})
	time.Sleep(5 * time.Second) // so that the large crawl has taken every slot that it can
	var worst float64
	for b.Loop() {
		worst = max(worst, smallRun())
	}
	b.ReportMetric(alone, "alone-s")
	b.ReportMetric(worst, "beside-s")
	f.Workers[0].Kill() // or else the 400 hosts would close one by one, each after its last answer
}

// BenchmarkOpenBesideDownloads opens a page of 1.5 MB while twelve of that size stall near their end.
func BenchmarkOpenBesideDownloads(b *testing.B) {
	const downloads = 12
	page := strings.Repeat("<p>"+strings.Repeat("Whales strain krill from the sea. ", 30), 1470)
	var stalled atomic.Int64
	request := run.Request{Sitemap: run.SitemapSkip}
	for range downloads {
		request.URLs = append(request.URLs, servePages(b, "text/html", func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, page)
			stalled.Add(1)
			<-r.Context().Done()
		}))
	}
	f, address := startAtDefaults(b), serveText(b, "text/html", page)
	submit(b, f, request)
	proc.Await(b, "the downloads", func() bool { return stalled.Load() >= downloads })
	for b.Loop() {
		if record := openAsOther(b, f, address); record.Outcome != run.Accepted {
			b.Fatalf("%+v", record)
		}
	}
}
