package schedule

import (
	"fmt"
	"testing"
	"time"

	"baleen/internal/bus/message"
	"baleen/internal/run"
	"baleen/pkg/reason"
	"baleen/pkg/verdict"
)

func TestARecrawlOfASilentSiteTurnsToItsCopiesWithinMinutes(t *testing.T) {
	for _, failure := range []run.Record{
		{Outcome: run.Failed, Reason: reason.RobotsUnreachable},
		{Outcome: run.Failed, Reason: reason.FetchFailed},
		{Outcome: run.Failed, Reason: reason.HTTPError, HTTPStatus: 502},
		{Outcome: run.Failed, Reason: reason.HTTPError, HTTPStatus: 503},
	} {
		b := newFixture(t, Config{HostRPS: 1})
		known := []Known{{URL: "https://a.example/", HasCopy: true}}
		for n := range 999 {
			known = append(known, Known{URL: fmt.Sprint("https://a.example/p", n), Depth: 1, Via: run.ViaLink, HasCopy: true})
		}
		request := run.Request{URLs: []string{known[0].URL}, Since: "earlier", MaxDuration: run.Duration(3 * time.Minute)}
		info := &run.Info{
			Ref: run.Ref{ID: "a"}, Kind: run.KindCrawl, Status: run.Running, Request: request.WithDefaults(),
		}
		r, err := b.Restore(info, Options{Known: known, Changed: func() {}})
		if err != nil {
			t.Fatal(err)
		}
		r.Begin(b.clock.Add(time.Duration(request.MaxDuration)), b.clock)
		b.runs["a"], b.infos["a"] = r, info
		b.crawl(func(job *message.Job) *message.Result {
			if job.Copy == nil {
				return &message.Result{Record: failure, Transient: true}
			}
			content := run.Content{FinalURL: job.URL, MarkdownHash: run.Hash([]byte(job.URL))}
			return &message.Result{Record: run.Record{Outcome: run.Accepted, Decision: verdict.Safe, Content: content}}
		})
		if info.Counts.Stale != len(known) || info.Limit != "" {
			t.Errorf("%s %d: %d stale pages, at the limit %q", failure.Reason, failure.HTTPStatus, info.Counts.Stale, info.Limit)
		}
	}
}

func TestACopyThatNATSForbidsIsNamedInPlaceOfTheSitesFailure(t *testing.T) {
	b := newFixture(t, Config{})
	known := []Known{{URL: "https://a.example/", HasCopy: true}}
	request := run.Request{URLs: []string{known[0].URL}, Since: "earlier"}
	info := &run.Info{Ref: run.Ref{ID: "a"}, Kind: run.KindCrawl, Status: run.Running, Request: request.WithDefaults()}
	r, err := b.Restore(info, Options{Known: known, Changed: func() {}})
	if err != nil {
		t.Fatal(err)
	}
	r.Begin(time.Time{}, b.clock)
	b.runs["a"], b.infos["a"] = r, info
	b.crawl(func(job *message.Job) *message.Result {
		if job.Copy == nil {
			return &message.Result{Record: run.Refusal(reason.New(reason.FetchFailed, ""))}
		}
		return &message.Result{Record: run.Refusal(reason.New(reason.InternalError, run.RuleCopyForbidden))}
	})
	if info.Rule != run.RuleCopyForbidden {
		t.Errorf("the run is %s, with %s (%s)", info.Status, info.Reason, info.Rule)
	}
}
