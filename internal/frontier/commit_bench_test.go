package frontier

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"
	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/embedded"
	"baleen/internal/frontier/schedule"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
	"baleen/pkg/verdict"
)

// leaderOnSlowS3 returns a leader whose store takes a while over each PUT, and drops the pages.
func leaderOnSlowS3(b *testing.B, latency time.Duration) *leader {
	s3 := gofakes3.New(s3mem.New()).Server()
	endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			time.Sleep(latency)
		}
		if strings.Contains(r.URL.Path, "/accepted/") {
			_, _ = io.Copy(io.Discard, r.Body)
			return
		}
		s3.ServeHTTP(w, r)
	}))
	b.Cleanup(endpoint.Close)
	objects := must(objstore.OpenS3(b.Context(), objstore.S3Config{Endpoint: endpoint.URL}))
	b.Cleanup(func() { _ = objects.Close() })
	server := must(embedded.Start())
	b.Cleanup(server.Close)
	conn := must(bus.Connect(bus.Config{Service: "test", Options: []nats.Option{server.Option()}}, zap.NewNop()))
	b.Cleanup(conn.Close)
	cfg := Config{Pacing: schedule.Config{HostConcurrency: 4}, Policy: verdict.DefaultPolicy(), MaxRuns: 1}
	frontier := New(cfg, conn, runstore.New(objects), zap.NewNop(), prometheus.NewRegistry())
	return newLeader(b.Context(), frontier, "term")
}

// BenchmarkCommits answers each job at once with a page of 4 kB, so that only the commits limit the run.
func BenchmarkCommits(b *testing.B) {
	const pages = 20_000
	text := strings.Repeat("word ", 800)
	for _, latency := range []time.Duration{30 * time.Millisecond, 200 * time.Millisecond} {
		b.Run(latency.String(), func(b *testing.B) {
			ld := leaderOnSlowS3(b, latency)
			for b.Loop() {
				command := crawlOf("host", pages)
				command.Request.MaxPages = pages
				if code := send(ld, command).Error; code != "" {
					b.Fatal(code)
				}
				for ld.findLive(command.Ref) != nil {
					for _, job := range jobsOut(ld, command.Ref) {
						_ = deliver(ld, accepted(job, text)) // a refused result's job is still out
					}
					time.Sleep(time.Millisecond)
				}
				if info := must(ld.store.Info(b.Context(), command.Ref)); info.Counts.Accepted != pages {
					b.Fatalf("%+v", info.Counts)
				}
			}
			b.ReportMetric(float64(b.N*pages)/b.Elapsed().Seconds(), "pages/s")
		})
	}
}
