package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
)

func TestEveryInterfaceShowsThatAPageIsStale(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>Whales</title><p>They sieve krill from the water.</p>")
	}))
	defer site.Close()
	s := apitest.Start(t, "BALEEN_RETRY_DELAY=1ms")
	first := s.Crawl("", site.URL)
	site.Close()
	started := s.Call("", "POST /v1/runs", `{"since":"`+first.ID+`"}`).Want(http.StatusAccepted)
	id := s.Await("", apitest.Decode[run.Info](started).ID).ID
	page := "/runs/" + id + "/pages/" + run.PageIDOf(site.URL+"/").String()

	const copies, cause = "1 accepted page is a stale copy", "could not be reached: FETCH_FAILED"
	s.Call("", "GET /v1"+page, "").Want(http.StatusOK, `"stale":{"reason":"FETCH_FAILED"`, "sieve krill")
	s.Call("", "GET /runs/"+id, "").Want(http.StatusOK, copies, ">stale<", "1 stale")
	s.Call("", "GET "+page, "").Want(http.StatusOK, cause)
	s.Call("", "GET /v2/crawl/"+id, "").Want(http.StatusOK, cause)
	for _, c := range []struct{ tool, arguments, want string }{
		{"web_status", "", "stale: " + copies},
		{"web_status", "", "(stale) Whales"},
		{"web_read", `,"url":"` + site.URL + `"`, cause},
		{"web_find", `,"query":"krill"`, "stale: true"},
	} {
		call := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":{"runId":%q%s}}}`,
			c.tool, id, c.arguments)
		s.Call("", "POST /mcp", call, "Content-Type: application/json", "Accept: application/json, text/event-stream").
			Want(http.StatusOK, c.want)
	}
}
