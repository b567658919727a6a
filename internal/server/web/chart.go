package web

import (
	"cmp"
	"slices"

	"baleen/internal/run"
	"baleen/pkg/reason"
)

// minFraction keeps one blocked page among thousands visible in a chart.
const minFraction = 0.008

// slice is an outcome's part of a chart. Start and Length are in hundredths of the whole.
type slice struct {
	Outcome       run.Outcome
	Pages         int
	Start, Length float64
}

// chart divides a run's URLs by outcome. What is left of the whole are those that wait.
func chart(c run.Counts) []slice {
	parts := []slice{
		{Outcome: run.Accepted, Pages: c.Accepted},
		{Outcome: run.Duplicate, Pages: c.Duplicate},
		{Outcome: run.Quarantined, Pages: c.Quarantined},
		{Outcome: run.Blocked, Pages: c.Blocked},
		{Outcome: run.Failed, Pages: c.Failed},
		{Outcome: run.Skipped, Pages: c.Skipped},
	}
	whole := float64(c.Waiting)
	for i, part := range parts {
		parts[i].Start = whole - float64(c.Waiting)
		if part.Pages > 0 {
			parts[i].Length = max(float64(part.Pages), minFraction*float64(c.Admitted))
			whole += parts[i].Length
		}
	}
	for i := range parts {
		parts[i].Start *= 100 / max(whole, 1)
		parts[i].Length *= 100 / max(whole, 1)
	}
	return parts
}

type reasonCount struct {
	Reason  reason.Code
	Outcome run.Outcome
	Pages   int
}

// reasons lists a run's reasons, the most frequent first.
func reasons(c run.Counts) (counts []reasonCount) {
	for code, pages := range c.Reasons {
		counts = append(counts, reasonCount{code, run.OutcomeOf(code), pages})
	}
	slices.SortFunc(counts, func(a, b reasonCount) int { return cmp.Or(b.Pages-a.Pages, cmp.Compare(a.Reason, b.Reason)) })
	return counts
}
