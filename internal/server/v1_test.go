package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/run"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/server/middleware"
	"baleen/internal/testkit/apitest"
	"baleen/pkg/reason"
)

// sampleKey is built at run time, so that no scanner of source code takes it for a leak.
func sampleKey() string { return "ghp" + "_" + "Zq8LmN3vB7xK1cR5tY9wE2uI6oP4aS0dF3gH" }

func TestARunIsSubmittedReadAndDeleted(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	// As a Windows editor saves it, and curl -d sends it.
	request := "\uFEFF{\r\n" + `"url":"` + site.URL + `","maxBytes":"5MB","maxDuration":600,"exclude":"/3$","depth":null}` + "\r\n"
	reply := s.Call("any token", "POST /v1/runs", request, "Content-Type: application/x-www-form-urlencoded").Want(202)
	path := reply.Header.Get("Location")
	info := s.Await("", apitest.Decode[run.Info](reply).ID)
	if path != "/v1/runs/"+info.ID || info.Status != run.Complete || info.Counts.Accepted != 3 ||
		info.Counts.Blocked != 1 ||
		info.Request.MaxBytes != 5e6 ||
		info.Request.MaxDuration.String() != "10m0s" {
		t.Fatalf("at %s: %+v", path, info)
	}

	for query, want := range map[string]int{
		"": 4, "outcome=accepted": 3, "outcome=blocked,accepted": 4, "outcome=failed&outcome=blocked": 1,
		"reason=PROMPT_INJECTION": 1, "outcome=failed": 0,
	} {
		if list := apitest.Decode[body.PageList](
			s.Call("", "GET "+path+"/pages?"+query, "").Want(200, `"pages":[`),
		); len(list.Pages) != want ||
			list.Next != "" {
			t.Errorf("%q: %d records, want %d; next %q", query, len(list.Pages), want, list.Next)
		}
	}
	for _, record := range apitest.Decode[body.PageList](s.Call("", "GET "+path+"/pages", "")).Pages {
		reply := s.Call("", "GET "+path+"/pages/"+record.ID.String(), "").Want(200)
		if page := apitest.Decode[ops.Page](
			reply,
		); (page.Markdown != "") != (record.Outcome == run.Accepted) ||
			strings.Contains(reply.Body, apitest.Canary) {
			t.Errorf("%s: %s", record.URL, reply.Body)
		}
	}
	s.Call("", "GET "+path+"/verify", "").Want(200, `"records":4`, `"faults":[]`)
	s.Call("", "DELETE "+path, "").Want(204)
	s.Call("", "GET "+path, "").Want(404)
	s.Call("", "GET /v1/runs", "").Want(200, `{"runs":[]}`)
}

func TestPagingThroughARunningRunGivesEachRecordOnce(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	id := s.Submit("", site.URL+"/held/").ID
	var urls []string
	read := func(cursor string) string {
		for more := true; more; {
			list := apitest.Decode[body.PageList](s.Call("", "GET /v1/runs/"+id+"/pages?limit=1&cursor="+cursor, "").Want(200))
			for _, record := range list.Pages {
				urls = append(urls, strings.TrimPrefix(record.URL, site.URL))
			}
			cursor, more = list.Cursor, list.Next != ""
		}
		return cursor
	}
	cursor := ""
	for len(urls) < 2 {
		s.Call("", "GET /v1/runs/"+id+"?wait=20ms", "").Want(200, "RUNNING")
		cursor = read(cursor)
	}
	s.Call("", "DELETE /v1/runs/"+id, "").Want(409)
	site.Release()
	s.Await("", id)
	read(cursor)
	if !slices.Equal(urls, []string{"/held/", "/page/1", "/held/page"}) {
		t.Errorf("read %q", urls)
	}
}

func TestOpenAnswers200ForEveryOutcome(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	for address, want := range map[string]reason.Code{
		site.URL + "/page/1": "", site.URL + "/evil": reason.PromptInjection, site.URL + "/missing": reason.HTTPError,
		site.URL + "/page/1?key=" + sampleKey(): reason.SecretInURL, s.URL + "/metrics": reason.SSRFBlocked,
	} {
		reply := s.Call("", "POST /v1/open", fmt.Sprintf(`{"url":%q,"timeout":"2m"}`, address)).Want(200)
		if page := apitest.Decode[ops.Page](reply); page.Reason != want || (page.Markdown != "") != (want == "") {
			t.Errorf("%s: %s", address, reply.Body)
		}
		if all := reply.Body + s.Log(); strings.Contains(all, apitest.Canary) || strings.Contains(all, sampleKey()) {
			t.Errorf("%s leaks: %s", address, all)
		}
	}
	s.Call("", "POST /v1/open", `{"url":"`+site.URL+`/login","headers":{"x-team":"orcas"}}`).Want(200, "1 teams")
}

func TestAMistakeIsNamedAndNothingElse(t *testing.T) {
	site, s := apitest.NewSite(
		t,
	), apitest.Start(
		t,
		"BALEEN_MAX_RUN_PAGES=50",
		"BALEEN_MAX_RUN_DURATION=1h",
		"BALEEN_MAX_BODY=4KiB",
	)
	id := s.Crawl("", site.URL+"/page/1").ID
	seed := `{"url":"` + site.URL + `",`
	for _, c := range []struct {
		request, body string
		status        int
		says          string
	}{
		{"POST /v1/runs", ``, 400, "body is required"},
		{"POST /v1/runs", `{}`, 400, "at least one URL"},
		{"POST /v1/runs", `null`, 400, "at least one URL"},
		{"POST /v1/runs", `[]`, 400, "JSON object"},
		{"POST /v1/runs", `{"url":`, 400, "not JSON"},
		{"POST /v1/runs", "\xff\xfe{\x00}\x00", 400, "UTF-8"},
		{"POST /v1/runs", `{"url":"` + site.URL + "/caf\xe9\"}", 400, "another encoding"},
		{"POST /v1/runs", seed + `"exclude":"` + sampleKey() + `"}`, 400, "holds a credential"},
		{"POST /v1/runs", seed + `"include":"` + strings.Repeat("a{1000}", 101) + `"}`, 400, "too large"},
		{"POST /v1/runs", seed + `"max_pages":1,"Depth":2}`, 400, `unknown fields "Depth", "max_pages"`},
		{"POST /v1/runs", seed + `"` + sampleKey() + `":1}`, 400, "unknown fields"},
		{"POST /v1/runs", seed + `"depth":"2"}`, 400, "depth: give a whole number"},
		{"POST /v1/runs", seed + `"maxBytes":"lots"}`, 400, "maxBytes: a size"},
		{"POST /v1/runs", seed + `"include":[1]}`, 400, "include: give a list of strings"},
		{"POST /v1/runs", seed + `"include":"(` + sampleKey() + `"}`, 400, "include"},
		{"POST /v1/runs", seed + `"headers":{"Host":"a"}}`, 400, "Host cannot be set"},
		{"POST /v1/runs", seed + `"webhook":5}`, 400, "webhook: give a URL"},
		{"POST /v1/runs", seed + `"webhook":"` + site.URL + `"}`, 400, "always signed"},
		{"POST /v1/runs", seed + `"maxPages":51}`, 400, "maxPages may be at most 50"},
		{"POST /v1/runs", seed + `"maxDuration":"2h"}`, 400, "maxDuration may be at most 1h"},
		{"POST /v1/runs", `{"url":"` + site.URL + `/?k=` + sampleKey() + `"}`, 400, "SECRET_IN_URL"},
		{"POST /v1/runs", seed + strings.Repeat(" ", 4096) + `"depth":1}`, 413, "4.0 KiB"},
		{"POST /v1/open", `{}`, 400, "give a URL"},
		{"POST /v1/open", seed + `"depth":1}`, 400, `unknown fields "depth"`},
		{"POST /v1/open", seed + `"timeout":"1h"}`, 400, "at most 5m"},
		{"GET /v1/runs?limit=0", ``, 400, "limit"},
		{"GET /v1/runs?cursor=x", ``, 400, "cursor"},
		{"GET /v1/runs?" + sampleKey() + "=1", ``, 400, "unknown query parameter"},
		{"GET /v1/runs/" + sampleKey(), ``, 404, "no such run"},
		{"GET /v1/runs/" + id + "?wait=soon", ``, 400, "wait: a duration"},
		{"GET /v1/runs/" + id + "/pages?outcome=good", ``, 400, "outcome must be"},
		{"GET /v1/runs/" + id + "/pages?cursor=x", ``, 400, "cursor"},
		{"GET /v1/runs/" + id + "/pages/x", ``, 404, "no such page"},
		{"GET /v1/audit?cursor=x", ``, 400, "cursor"},
		{"POST /v1/webhooks/runs", seed + `"depth":0}`, 501, "BALEEN_INBOUND_WEBHOOK_SECRET"},
		{"PUT /v1/runs", ``, 405, "GET or POST"},
		{"POST /v1/collections/docs", ``, 405, "GET or PUT or DELETE"},
		{"GET /v1/nothing", ``, 404, "no such route"},
	} {
		reply := s.Call("", c.request, c.body)
		p := apitest.Decode[middleware.Problem](reply)
		if reply.Status != c.status || !strings.Contains(p.Message, c.says) ||
			p.RequestID != reply.Header.Get("X-Request-Id") ||
			strings.Contains(reply.Body, sampleKey()) {
			t.Errorf("%s %.80s: want %d with %q, got %d %s", c.request, c.body, c.status, c.says, reply.Status, reply.Body)
		}
	}
	if runs := apitest.Decode[body.RunList](
		s.Call("", "GET /v1/runs", ""),
	).Runs; len(runs) != 1 || runs[0].Request.MaxPages != 50 ||
		runs[0].Request.MaxDuration.String() != "1h0m0s" {
		t.Errorf("want one run, with the ceilings as its budgets: %+v", runs)
	}
}

func TestAFaultOfOursGivesOnlyARequestID(t *testing.T) {
	s, failing := startOnS3(t, http.StatusForbidden)
	failing.Store(new("/"))
	reply := s.Call(apitest.Admin, "GET /v1/runs", "").Want(500, `"code":"internal"`)
	logged := `"msg":"a request failed","request_id":"` + reply.Header.Get("X-Request-Id")
	if strings.Contains(reply.Body, "S3") || !strings.Contains(s.Log(), logged) {
		t.Errorf("the cause belongs in the log alone: %s%s", reply.Body, s.Log())
	}
}

func TestAnIdempotencyKeyStartsOneRun(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens("BALEEN_SUBMIT_RATE_LIMIT=11")...)
	request, key := `{"url":"`+site.URL+`/held/"}`, "Idempotency-Key: nightly/1"
	s.Call(apitest.Admin, "POST /v1/runs", `{"depth":-1}`, key).Want(400) // does not use the key up
	s.Call(apitest.Admin, "POST /v1/runs", `{"url":"`+site.URL+`","headers":{"Host":"a"}}`, key).Want(400)
	replies := make([]apitest.Reply, 8)
	var racers sync.WaitGroup
	for i := range replies {
		racers.Go(func() { replies[i] = s.Call(apitest.Admin, "POST /v1/runs", request, key) })
	}
	racers.Wait()
	for range 10 { // past the submission limit
		replies = append(replies, s.Call(apitest.Admin, "POST /v1/runs", request, key))
	}
	runs := apitest.Decode[body.RunList](s.Call(apitest.Admin, "GET /v1/runs", "")).Runs
	if len(runs) != 1 {
		t.Fatalf("%d runs", len(runs))
	}
	for _, reply := range replies {
		reply.Want(202, runs[0].ID)
	}
	s.Call(apitest.Admin, "POST /v1/runs", `{"url":"`+site.URL+`"}`, key).Want(409)
	s.Call(apitest.Acme, "POST /v1/runs", `{"url":"`+site.URL+`"}`, key).Want(202, `"tenant":"acme"`)
}

func TestEachChangeIsAuditedForItsTenantAlone(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	s.Crawl(apitest.Acme, site.URL+"/page/2")
	id := s.Submit(apitest.Admin, site.URL+"/held/").ID
	if stored, err := audit.Read(t.Context(), s.Store, run.DefaultTenant, "", 10); err != nil || len(stored.Entries) != 1 {
		t.Fatalf("a submission is in the store's log when it is answered: %+v, %v", stored, err)
	}
	s.Call(apitest.Viewer, "POST /v1/runs/"+id+"/cancel", "").Want(403)
	s.Call(apitest.Admin, "DELETE /v1/runs/"+id, "").Want(409)
	s.Call(apitest.Admin, "POST /v1/runs/"+id+"/cancel", "").Want(200)
	s.Await(apitest.Admin, id)
	s.Call(apitest.Admin, "DELETE /v1/runs/"+id, "").Want(204)
	opened := s.Call(apitest.Admin, "POST /v1/open", `{"url":"`+site.URL+`/evil"}`).Want(200)

	var got []string
	entries := apitest.Decode[audit.Listing](s.Call(apitest.Admin, "GET /v1/audit", "")).Entries
	for _, e := range entries {
		got = append(got, e.Actor+" "+e.Action+" "+e.Outcome)
	}
	if want := []string{
		"token:operator run.submit ok",
		"token:viewer POST /v1/runs/{id}/cancel forbidden",
		"token:operator run.delete conflict",
		"token:operator run.cancel ok",
		"token:operator run.delete ok",
		"token:operator page.open ok",
	}; !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	if entries[0].Run != id || entries[0].Origin != site.URL || entries[0].Address != "127.0.0.1" ||
		entries[5].RequestID != opened.Header.Get("X-Request-Id") {
		t.Errorf("got %+v", entries)
	}
	s.Call(apitest.Acme, "GET /v1/audit/verify", "").Want(200, `"entries":1,`, `"faults":[]`)

	s.Call(apitest.Admin, "POST /v1/open", `{"url":"`+site.URL+`/page/1"}`).Want(200)
	s.Stop()
	again := apitest.Start(t, apitest.Tokens("BALEEN_STORE_DIR="+s.Dir)...)
	again.Submit(apitest.Admin, site.URL)
	again.Call(apitest.Admin, "GET /v1/audit/verify", "").Want(200, `"entries":8,`, `"faults":[]`)
}

func TestRepliesFitTheOpenAPIDocument(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	var document struct {
		Paths map[string]map[string]struct {
			Responses map[string]struct {
				Content map[string]struct{ Schema *huma.Schema }
			}
		}
		Components struct{ Schemas map[string]*huma.Schema }
	}
	text := s.Call("", "GET /v1/openapi.json", "").Want(200, `"openapi":"3.1`).Body
	// huma reads no list of types. Without the null, the check is only stricter.
	must(t, json.Unmarshal(regexp.MustCompile(`\[("\w+"),"null"\]`).ReplaceAll([]byte(text), []byte("$1")), &document))
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	for name, schema := range document.Components.Schemas {
		schema.PrecomputeMessages()
		schemas.Map()[name] = schema
	}
	for pattern, row := range routeCases {
		method, path, _ := strings.Cut(pattern, " ")
		if !strings.HasPrefix(path, "/v1/") {
			continue
		}
		responses := document.Paths[path][strings.ToLower(method)].Responses
		id := s.Crawl("", site.URL).ID
		page := apitest.Decode[body.PageList](s.Call("", "GET /v1/runs/"+id+"/pages", "")).Pages[1].ID.String()
		reply := row.send(s, "", pattern, id, page, site)
		response, listed := responses[fmt.Sprint(reply.Status)]
		if !listed && reply.Status >= 400 {
			response, listed = responses["default"]
		}
		if !listed {
			t.Errorf("%s: status %d is not in the document", pattern, reply.Status)
		} else if reply.Body != "" {
			content, isJSON := response.Content["application/json"]
			if !isJSON {
				content = response.Content["application/x-ndjson"]
				reply.Body, _, _ = strings.Cut(reply.Body, "\n")
			}
			var faults huma.ValidateResult
			huma.Validate(
				schemas,
				content.Schema,
				huma.NewPathBuffer(nil, 0),
				huma.ModeReadFromServer,
				apitest.Decode[any](reply),
				&faults,
			)
			if len(faults.Errors) > 0 {
				t.Errorf("%s: %v", pattern, faults.Errors)
			}
		}
	}
}
