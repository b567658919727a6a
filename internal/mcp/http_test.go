package mcp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
	"baleen/internal/testkit/proc"
)

func TestMain(m *testing.M) { apitest.Main(m) }

var headers = []string{"Content-Type: application/json", "Accept: application/json, text/event-stream"}

func message(tool, arguments string) string {
	return fmt.Sprintf(
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s,"_meta":{"progressToken":1}}}`,
		tool,
		arguments,
	)
}

func TestEachToolKeepsToTheCallersRoleAndTenantWithNoSession(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	fill := strings.NewReplacer("RUN", s.Crawl(apitest.Admin, site.URL).ID, "PAGE", site.URL+"/page/1").Replace
	const forbidden, notFound = "error: forbidden", "error: not_found"
	for _, c := range []struct{ tool, arguments, viewer, otherTenant string }{
		{"web_status", `{"runId":"RUN"}`, "status: COMPLETE", notFound},
		{"web_status", `{"runId":"RUN","cancel":true}`, forbidden, notFound},
		{"web_find", `{"runId":"RUN","query":"krill"}`, "sieve krill", notFound},
		{"web_find", `{"url":"PAGE","query":"krill"}`, "sieve krill", notFound},
		{"web_read", `{"runId":"RUN","url":"PAGE"}`, "sieve krill", notFound},
		{"web_read", `{"url":"PAGE"}`, "sieve krill", notFound},
		{"web_cite", `{"runId":"RUN","url":"PAGE","quote":"sieve krill"}`, "found: true", notFound},
		{"web_cite", `{"url":"PAGE","quote":"sieve krill"}`, "found: true", notFound},
		{"web_open", `{"url":"PAGE"}`, forbidden, "sieve krill"},
		{"web_crawl", `{"url":"PAGE","waitSeconds":0}`, forbidden, "runId: "},
	} {
		body := message(c.tool, fill(c.arguments))
		s.Call("", "POST /mcp", body, headers...).Want(http.StatusUnauthorized)
		s.Call(apitest.Viewer, "POST /mcp", body, headers...).Want(http.StatusOK, c.viewer)
		if reply := s.Call(
			apitest.Acme,
			"POST /mcp",
			body,
			headers...).Want(
			http.StatusOK,
			c.otherTenant,
		); reply.Header.Get(
			"Mcp-Session-Id",
		) != "" {
			t.Errorf("%s began a session", c.tool)
		}
	}
	s.Call(apitest.Acme, "GET /v1/audit", "").Want(http.StatusOK, "page.open", "run.submit")
}

func TestTheOperatorsCeilingsAndLimitsHold(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, "BALEEN_MAX_RUN_PAGES=5")
	crawl := message("web_crawl", `{"url":"`+site.URL+`","maxPages":6}`)
	s.Call("", "POST /mcp", crawl, headers...).Want(http.StatusOK, "at most 5")
	s.Call("", "POST /mcp", crawl, append(headers, "Origin: https://example.com")...).Want(http.StatusForbidden)
	s.Call("", "GET /mcp", "").Want(http.StatusMethodNotAllowed)
}

func TestARefusalQuotesNoCredential(t *testing.T) {
	s, key := apitest.Start(t), "ghp_"+strings.Repeat("aB3dE5gH7", 4)
	for body, cause := range map[string]string{
		message("web_open", `{"url":"x","maxTokens":"`+key+`"}`): "maxTokens",
		message("web_open", `{"url":"x","`+key+`":1}`):           "additional properties",
		message(key, `{}`): "unknown tool",
	} {
		if reply := s.Call(
			"",
			"POST /mcp",
			body,
			headers...).Body; strings.Contains(reply, key) ||
			!strings.Contains(reply, cause) {
			t.Error(reply)
		}
	}
}

// startCrawl calls web_crawl on a page that does not come, and returns at the first report of progress.
func startCrawl(t *testing.T, s *apitest.Server, site *apitest.Site) (id string, response *http.Response) {
	request, _ := http.NewRequest(
		http.MethodPost,
		s.URL+"/mcp",
		strings.NewReader(message("web_crawl", `{"url":"`+site.URL+`/held/page","waitSeconds":50}`)),
	)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	var list struct{ Runs []run.Info }
	if err := json.Unmarshal([]byte(s.Call("", "GET /v1/runs", "").Body), &list); err != nil {
		t.Fatal(err)
	}
	return list.Runs[0].ID, response
}

func TestACrawlGoesOnWhenItsConnectionDrops(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	id, response := startCrawl(t, s, site)
	response.Body.Close()
	proc.Await(t, "the call to end", func() bool { return strings.Contains(s.Log(), `"route":"POST /mcp"`) })
	site.Release()
	if info := s.Await("", id); info.Status != run.Complete {
		t.Errorf("the run is %s", info.Status)
	}
}

func batch(size int) string {
	calls := make([]string, size)
	for i := range calls {
		calls[i] = strings.Replace(message("web_status", `{"runId":"none"}`), `"id":1`, fmt.Sprintf(`"id":%d`, i+1), 1)
	}
	return " [" + strings.Join(calls, ",") + "]"
}

func TestABatchIsAnsweredInTheVersionsThatHaveBatches(t *testing.T) {
	s := apitest.Start(t)
	old := append([]string{"Mcp-Protocol-Version: 2025-03-26"}, headers...)
	s.Call("", "POST /mcp", batch(3), headers...).Want(http.StatusOK, `"id":1,`, `"id":2,`, `"id":3,`)
	s.Call("", "POST /mcp", batch(100), old...).Want(http.StatusOK, `"id":100,`, "error: not_found")
	s.Call("", "POST /mcp", batch(101), old...).Want(http.StatusBadRequest, "at most 100")
	s.Call("", "POST /mcp", batch(2), append(headers, "Mcp-Protocol-Version: 2025-06-18")...).Want(http.StatusBadRequest)
}

func TestEachCallOfABatchCountsAgainstTheRateLimit(t *testing.T) {
	s := apitest.Start(t, "BALEEN_RATE_LIMIT=2")
	s.Call("", "POST /mcp", batch(50), headers...).Want(http.StatusTooManyRequests)
}

func TestAServerThatStopsGivesTheCallerItsRun(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	id, response := startCrawl(t, s, site)
	defer response.Body.Close()
	s.Stop()
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), "runId: "+id+`\nstatus: RUNNING`) {
		t.Errorf("%s", body)
	}
}

func TestAPageThatIsBeingReadInPartsIsNotServedToAnotherTenantOrOnceDeleted(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	id := s.Crawl(apitest.Admin, site.URL+"/large").ID
	first := s.Call(
		apitest.Viewer,
		"POST /mcp",
		message("web_read", fmt.Sprintf(`{"runId":%q,"url":"%s/large"}`, id, site.URL)),
		headers...)
	arguments := regexp.MustCompile(`next: web_read (\{.*?\})`).FindStringSubmatch(first.Want(http.StatusOK, "next: ").Body)[1]
	next := message("web_read", strings.ReplaceAll(arguments, `\"`, `"`))
	s.Call(apitest.Viewer, "POST /mcp", next, headers...).Want(http.StatusOK, "mouthful")
	s.Call(apitest.Acme, "POST /mcp", next, headers...).Want(http.StatusOK, "error: not_found")
	s.Call(apitest.Admin, "DELETE /v1/runs/"+id, "").Want(http.StatusNoContent)
	s.Call(apitest.Viewer, "POST /mcp", next, headers...).Want(http.StatusOK, "error: not_found")
}

func TestACrawlThatAcceptedNothingIsAToolError(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	id := s.Crawl("", site.URL+"/evil").ID
	for _, call := range []string{
		message("web_crawl", `{"url":"`+site.URL+`/evil","waitSeconds":50}`), message("web_status", `{"runId":"`+id+`"}`),
	} {
		s.Call("", "POST /mcp", call, headers...).
			Want(http.StatusOK, `"isError":true`, "status: FAILED", "Nothing was accepted: PROMPT_INJECTION")
	}
	s.Call("", "POST /mcp", message("web_crawl", `{"url":"`+site.URL+`","maxPages":0}`), headers...).
		Want(http.StatusOK, `"isError":true`, "maxPages")
}
