package run_test

import (
	"reflect"
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/pkg/reason"
)

func refused(code reason.Code) run.Record { return run.Refusal(reason.New(code, "")) }

func TestRunJSONFollowsFromTheJournal(t *testing.T) {
	end := time.Unix(1e9, 0)
	hostile, unwanted := refused(reason.PromptInjection), refused(reason.Filtered)
	hostile.Decision, hostile.SourceBytes, unwanted.Decision, unwanted.SourceBytes = "BLOCK", 20, "SAFE", 1000
	var info run.Info
	for _, batch := range []run.Batch{
		{Start: &run.Info{Status: run.Running, Request: run.Request{Lifetime: run.Duration(time.Hour)}}},
		{
			Admitted: append(make([]run.Admission, 5), run.Admission{Source: run.SourceSitemap}),
			Ignored:  run.IgnoredLinks{TooDeep: 2},
		},
		{Records: []run.Record{unwanted, hostile, refused(reason.HTTPError)}, Ignored: run.IgnoredLinks{TooDeep: 1}},
	} {
		info.Apply(&batch)
	}
	if info.Reason != reason.PromptInjection || info.Ended() {
		t.Errorf("a run with no page yet is %s and says %q", info.Status, info.Reason)
	}

	before := info.Clone()
	info.Apply(&run.Batch{
		Records: []run.Record{
			{Outcome: run.Accepted, Decision: "SAFE", SourceBytes: 100, Change: run.New},
			refused(reason.HTTPError),
		},
		End: &run.Ending{Status: run.Complete, At: end},
	})
	want := run.Counts{
		Admitted:     5,
		Scanned:      2,
		Bytes:        120,
		Accepted:     1,
		Blocked:      1,
		Failed:       2,
		Skipped:      1,
		IgnoredLinks: run.IgnoredLinks{TooDeep: 3},
		Reasons: map[reason.Code]int{
			reason.Filtered:        1,
			reason.PromptInjection: 1,
			reason.HTTPError:       2,
		},
		Changes: map[run.Change]int{run.New: 1},
	}
	if !reflect.DeepEqual(info.Counts, want) || info.Reason != "" || !info.Ended() ||
		!info.ExpiresAt.Equal(end.Add(time.Hour)) {
		t.Errorf("got %+v", info)
	}
	if before.Counts.Reasons[reason.HTTPError] != 1 {
		t.Error("a clone changed with its original")
	}
}

func TestARefusedRecordLosesAllItsContent(t *testing.T) {
	r := run.Record{
		Outcome:    run.Accepted,
		HTTPStatus: 200,
		Content:    run.Content{Title: "t", FinalURL: "u", Validators: run.Validators{ETag: "e"}},
	}
	r.Refuse(reason.New(reason.RedirectBlocked, "max-redirects"))
	want := run.Record{Outcome: run.Blocked, Reason: reason.RedirectBlocked, Rule: "max-redirects", HTTPStatus: 200}
	if !reflect.DeepEqual(r, want) {
		t.Errorf("got %+v", r)
	}
}
