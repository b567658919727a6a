package mcp_test

import (
	"net/http"
	"testing"

	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
)

func TestTheArgumentsForDocumentsReachACrawl(t *testing.T) {
	site := apitest.NewSite(t)
	for argument, want := range map[string]run.DocumentOptions{
		"skipDocuments": {SkipDocuments: true}, "ocrLayer": {OCRLayer: true},
	} {
		s := apitest.Start(t)
		call := message("web_crawl", `{"url":"`+site.URL+`/page/1","maxPages":1,"`+argument+`":true}`)
		s.Call("", "POST /mcp", call, headers...).Want(http.StatusOK)
		runs := apitest.Decode[struct{ Runs []run.Info }](s.Call("", "GET /v1/runs", "")).Runs
		if len(runs) != 1 {
			t.Fatalf("the call left %d runs", len(runs))
		}
		if got := s.Await("", runs[0].ID).Request.DocumentOptions; got != want {
			t.Errorf("with %s: got %+v", argument, got)
		}
	}
}
