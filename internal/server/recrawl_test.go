package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"baleen/internal/client"
	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
)

func TestARecrawlObeysWhatItIsGiven(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	submit := func(body string) run.Info {
		return s.Await("", apitest.Decode[run.Info](s.Call("", "POST /v1/runs", body).Want(http.StatusAccepted)).ID)
	}
	options := func(r run.Request) string {
		r.URLs, r.Since = nil, ""
		data, _ := json.Marshal(r)
		return string(data)
	}
	first := submit(fmt.Sprintf(`{"url":%q,"fullPage":true,"exclude":"2","depth":1,"maxBytes":9000}`, site.URL))
	const defaults = `{"maxPages":10000,"scope":"origin","sitemap":"include"}`
	for given, want := range map[string]string{
		`"fullPage":false,"exclude":[],"depth":null,"maxBytes":0`:  defaults,
		`"fullPage":null,"exclude":null,"maxPages":null,"urls":[]`: options(first.Request),
	} {
		if got := options(submit(fmt.Sprintf(`{"since":%q,%s}`, first.ID, given)).Request); got != want {
			t.Errorf("with %s:\n got %s\nwant %s", given, got, want)
		}
	}

	api, err := client.New(s.URL, "")
	if err != nil {
		t.Fatal(err)
	}
	info, err := api.Submit(t.Context(), ops.Submission{
		Request: run.Request{Since: first.ID}, Cleared: []string{"fullPage", "exclude", "depth", "maxBytes"},
	})
	if got := options(info.Request); err != nil || got != defaults {
		t.Errorf("through the client: %s, %v", got, err)
	}

	const key = "Idempotency-Key: k"
	s.Call("", "POST /v1/runs", fmt.Sprintf(`{"since":%q}`, first.ID), key).Want(http.StatusAccepted)
	s.Call("", "POST /v1/runs", fmt.Sprintf(`{"since":%q,"exclude":[]}`, first.ID), key).Want(http.StatusConflict)
}

func TestAPageLimitOfZeroIsRefused(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	first := s.Crawl("", site.URL)
	for _, start := range []string{`"url":"` + site.URL, `"since":"` + first.ID} {
		s.Call("", "POST /v1/runs", "{"+start+`","maxPages":0}`).Want(http.StatusBadRequest, "maxPages must be 1 or more")
	}
}

func TestARunThatAcceptedNothingHasFailed(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	info := s.Crawl("", site.URL+"/evil")
	s.Call("", "GET /v1/runs/"+info.ID, "").Want(http.StatusOK, `"status":"FAILED"`, "PROMPT_INJECTION")
	s.Call("", "GET /runs/"+info.ID, "").Want(http.StatusOK, "chip FAILED", "Nothing was accepted")

	limited := s.Call("", "POST /v1/runs", fmt.Sprintf(`{"url":%q,"maxBytes":1}`, site.URL)).Want(http.StatusAccepted)
	info = s.Await("", apitest.Decode[run.Info](limited).ID)
	if info.Status != run.RunFailed || info.Limit != run.LimitBytes {
		t.Errorf("%s at the limit %q", info.Status, info.Limit)
	}
}
