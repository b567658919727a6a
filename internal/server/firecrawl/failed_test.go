package firecrawl_test

import (
	"net/http"
	"testing"

	"baleen/internal/testkit/apitest"
)

func TestAJobThatAcceptedNothingHasFailedAndSaysWhy(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	for _, c := range []struct{ route, body, cause string }{
		{"/v2/crawl", withURL(site.URL + "/evil"), "PROMPT_INJECTION"},
		{"/v2/crawl", withURL(site.URL, `"includePaths":["^/nowhere"]`), "FILTERED"},
		{"/v2/crawl", withURL(serving(t, "text/html", "<p> </p>")), "EMPTY_CONTENT"},
		{"/v2/batch/scrape", batchOf(site.URL + "/evil"), "PROMPT_INJECTION"},
	} {
		job := finish(t, s, c.route, c.body)
		s.Call(apitest.Admin, "GET "+job, "").
			Want(http.StatusOK, `"status":"failed"`, `"error":"nothing was accepted: `+c.cause)
		// The SDK passes on neither error nor warning, so the cause must be in the list too.
		s.Call(apitest.Admin, "GET "+job+"/errors", "").Want(http.StatusOK, `"code":"`+c.cause)
	}
}
