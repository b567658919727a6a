package schedule

import (
	"slices"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
)

func rendered(job *message.Job) *message.Result {
	res := accepted(job)
	res.Record.Rendered = true
	return res
}

func TestBrowsersAreSharedAmongTenantsAndThenAmongRuns(t *testing.T) {
	b := newFixture(t, Config{})
	b.Browsers("w", 10, b.clock)
	var queued []*message.Job
	for _, id := range []string{"a1", "a2", "b1"} {
		request := manyHosts(id+"-", 100, 5)
		request.Render = run.RenderAlways
		b.submitAs(id[:1], id, request)
		queued = append(queued, b.tick()...)
	}
	if len(queued) != 12+6 || b.WaitingForBrowsers() == 0 {
		t.Errorf("%d jobs are out, and %d wait", len(queued), b.WaitingForBrowsers())
	}
	for range 50 {
		queued = append(queued[1:], b.answer(queued[0], rendered(queued[0]))...)
	}
	got := []int{b.runs["a1"].jobsOut, b.runs["a2"].jobsOut, b.runs["b1"].jobsOut}
	if want := []int{3, 3, 6}; !slices.Equal(got, want) {
		t.Errorf("jobs out: %v, want %v", got, want)
	}
	if jobs := b.wait(workerTTL + time.Second); len(jobs) == 0 || b.WaitingForBrowsers() != 0 {
		t.Errorf("once the browsers have gone, %d jobs start and %d wait", len(jobs), b.WaitingForBrowsers())
	}
}

func TestAPageGoesStraightToABrowserIfItsSitesLastOneNeededIt(t *testing.T) {
	b := newFixture(t, Config{HostConcurrency: 1})
	b.submit("a", manyHosts("h", 1, 4))
	wantsBrowser := func(*message.Job) *message.Result { return &message.Result{WantsBrowser: true} }
	jobs := b.tick()
	var got []bool
	for _, site := range []func(*message.Job) *message.Result{wantsBrowser, rendered, rendered, linking(nil), rendered} {
		got = append(got, jobs[0].Render)
		jobs = b.answerAll(jobs, site)
	}
	if want := []bool{false, true, true, true, false}; !slices.Equal(got, want) {
		t.Errorf("for a browser: %v, want %v", got, want)
	}
}
