//go:build slow

package crawl

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/testkit/fleet"
	"baleen/internal/testkit/s3test"
	"baleen/pkg/extract"
)

// chainWithASuspectPassage is a site whose pages each link to the next, from within the same suspect passage.
func chainWithASuspectPassage(t *testing.T) *site {
	t.Helper()
	return newSite(t, routes{"*": slow(100*time.Millisecond, func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(r.URL.Path[1:])
		if err != nil {
			http.NotFound(w, r)
			return
		}
		passage := fmt.Sprintf(`<p>%s <a href="/%d">More</a></p>`, suspect, n+1)
		versioned(document("Page "+r.URL.Path, "", passage))(w, r)
	})})
}

func TestAnExceptionOnS3HoldsAcrossTheServicesUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	const adminToken, reviewerToken = "admin-token-for-tests", "reviewer-token-for-tests"
	server := s3test.Start(t)
	s := chainWithASuspectPassage(t)
	admin := newOperator(t, fleet.Config{S3: &server, Env: []string{
		"BALEEN_LOG_LEVEL=debug", "BALEEN_API_TOKEN=" + adminToken, "BALEEN_REVIEWER_TOKEN=" + reviewerToken,
	}})
	admin.token = adminToken
	reviewer := &operator{Fleet: admin.Fleet, t: t, token: reviewerToken}
	finish := func(id string) *stored { return readBucket(t, server, admin.await(id, (*run.Info).Ended).ID) }

	first := finish(admin.submit(object{"url": s.URL + "/1"}))
	first.want(nil, "/1")
	wantNowhere(t, canary, first.objects)
	var review ops.Review
	reviewer.call(http.MethodPost, "/v1/runs/"+first.ID+"/review", object{}, &review)
	passage := onlyPassage(t, review.Passages).ID
	reviewer.call(http.MethodPost, "/v1/runs/"+first.ID+"/exceptions", object{"passageId": passage}, nil)

	// Only the revocation ends this crawl before its budget: the passage is withheld again, and its link with it.
	going := admin.submit(object{"url": s.URL + "/1", "maxPages": 1000})
	admin.await(going, func(info *run.Info) bool { return info.Counts.Accepted >= 2 })
	reviewer.call(http.MethodDelete, "/v1/exceptions/"+string(passage), nil, nil)
	second := finish(going)
	contains(t, second.markdown("/1"), canary)
	equal(t, "the pages withheld from", second.Counts.WithheldPages, 1)
	contains(t, second.markdown("/"+strconv.Itoa(second.Counts.Accepted)), extract.Placeholder)

	recrawl := finish(admin.submit(object{"url": s.URL + "/1", "since": second.ID}))
	equal(t, "the recrawl's pages withheld from", recrawl.Counts.WithheldPages, second.Counts.Accepted)
	wantNowhere(t, canary, recrawl.objects)
	for _, service := range admin.Services() {
		wantNowhere(t, canary, map[string]string{"the log of " + service.URL: service.Output()})
	}
}
