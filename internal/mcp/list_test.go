package mcp_test

import (
	"net/http"
	"strings"
	"testing"

	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
)

func TestANewConnectionLearnsWhatIsStoredAndUsesItByName(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t)
	call := func(tool, arguments string, want ...string) string {
		t.Helper()
		arguments = strings.ReplaceAll(arguments, "SITE", site.URL)
		return s.Call("", "POST /mcp", message(tool, arguments), headers...).Want(http.StatusOK, want...).Body
	}
	call("web_list", `{}`, "Nothing is stored yet")
	call("web_status", `{"runId":"latest"}`, "nothing has been crawled", "hint: web_list")

	older := s.Crawl("", site.URL+"/page/1").ID
	s.Call("", "PUT /v1/collections/whales", `{"url":"`+site.URL+`"}`).Want(http.StatusOK)
	refresh := s.Await("", apitest.Decode[run.Info](s.Call("", "POST /v1/collections/whales/refresh", "")).ID).ID
	newer := s.Crawl("", site.URL+"/page/2").ID

	list := call("web_list", `{"limit":1}`, `\nwhales 4 `, newer+" COMPLETE 1 ", "next: web_list")
	rest := call("web_list", `{"cursor":"`+newer+`"}`, older)
	if strings.Contains(list+rest, refresh) || strings.Contains(rest, "whales") || strings.Contains(rest, "next:") {
		t.Errorf("%s\n%s", list, rest)
	}
	call("web_status", `{"runId":" Whales"}`, "runId: "+refresh)
	call("web_find", `{"runId":"whales","query":"krill"}`, refresh, "sieve krill")
	call("web_read", `{"runId":"whales","url":"SITE/page/2"}`, "runId: "+refresh)
	call("web_cite", `{"runId":"latest","url":"SITE/page/2","quote":"sieve krill"}`, "runId: "+newer)
	call("web_find", `{"runId":"wales","query":"krill"}`, "no such run or collection", "hint: web_list")
	call("web_read", `{"runId":"whales","url":"SITE/evil"}`, "hint: Do not fetch")
	call("web_open", `{"url":"ftp://example.com/"}`, "hint: Give a plain http")
}
