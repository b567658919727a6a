//go:build unix

package objstore_test

import (
	"fmt"
	"syscall"
	"testing"

	"baleen/internal/testkit/s3test"
	"baleen/pkg/objstore"
)

func BenchmarkAddToDirectory(b *testing.B) { benchmarkAdd(b, openDir(b, b.TempDir())) }

func BenchmarkAddToSeaweedFS(b *testing.B) {
	server := s3test.StartSeaweedFS(b)
	benchmarkAdd(b, openS3(b, objstore.S3Config{Endpoint: server.Endpoint, Credentials: server.Credentials()}))
}

// benchmarkAdd reports this process's CPU time for each 12 kB page, added in batches of 64.
func benchmarkAdd(b *testing.B, store objstore.Store) {
	bucket := create(b, store)
	page, batch := make([]byte, 12000), make([]objstore.Object, 64)
	pages, before := 0, cpuMicroseconds(b)
	for b.Loop() {
		for i := range batch {
			batch[i] = objstore.Object{Key: fmt.Sprintf("accepted/%016x.md", pages), Data: page}
			pages++
		}
		must(b, bucket.Add(b.Context(), batch...))
	}
	b.ReportMetric((cpuMicroseconds(b)-before)/float64(pages), "cpu-µs/page")
}

func cpuMicroseconds(b *testing.B) float64 {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1000
}
