package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"baleen/internal/ops/webhook"
	"baleen/internal/run"
	"baleen/internal/run/collection"
	"baleen/internal/run/runstore"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/testkit/apitest"
	"baleen/internal/testkit/proc"
)

// collect defines the collection docs, and returns the run of its first refresh once that has ended.
func collect(s *apitest.Server, token, definition string) run.Info {
	s.Call(token, "PUT /v1/collections/docs", definition).Want(http.StatusOK)
	return s.Await(token, startRefresh(s, token).ID)
}

func startRefresh(s *apitest.Server, token string) run.Info {
	reply := s.Call(token, "POST /v1/collections/docs/refresh", "")
	return apitest.Decode[run.Info](reply.Want(http.StatusAccepted))
}

func docs(s *apitest.Server) collection.Collection {
	return apitest.Decode[collection.Collection](s.Call("", "GET /v1/collections/docs", "").Want(http.StatusOK))
}

func pagesIn(t *testing.T, folder ...string) []string {
	pages, err := filepath.Glob(filepath.Join(append(folder, "accepted", "*")...))
	must(t, err)
	return pages
}

func TestANameStandsForTheCurrentRunOfItsTenantsCollection(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens()...)
	id := collect(s, apitest.Admin, `{"url":"`+site.URL+`"}`).ID
	page := site.URL + "/page/1"
	for _, path := range []string{
		"/runs/docs", "/runs/latest", "/runs/docs/find?q=krill", "/page?runId=docs&url=" + page,
	} {
		s.Call(apitest.Viewer, "GET /v1"+path, "").Want(http.StatusOK, id)
		s.Call(apitest.Acme, "GET /v1"+path, "").Want(http.StatusNotFound)
	}
	s.Call("", "GET /v1/runs/docs", "").Want(http.StatusUnauthorized)
	s.Call(apitest.Viewer, "POST /v1/cite", `{"runId":"docs","url":"`+page+`","quote":"krill"}`).Want(200, `"found":true`)
	s.Call(apitest.Admin, "POST /v1/runs", `{"since":"docs"}`).Want(http.StatusAccepted, id)
	s.Call(apitest.Admin, "DELETE /v1/runs/docs", "").Want(http.StatusConflict, "remove the collection")

	collect(s, apitest.Acme, `{"url":"`+page+`"}`)
	own, other := pagesIn(t, s.Dir, "collections", "docs"), pagesIn(t, s.Dir, "collections-acme", "docs")
	if len(own) != 4 || len(other) != 1 {
		t.Errorf("the tenants have %q and %q", own, other)
	}
	s.Call(apitest.Admin, "GET /v1/audit", "").
		Want(200, `"collection.define"`, `"collection.refresh"`, `"collection":"docs"`)
}

func TestADefinitionIsCheckedAsACrawlIs(t *testing.T) {
	s := apitest.Start(t, "BALEEN_MAX_RUN_PAGES=50")
	for field, complaint := range map[string]string{
		`"every":"nightly"`: "cron line", `"keep":-1`: "keep", `"lifetime":"1h"`: "lifetime", `"maxPages":51`: "at most 50",
		`"include":"("`: "include", `"evry":"1h"`: "evry", `"headers":{"Host":"a"}`: "Host",
	} {
		s.Call("", "PUT /v1/collections/docs", `{"url":"http://127.0.0.1:1/",`+field+`}`).Want(400, complaint)
	}
	s.Call("", "PUT /v1/collections/latest", `{"url":"http://127.0.0.1:1/"}`).Want(400, "name")
	s.Call("", "GET /v1/collections", "").Want(200, `{"collections":[]}`)
}

func TestACancelledRefreshLeavesTheAddressAndARemovalEndsOne(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, "BALEEN_RUN_LIFETIME=1h")
	first := collect(s, "", `{"url":"`+site.URL+`"}`)
	if !first.ExpiresAt.IsZero() {
		t.Error("a collection's run expires")
	}
	s.Call("", "PUT /v1/collections/docs", `{"url":"`+site.URL+`/held/"}`).Want(http.StatusOK)
	second := startRefresh(s, "")
	<-site.Held
	if again := startRefresh(s, ""); again.ID != second.ID {
		t.Error("two refreshes go on at once")
	}
	s.Call("", "GET /v1/runs/docs", "").Want(http.StatusOK, `"runId":"`+first.ID)
	s.Call("", "POST /v1/runs/docs/cancel", "").Want(http.StatusOK, `"runId":"`+second.ID)
	s.Await("", second.ID)
	if c := docs(s); c.Current.Run != first.ID || len(pagesIn(t, s.Dir, "collections", "docs")) != first.Counts.Accepted {
		t.Errorf("the cancelled run changed the collection: %+v", c)
	}

	startRefresh(s, "")
	s.Call("", "DELETE /v1/collections/docs", "").Want(http.StatusNoContent)
	s.Call("", "GET /v1/runs", "").Want(http.StatusOK, `{"runs":[]}`)
	if _, err := os.Stat(filepath.Join(s.Dir, "collections", "docs")); err == nil {
		t.Error("the address is still there")
	}
}

func TestADamagedCollectionHidesNoOtherAndCanBeRemoved(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	collect(s, "", `{"url":"`+site.URL+`/page/1"}`)
	file := filepath.Join(s.Dir, ".baleen", "collections", "default_cut_0000000001.json")
	must(t, os.WriteFile(file, []byte("{"), 0o600))
	s.Call("", "GET /v1/collections", "").Want(http.StatusOK, `"name":"docs"`, `"name":"cut"`, `"damage":`)
	s.Call("", "GET /", "").Want(http.StatusOK, "damaged")
	s.Call("", "POST /v1/collections/cut/refresh", "").Want(http.StatusConflict, "damaged")
	s.Call("", "DELETE /v1/collections/cut", "").Want(http.StatusNoContent)
	s.Call("", "GET /v1/collections/cut", "").Want(http.StatusNotFound)
}

func TestARefreshThatEndedWithItsAddressHalfWrittenIsFinishedByTheNextLeader(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	ended := collect(s, "", `{"url":"`+site.URL+`"}`)
	s.Stop()
	// This is what a leader leaves who dies while it copies.
	pages := pagesIn(t, s.Dir, "collections", "docs")
	must(t, os.Rename(pages[0], pages[0]+".gone"))
	must(t, s.Store.SetFlag(t.Context(), runstore.Unfinished, ended.Ref))
	ref := collection.Ref{Tenant: ended.Tenant, Name: "docs"}
	_, err := s.Store.UpdateCollection(t.Context(), ref, func(c *collection.Stored) error {
		c.Current, c.Runs, c.Refreshing = collection.Refresh{}, nil, ended.ID
		return nil
	})
	must(t, err)

	s = apitest.Start(t, "BALEEN_STORE_DIR="+s.Dir)
	proc.Await(t, "the refresh", func() bool { return docs(s).Current.Run == ended.ID })
	if got := pagesIn(t, s.Dir, "collections", "docs"); !slices.Equal(got, pages) {
		t.Errorf("the address has %q, want %q", got, pages)
	}
}

func TestTheNextLeaderRunsWhatIsDueAndWhatWasBegunOnce(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	collect(s, "", `{"url":"`+site.URL+`/page/1","every":"1h"}`)
	for _, meanwhile := range []func(*collection.Stored){
		func(c *collection.Stored) { c.NextAt = time.Now().AddDate(0, 0, -3) },
		func(c *collection.Stored) { c.Begin(run.NewID(time.Now()), time.Now()) }, // and its leader died
	} {
		before := docs(s)
		s.Stop()
		_, err := s.Store.UpdateCollection(t.Context(), before.Ref, func(c *collection.Stored) error {
			meanwhile(c)
			return nil
		})
		must(t, err)
		s = apitest.Start(t, "BALEEN_STORE_DIR="+s.Dir)
		proc.Await(t, "the refresh", func() bool { return docs(s).Current.Run != before.Current.Run })
		after, runs := docs(s), apitest.Decode[body.RunList](s.Call("", "GET /v1/runs", "")).Runs
		if len(runs) != len(before.Runs)+1 || after.Due(time.Now()) {
			t.Errorf("%d runs became %d, and the next is at %v", len(before.Runs), len(runs), after.NextAt)
		}
	}
}

func TestASignedWebhookRefreshesOnceAndTheCollectionsWebhookHearsOfIt(t *testing.T) {
	events := make(chan webhook.Event, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		var event webhook.Event
		if webhook.Verify(outboundSecret, r.Header, data) == nil {
			_ = json.Unmarshal(data, &event)
		}
		events <- event
	}))
	defer receiver.Close()
	site, s := apitest.NewSite(t), apitest.Start(t, "BALEEN_INBOUND_WEBHOOK_SECRET="+inboundSecret)
	collect(s, "", fmt.Sprintf(`{"url":%q,"webhook":{"url":%q,"secret":%q}}`,
		site.URL+"/page/1", receiver.URL, outboundSecret))

	second := s.Await("", reportDeployment(t, s).ID)
	if reportDeployment(t, s).ID != second.ID {
		t.Error("a replay refreshed again")
	}
	for event := range events {
		if event.Data.Collection != "docs" {
			t.Fatalf("the event is %+v", event)
		}
		if event.Data.ID == second.ID {
			break
		}
	}
}

func TestADeploymentDuringARefreshIsFollowedByAnother(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, "BALEEN_INBOUND_WEBHOOK_SECRET="+inboundSecret)
	s.Call("", "PUT /v1/collections/docs", `{"url":"`+site.URL+`/held/"}`).Want(http.StatusOK)
	first := startRefresh(s, "")
	<-site.Held
	if reportDeployment(t, s).ID != first.ID {
		t.Fatal("two refreshes go on at once")
	}
	site.Release()
	proc.Await(t, "the second refresh", func() bool { return len(docs(s).Runs) == 2 })
	reportDeployment(t, s)
	if c := docs(s); c.Outdated || c.Refreshing != "" {
		t.Errorf("a replay asks for a third refresh: %+v", c)
	}
}

// reportDeployment sends the inbound webhook for the collection docs, each time with the same id.
func reportDeployment(t *testing.T, s *apitest.Server) run.Info {
	const message = `{"collection":"docs"}`
	signer, err := standardwebhooks.NewWebhookRaw([]byte(inboundSecret))
	must(t, err)
	now := time.Now()
	signature, err := signer.Sign("deploy-1", now, []byte(message))
	must(t, err)
	reply := s.Call("", "POST /v1/webhooks/refresh", message, "Webhook-Id: deploy-1",
		"Webhook-Timestamp: "+strconv.FormatInt(now.Unix(), 10), "Webhook-Signature: "+signature)
	return apitest.Decode[run.Info](reply.Want(http.StatusAccepted))
}
