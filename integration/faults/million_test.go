//go:build linux

package faults

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/pkg/verdict"
)

// BenchmarkFrontierMemory has the built frontier accept and store a run's every page. A stand-in for the
// workers makes the results up, and fetches nothing. Ten new links a page keep most URLs waiting at once.
func BenchmarkFrontierMemory(b *testing.B) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			f := fleet.Start(b, fleet.Config{Env: []string{"BALEEN_HOST_CONCURRENCY=128", "BALEEN_LOG_LEVEL=warn"}})
			f.Workers[0].Kill()
			standIn(b, f, n)
			frontier, peak := f.Frontiers[0], 0.0
			for b.Loop() {
				info := run.Info{
					Status: run.Running,
					Ref:    submit(b, f, run.Request{URLs: []string{madeUpURL(0)}, MaxPages: n, Sitemap: run.SitemapSkip}),
				}
				for !info.Ended() {
					peak = max(peak, frontier.Metric("process_resident_memory_bytes"))
					if latest, err := f.Client(frontier).Status(b.Context(), info.ID, time.Second); err == nil {
						info = latest
					}
				}
				if info.Counts.Accepted != n {
					b.Fatalf("%+v", info.Counts)
				}
			}
			b.ReportMetric(peak/1e6, "peak-RSS-MB")
			b.ReportMetric(1e6*frontier.Metric("process_cpu_seconds_total")/float64(b.N*n), "CPU-µs/URL")
		})
	}
}

func madeUpURL(i int) string {
	return fmt.Sprintf("https://docs.example.test/reference/section-%d/page-%d", i%997, i)
}

func standIn(b *testing.B, f *fleet.Fleet, n int) {
	conn, err := bus.Connect(bus.Config{URL: f.NATSURL, Service: "worker"}, zap.NewNop())
	if err != nil {
		b.Fatal(err)
	}
	ctx, stop := context.WithCancel(b.Context())
	var worker sync.WaitGroup
	b.Cleanup(func() { stop(); worker.Wait(); conn.Close() })
	policy := verdict.DefaultPolicy().Version()
	worker.Go(func() {
		conn.Work(ctx, bus.CrawlQueue, 128, func(data []byte, _ bool) bool {
			var job message.Job
			if json.Unmarshal(data, &job) != nil {
				return false
			}
			res := message.Result{Run: job.Run, Token: job.Token, Markdown: []byte(job.URL), CrawlDelay: new(time.Duration)}
			res.Record = run.Record{Outcome: run.Accepted, Decision: verdict.Safe, PolicyVersion: policy}
			res.Record.FinalURL, res.Record.MarkdownHash = job.URL, run.Hash(res.Markdown)
			i, _ := strconv.Atoi(job.URL[strings.LastIndexByte(job.URL, '-')+1:])
			for k := 1; k <= 10; k++ {
				res.Links = append(res.Links, madeUpURL((10*i+k)%n))
			}
			data, err := res.Encode()
			if err == nil {
				_, err = conn.Request(ctx, message.ResultSubject, data)
			}
			return err == nil
		})
	})
}
