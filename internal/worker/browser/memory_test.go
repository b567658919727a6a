package browser

import (
	"runtime"
	"testing"
)

// BenchmarkMemoryOverManyPages logs the memory between pages. Run it with -benchtime 2000x.
func BenchmarkMemoryOverManyPages(b *testing.B) {
	pool, s := newTestPool(b, testConfig(b)), &site{files: map[string]string{"/data.txt": filler, "/app.js": `
		fetch("/data.txt").then((r) => r.text()).then((html) => document.body.innerHTML = html.repeat(20))`}}
	page := s.page(`<body><script src="/app.js"></script>`)
	page.Group = "crawl"
	for n := 1; b.Loop(); n++ {
		if _, err := pool.Render(b.Context(), page); err != nil {
			b.Fatal(err)
		}
		s.asked = nil
		if n%maxPages == 1 || n%maxPages == maxPages/2 || n%maxPages == maxPages-1 {
			var own runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&own)
			b.Logf("page %d: browser %d MiB, heap %d KiB, %d goroutines",
				n, pool.idle[0].memory(b.Context())>>20, own.HeapAlloc>>10, runtime.NumGoroutine())
		}
	}
}
