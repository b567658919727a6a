package worker

import (
	"context"
	"slices"

	"baleen/internal/bus/message"
	"baleen/internal/run/scope"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// refuseDisallowed judges a result's links by robots.txt, for a run that lists pages and will not come to fetch them.
// It keeps to the origins whose rules the run has read anyway.
func (j *jobRun) refuseDisallowed(ctx context.Context, res *message.Result) {
	if !j.job.Sampling {
		return
	}
	for _, link := range res.Links {
		u, err := weburl.Parse(link)
		if err != nil || res.Refused[link] != nil {
			continue
		}
		isSeeds := slices.ContainsFunc(j.job.Areas, func(area scope.Area) bool { return area.Origin == u.Origin() })
		if !isSeeds && u.Origin() != j.url.Origin() {
			continue
		}
		_, err = j.allowSubresource(ctx, u, j.reach())
		switch cause := reason.Of(err); {
		case err == nil:
		case cause != nil && cause.Code == reason.RobotsDisallowed:
			res.Refused[link] = cause
		default:
			return // asking again for each link would only repeat the failure
		}
	}
}
