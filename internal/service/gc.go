package service

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// minGarbage is what the heap may grow by between collections, however small it is. Parse trees are
	// short-lived and the live heap is a few megabytes, so Go's default would collect every few pages.
	minGarbage = 24 << 20
	// cheapHeap is the size up to which the heap may triple, as CPU is worth more there than memory.
	cheapHeap = 192 << 20
)

// TuneGC gives a small heap more room than Go does. A large one grows by only a quarter, so that a frontier
// with a million URLs does not need twice their memory. GOGC in the environment turns it off.
func TuneGC() {
	if os.Getenv("GOGC") == "" {
		retune(nil)
	}
}

func retune(*struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	// Go never collects a heap under 4 MiB times the percentage.
	live := max(4<<20, int64(sample[0].Value.Uint64()))
	garbage := max(minGarbage, min(2*live, cheapHeap-live), live/4)
	debug.SetGCPercent(int(100 * garbage / live))
	// The cleanup of a fresh piece of garbage runs after the next collection.
	runtime.AddCleanup(new(*byte), retune, nil)
}
