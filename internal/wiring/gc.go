package wiring

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// minGarbage is what the heap may grow by between collections, however small it is. Parse trees are
// short-lived and the live heap is a few megabytes, so Go's default would collect every few pages.
const minGarbage = 24 << 20

// TuneGC lets the heap grow by minGarbage, or by half when that is more, so that a frontier with a
// million URLs does not need twice their memory. GOGC in the environment turns it off.
func TuneGC() {
	if os.Getenv("GOGC") == "" {
		retune(nil)
	}
}

func retune(*struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// Go never collects a heap under 4 MiB times the percentage.
	debug.SetGCPercent(max(50, int(100*minGarbage/max(4<<20, live[0].Value.Uint64()))))
	// The cleanup of a fresh piece of garbage runs after the next collection.
	runtime.AddCleanup(new(*byte), retune, nil)
}
