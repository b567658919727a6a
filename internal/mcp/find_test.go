package mcp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
)

func TestAFindWithoutARunSearchesEveryCollectionWithinItsBudget(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>Notes</title><main>")
		for section := range 5 {
			fmt.Fprintf(w, `<h2 id="s%d">Krill</h2><p>`, section)
			for day := range 30 {
				fmt.Fprintf(w, "On day %d, %s%d dived for an hour or so. ", day, r.URL.Path[1:], section*100+day)
			}
		}
	}))
	defer site.Close()
	s := apitest.Start(t)
	for _, name := range []string{"whales", "seals"} {
		s.Call("", "PUT /v1/collections/"+name, `{"url":"`+site.URL+"/"+name+`","sitemap":"skip"}`).Want(http.StatusOK)
		s.Await("", apitest.Decode[run.Info](s.Call("", "POST /v1/collections/"+name+"/refresh", "")).ID)
	}
	find := func(arguments string, want ...string) string {
		t.Helper()
		reply := s.Call("", "POST /mcp", message("web_find", arguments), headers...).Want(http.StatusOK, want...)
		return strings.NewReplacer(`\n`, "\n", `\u003c`, "<", `\u003e`, ">").Replace(reply.Body)
	}
	const budget = 1200 * 3
	if reply := find(`{"query":"krill"}`, "passages: 5", "/whales#s0", "/seals#s0"); len(reply) > budget {
		t.Errorf("%d bytes: %s", len(reply), reply)
	}
	if reply := find(`{"query":"krill","runId":"Seals, seals"}`, "/seals#s0"); strings.Contains(reply, "whales") {
		t.Error(reply)
	}
	s.Call("", "GET /v1/find?q=krill&in=whales,seals", "").
		Want(http.StatusOK, `"collection":"whales"`, `"collection":"seals"`)
}
