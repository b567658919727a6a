package search

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// BenchmarkFind searches 10,000 pages of 10 kB in a directory store.
func BenchmarkFind(b *testing.B) {
	f := newFixture(b)
	r := f.start("default")
	for range 100 {
		r.commit(f.prose(100, 10_000)...)
	}
	r.end()
	find := func(b *testing.B, s *Searcher, query string) {
		if hits := r.paths(s, query); len(hits) != DefaultLimit {
			b.Fatalf("%d hits", len(hits))
		}
	}
	var commonest []string
	for n := range uint64(10) {
		commonest = append(commonest, word(n))
	}
	typical := fmt.Sprint(word(0), " ", word(50), " ", word(700))

	s := New(f.service, bigCache)
	b.Run("first", func(b *testing.B) {
		var before int64
		for b.Loop() {
			s = nil
			before, s = liveHeap(), New(f.service, bigCache)
			find(b, s, typical)
		}
		b.ReportMetric(float64(s.cachedBytes())/1e6, "MB-counted")
		b.ReportMetric(float64(liveHeap()-before)/1e6, "MB-held")
	})
	b.Run("uncached", func(b *testing.B) {
		for b.Loop() {
			find(b, New(f.service, 0), typical)
		}
	})
	for _, c := range [][2]string{
		{"rare word", word(5000)}, {"three words", typical}, {"ten commonest words", strings.Join(commonest, " ")},
	} {
		b.Run(c[0], func(b *testing.B) {
			find(b, s, c[1])
			for b.Loop() {
				find(b, s, c[1])
			}
		})
	}
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
