//go:build unix

package faults

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
)

var soak = flag.Duration("soak", 0, "run the soak test for this long")

// soakRound crawls hosts that no earlier round has seen, one of which hangs, and ends the run in one of three ways.
func soakRound(t *testing.T, f *fleet.Fleet, rng *rand.Rand) {
	hanging := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(hanging.Close)
	request := run.Request{URLs: append(startSites(t, 6, 30, 30*time.Millisecond), hanging.URL)}
	ending := rng.IntN(3)
	if ending == 0 {
		request.MaxDuration = run.Duration(300 * time.Millisecond)
	}
	c, ref := f.Client(f.Frontiers[0]), submit(t, f, request)
	if _, err := c.Open(t.Context(), ops.OpenRequest{URL: request.URLs[0]}); err != nil {
		t.Error(err)
	}
	if ending == 1 {
		if _, err := c.Cancel(t.Context(), ref.ID); err != nil {
			t.Error(err)
		}
	}
	if info := awaitEnd(t, f, ref); info.Counts.Waiting != 0 {
		t.Errorf("%+v", info.Counts)
	}
	if err := c.Delete(t.Context(), ref.ID); err != nil {
		t.Error(err)
	}
}

func TestResourcesLevelOffOverManyRuns(t *testing.T) {
	if *soak == 0 {
		t.Skip("give -soak 20m to run")
	}
	f := fleet.Start(t, fleet.Config{Env: []string{
		"BALEEN_REQUEST_TIMEOUT=500ms", "BALEEN_RETRY_DELAY=20ms", "BALEEN_SUBMIT_RATE_LIMIT=0", "BALEEN_RATE_LIMIT=0",
	}})
	// Each gauge may be this much higher at the end, and by a fifth.
	slack := map[string]float64{"go_memstats_heap_inuse_bytes": 2 << 20, "go_goroutines": 20, "process_open_fds": 10}
	samples := map[string][]float64{}
	rng, rounds := rand.New(rand.NewPCG(1, 1)), 0
	for start := time.Now(); time.Since(start) < *soak; rounds++ {
		t.Run("round", func(t *testing.T) { soakRound(t, f, rng) })
		for i, s := range f.Services() {
			for gauge := range slack {
				key := fmt.Sprint(i, gauge)
				samples[key] = append(samples[key], s.Metric(gauge))
			}
		}
	}
	for i, name := range []string{"frontier", "worker", "scanpool"} {
		for gauge, allowed := range slack {
			// The lowest value of a stretch leaves out garbage and work in hand.
			values := samples[fmt.Sprint(i, gauge)]
			middle, end := slices.Min(values[rounds/4:rounds/2]), slices.Min(values[3*rounds/4:])
			t.Logf("%s %s: %.0f in the second quarter of %d runs, %.0f in the last", name, gauge, middle, rounds, end)
			if end > 1.2*middle+allowed {
				t.Errorf("%s %s keeps growing", name, gauge)
			}
		}
	}
}
