package collection

import (
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/pkg/reason"
)

const week = 7 * 24 * time.Hour

// recordsOf gives a record for each letter, with its place as its id.
func recordsOf(letters string) Records {
	answer := func(status int) run.Record {
		return run.Record{Outcome: run.Failed, Reason: reason.HTTPError, HTTPStatus: status}
	}
	refusal := func(code reason.Code) run.Record { return run.Refusal(reason.New(code, "")) }
	kinds := map[rune]run.Record{
		'a': {Outcome: run.Accepted}, 'd': {Outcome: run.Duplicate},
		'3': answer(403), '4': answer(404), 'g': answer(410),
		'r': refusal(reason.RobotsDisallowed), 'i': refusal(reason.PromptInjection), 's': refusal(reason.ScannerFailure),
	}
	return func(yield func(*run.Record, error) bool) {
		for i, letter := range letters {
			r := kinds[letter]
			r.ID = run.PageID(i)
			if !yield(&r, nil) {
				return
			}
		}
	}
}

// refresh ends a refresh of a collection that has five pages.
func refresh(t *testing.T, c *Collection, letters string, at time.Time) (adopted bool) {
	info := &run.Info{Ref: run.Ref{ID: run.NewID(at)}, Status: run.Complete, EndedAt: at}
	for r := range recordsOf(letters) {
		if r.Outcome == run.Accepted {
			info.Counts.Accepted++
		}
	}
	c.Begin(info.ID, at)
	lost, err := c.Lost(info, recordsOf("aaaaa"), recordsOf(letters), week)
	if err != nil {
		t.Fatal(err)
	}
	c.End(info, lost)
	return c.Current.Run == info.ID
}

func TestARefreshThatLosesMostPagesWithoutTheSitesWordIsPassedOver(t *testing.T) {
	for letters, want := range map[string]bool{
		"33333": false, "44444": false, "sssss": false, "": false, "a3333": false, "adddd": false, "r3333": false,
		"aaa33": true, "a4444": true, "ggggg": true, "rrrrr": true, "i3333": true, "a": true, "dddddaaaaa": true,
		"a444433333": true,
	} {
		var c Collection
		refresh(t, &c, "aaaaa", monday)
		if got := refresh(t, &c, letters, monday); got != want || (c.Status() == "FAILED") == want {
			t.Errorf("%q: adopted is %v, and the status %s", letters, got, c.Status())
		}
	}
}

func TestALastingLossIsAdoptedUnlessNothingIsLeft(t *testing.T) {
	var c Collection
	for i, step := range []struct {
		letters string
		want    bool
	}{{"aaaaa", true}, {"a3333", false}, {"aaaaa", true}, {"a3333", false}, {"33333", false}, {"a3333", true}} {
		if got := refresh(t, &c, step.letters, monday.AddDate(0, i, 0)); got != step.want {
			t.Errorf("in month %d, adopted is %v", i, got)
		}
	}
}
