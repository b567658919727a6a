package collection

import (
	"slices"
	"strings"
	"testing"
	"time"

	"baleen/internal/run"
)

var monday = time.Date(2030, 1, 7, 10, 20, 0, 0, time.UTC)

func TestAScheduleIsAPeriodOrACronLine(t *testing.T) {
	for schedule, want := range map[Schedule]string{
		"6h":                              "01-07 16:20",
		" 7 D ":                           "01-14 10:20",
		"0 3 * * *":                       "01-08 03:00",
		" 0  3 * * SUN\n":                 "01-13 03:00",
		"*/15 * * * *":                    "01-07 10:30",
		"@daily":                          "01-08 00:00",
		"CRON_TZ=Europe/Berlin 0 3 * * *": "01-08 02:00",
	} {
		if err := schedule.Validate(); err != nil {
			t.Errorf("%q: %v", schedule, err)
		}
		if got := schedule.Next(monday.In(time.FixedZone("", 3600))).Format("01-02 15:04"); got != want {
			t.Errorf("%q is next at %s, want %s", schedule, got, want)
		}
	}
	for _, schedule := range []Schedule{
		"5", "0", "30s", "@every 1s", "-1h", "nightly", " ", "TZ=UTC", "CRON_TZ=Mars/Base 0 3 * * *", "0 3 * *",
		"0 0 30 2 *", "0 0 3 * * *",
	} {
		if schedule.Validate() == nil {
			t.Errorf("%q is taken for a schedule", schedule)
		}
	}
}

func FuzzSchedule(f *testing.F) {
	f.Add("CRON_TZ=UTC 0 3 * * 1-5")
	f.Add("90m")
	f.Fuzz(func(t *testing.T, text string) {
		if next := Schedule(text).Next(monday); !next.IsZero() && next.Sub(monday) < time.Minute {
			t.Errorf("%q is next at %v", text, next)
		}
	})
}

func TestANameCannotBeTakenForARunOrAPath(t *testing.T) {
	for _, name := range []string{"", "latest", run.NewID(monday), "../a", "a_b", "A", "-a", strings.Repeat("a", 41)} {
		if ValidName(name) {
			t.Errorf("%q is taken for a name", name)
		}
	}
}

func TestMissedTimesCallForOneRefresh(t *testing.T) {
	var c Collection
	settings := Settings{Request: run.Request{URLs: []string{"https://example.com/"}}, Every: "1h"}
	c.Configure(settings)
	if !c.Due(monday) {
		t.Error("a new collection is not due")
	}
	c.Begin("a", monday)
	c.Configure(settings)
	nextWeek := monday.AddDate(0, 0, 7)
	if c.Due(monday.Add(59*time.Minute)) || !c.Due(nextWeek) {
		t.Errorf("it is due at %v", c.NextAt)
	}
	c.Begin("b", nextWeek)
	if c.Due(nextWeek) {
		t.Error("it is due again")
	}
}

func TestARunThatWasCutShortDoesNotReplaceAWholeOne(t *testing.T) {
	c := Collection{Settings: Settings{Keep: 1}}
	for _, step := range []struct {
		id      string
		status  run.Status
		limit   run.Limit
		current string
	}{
		{"a", run.Cancelled, "", ""},
		{"b", run.Complete, "", "b"},
		{"c", run.Cancelled, "", "b"},
		{"d", run.LimitReached, run.LimitDuration, "b"},
		{"e", run.LimitReached, run.LimitDuration, "e"},
		{"f", run.LimitReached, run.LimitPages, "f"},
		{"g", run.Damaged, "", "f"},
	} {
		c.Begin(step.id, monday)
		info := &run.Info{Ref: run.Ref{ID: step.id}, Status: step.status, Limit: step.limit}
		c.End(info, 0)
		c.End(info, 0)
		if c.Current.Run != step.current {
			t.Errorf("after %s the current run is %q, want %q", step.id, c.Current.Run, step.current)
		}
	}
	if got := c.Surplus(); !slices.Equal(got, []string{"a", "b", "c", "d", "e"}) {
		t.Errorf("%q are to be deleted, want all but the current and the newest", got)
	}
}
