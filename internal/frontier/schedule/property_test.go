package schedule

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
	"baleen/pkg/weburl"
)

// web is a random site over a few hosts of one domain.
type web struct {
	links     map[string][]string
	behaviour map[string]string
	urls      []string
	// sitemaps have their entries in links.
	sitemaps []string
}

func randomWeb(rng *rand.Rand) *web {
	w := &web{links: map[string][]string{}, behaviour: map[string]string{}}
	for i := range 5 + rng.IntN(60) {
		w.urls = append(w.urls, fmt.Sprintf("http://h%d.example.com/p%d", rng.IntN(3), i))
	}
	behaviours := []string{"missing", "broken", "throttled", "blocked", "duplicate", "duplicate"}
	for i, u := range w.urls {
		for range 1 + rng.IntN(4) {
			w.links[u] = append(w.links[u], w.urls[rng.IntN(len(w.urls))])
		}
		if n := rng.IntN(30); i > 0 && n < len(behaviours) {
			w.behaviour[u] = behaviours[n]
		}
	}
	w.sitemaps = numbered("http://h0.example.com/map", rng.IntN(4))
	for _, sitemap := range w.sitemaps {
		for range 1 + rng.IntN(8) {
			w.links[sitemap] = append(w.links[sitemap], w.urls[rng.IntN(len(w.urls))])
		}
	}
	return w
}

func (w *web) answer(job *message.Job) *message.Result {
	res := accepted(job, append([]string{"http://elsewhere.test/"}, w.links[job.URL]...)...)
	switch behaviour := w.behaviour[job.URL]; {
	case job.Source == run.SourceRobots:
		res = &message.Result{Sitemaps: w.sitemaps}
	case slices.Contains(w.sitemaps, job.URL):
		res = &message.Result{Links: res.Links}
	case job.Source != "" || behaviour == "missing":
		res = httpError(404, 0)
	case behaviour == "broken":
		res = httpError(500, 0)
	case behaviour == "throttled":
		res = httpError(429, 3*time.Second)
	case behaviour == "blocked":
		res.Record.Decision, res.Links = verdict.Block, nil
		res.Record.Refuse(reason.New(reason.PromptInjection, ""))
	case behaviour == "duplicate":
		res.Record.MarkdownHash = run.Hash(nil)
	}
	res.Token = job.Token
	return res
}

// depths is the reference: a plain breadth-first walk.
func (w *web) depths(limit *int) map[string]int {
	depths := map[string]int{w.urls[0]: 0}
	for queue := w.urls[:1:1]; len(queue) > 0; queue = queue[1:] {
		u := queue[0]
		if behaviour := w.behaviour[u]; behaviour != "" && behaviour != "duplicate" || limit != nil && depths[u] == *limit {
			continue
		}
		links := slices.Clone(w.links[u])
		for _, sitemap := range w.sitemaps {
			if u == w.urls[0] {
				links = append(links, w.links[sitemap]...)
			}
		}
		for _, link := range links {
			if _, seen := depths[link]; !seen {
				depths[link] = depths[u] + 1
				queue = append(queue, link)
			}
		}
	}
	return depths
}

func randomRequest(rng *rand.Rand, w *web) run.Request {
	request := run.Request{URLs: w.urls[:1], Scope: scope.Domain, Sitemap: run.SitemapInclude}
	if rng.IntN(2) == 0 {
		request.Depth = new(rng.IntN(5))
	}
	switch rng.IntN(4) {
	case 0:
		request.MaxPages = 1 + rng.IntN(20)
	case 1:
		request.MaxBytes = run.Size(50 + rng.IntN(2000))
	}
	return request
}

func TestEveryURLGetsOneRecordAndBudgetsAreExactUnderLossRepeatsAndRestarts(t *testing.T) {
	for seed := range uint64(400) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			rng := rand.New(rand.NewPCG(seed, 1))
			w := randomWeb(rng)
			b := newFixture(t, Config{HostConcurrency: 1 + rng.IntN(5), HostRPS: float64(rng.IntN(3))})
			ids := []string{"a", "b"}
			for _, id := range ids {
				b.submit(id, randomRequest(rng, w))
			}
			driveWithFaults(b, rng, w, ids)
			for _, id := range ids {
				checkRun(t, w, b.infos[id], b.records(id))
			}
			for range 3 {
				b.wait(time.Hour)
			}
			if b.memory != 0 || len(b.crawls)+b.crawlJobsOut+b.suspects.lostOut+b.workers.sum != 0 {
				t.Errorf("still counted: %+v", b.Scheduler)
			}
			if len(b.hosts)+len(b.out)+len(b.timers.items) > 0 {
				t.Errorf("left behind: %d hosts, %d jobs, %d timers", len(b.hosts), len(b.out), len(b.timers.items))
			}
		})
	}
}

func driveWithFaults(b *fixture, rng *rand.Rand, w *web, ids []string) {
	var queued []*message.Job
	losses, restarts := map[string]int{}, 0
	for step := 0; slices.ContainsFunc(ids, func(id string) bool { return !b.infos[id].Ended() }); step++ {
		if step > 200_000 {
			b.Fatal("the runs do not end")
		}
		switch n := rng.IntN(100); {
		case n < 60 && len(queued) > 0:
			i := rng.IntN(len(queued))
			job, res := queued[i], w.answer(queued[i])
			if n >= 6 { // otherwise it will be answered twice
				queued = slices.Delete(queued, i, i+1)
			}
			if key := job.Run + job.URL; n >= 50 && losses[key] < maxLosses-1 {
				losses[key]++
				res = &message.Result{Token: job.Token, Lost: true}
			}
			if n < 45 || n >= 50 { // otherwise the result is lost
				b.Result(res, b.clock)
			}
		case n < 75:
			b.commit(ids[rng.IntN(len(ids))])
		case n < 80 && len(queued) == 0:
			queued = b.Out(b.clock.Add(1))
			slices.SortFunc(queued, func(x, y *message.Job) int { return strings.Compare(x.Token, y.Token) })
		case n == 99 && restarts < 6:
			restarts++
			b.cfg.Term = strconv.Itoa(restarts)
			b.Scheduler = New(b.cfg)
			for _, id := range ids {
				b.start(b.infos[id])
			}
		default:
			b.clock = b.clock.Add(time.Duration(rng.IntN(2000)) * time.Millisecond)
		}
		if step%20 == 0 {
			b.Worker("w", 1+rng.IntN(12), b.clock)
		}
		queued = append(queued, b.tick()...)

		out := map[string]int{}
		for _, job := range b.Out(b.clock.Add(1)) {
			u, _ := weburl.Parse(job.URL)
			out[u.Host()]++
			if out[u.Host()] > b.cfg.HostConcurrency {
				b.Fatalf("%s has %d jobs out", u.Host(), out[u.Host()])
			}
		}
	}
}

func checkRun(t *testing.T, w *web, info *run.Info, records map[string]run.Record) {
	request, counts := info.Request, info.Counts
	if counts.Waiting != 0 || counts.Admitted != len(records) {
		t.Errorf("%d admitted, %d waiting, %d records", counts.Admitted, counts.Waiting, len(records))
	}
	if counts.Scanned > request.MaxPages || info.Limit == run.LimitPages && counts.Scanned != request.MaxPages {
		t.Errorf("%d pages scanned under a limit of %d", counts.Scanned, request.MaxPages)
	}
	limit := int64(request.MaxBytes)
	if limit > 0 && counts.Bytes > limit || info.Limit == run.LimitBytes && counts.Bytes+100 <= limit {
		t.Errorf("%d bytes under a limit of %d", counts.Bytes, limit)
	}
	want, hashes := w.depths(request.Depth), map[string]bool{}
	for u, record := range records {
		if depth, reachable := want[u]; !reachable || request.Depth != nil && record.Depth != depth {
			t.Errorf("%s has depth %d, want %d (reachable: %v)", u, record.Depth, depth, reachable)
		}
		if record.Outcome == run.Accepted {
			if hashes[record.MarkdownHash] {
				t.Errorf("%s repeats an accepted page", u)
			}
			hashes[record.MarkdownHash] = true
		}
	}
	if info.Limit == "" && len(records) != len(want) || (info.Status == run.RunFailed) != (counts.Accepted == 0) {
		t.Errorf("%s with %d of %d URLs", info.Status, len(records), len(want))
	}
}
