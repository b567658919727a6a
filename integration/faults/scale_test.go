//go:build unix

package faults

import (
	"fmt"
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/proc"
	"baleen/internal/testkit/s3test"
)

// BenchmarkWorkers crawls 200 hosts that each answer after 200 ms, with workers of 16 slots.
func BenchmarkWorkers(b *testing.B) {
	const hosts, slots, latency = 200, 16, 200 * time.Millisecond
	for _, workers := range []int{1, 2, 4, 8} {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			f := fleet.Start(b, fleet.Config{Workers: workers, Env: []string{fmt.Sprint("BALEEN_WORKER_SLOTS=", slots)}})
			// Every size of fleet gets about half a minute of work.
			request := run.Request{URLs: startSites(b, hosts, 12*workers, latency), Sitemap: run.SitemapSkip, MaxPages: 100_000}
			var requests int
			for b.Loop() {
				requests += awaitEnd(b, f, submit(b, f, request)).Counts.Admitted
			}
			rate := float64(requests+hosts) / b.Elapsed().Seconds() // each host's robots.txt takes a slot too
			b.ReportMetric(rate, "requests/s")
			b.ReportMetric(100*rate/(float64(workers*slots)/latency.Seconds()), "%-of-ideal")
		})
	}
}

// BenchmarkFrontierCPU reports the pages that a frontier commits to S3 for each second of its own CPU.
func BenchmarkFrontierCPU(b *testing.B) {
	s3 := s3test.Start(b)
	f := fleet.Start(b, fleet.Config{S3: &s3})
	request := run.Request{URLs: startSites(b, 20, 500, 0)}
	before, pages := f.Frontiers[0].Metric("process_cpu_seconds_total"), 0
	for b.Loop() {
		pages += awaitEnd(b, f, submit(b, f, request)).Counts.Accepted
	}
	b.ReportMetric(float64(pages)/(f.Frontiers[0].Metric("process_cpu_seconds_total")-before), "pages/CPU-s")
}

// BenchmarkTakeover times a standby from the leader's death to the next committed page.
func BenchmarkTakeover(b *testing.B) {
	f := fleet.Start(b, fleet.Config{NATSNodes: 3, Frontiers: 2, Env: []string{"BALEEN_HOST_RPS=10"}})
	submit(b, f, run.Request{URLs: startSites(b, 2, 5000, 0)})
	var worst time.Duration
	for b.Loop() {
		leader, standby := f.Leader(), f.Frontiers[0]
		if standby == leader {
			standby = f.Frontiers[1]
		}
		start := time.Now()
		leader.Kill()
		proc.Await(b, "a page from the standby", func() bool { return standby.Metric("baleen_pages_total") > 0 })
		worst = max(worst, time.Since(start))
		leader.Restart()
		f.AwaitReady(leader)
	}
	b.ReportMetric(worst.Seconds(), "worst-s")
}
