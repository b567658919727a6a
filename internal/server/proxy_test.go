package server_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
	"baleen/internal/testkit/proxytest"
)

func TestPagesAndWebhooksGoThroughTheProxy(t *testing.T) {
	events := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { events <- r.Host }))
	defer receiver.Close()
	site := apitest.NewSite(t)
	proxy := proxytest.New(t, map[string]string{
		"site.test:80":   strings.TrimPrefix(site.URL, "http://"),
		"caller.test:80": receiver.Listener.Addr().String(), "operator.test": receiver.Listener.Addr().String(),
	})
	proxy.Start()
	s := apitest.Start(t, "BALEEN_PROXY="+proxy.URL, "BALEEN_PROXY_USER="+proxytest.User,
		"BALEEN_PROXY_PASSWORD="+proxytest.Password, "BALEEN_PROXY_SEND_NAMES=true", "BALEEN_LOG_LEVEL=debug",
		"BALEEN_WEBHOOK_URL=http://operator.test/", "BALEEN_WEBHOOK_SECRET="+outboundSecret)
	const submission = `{"url":"http://site.test/","webhook":%q}`

	// A seed whose address is unknown opens no range to its webhook.
	s.Call("", "POST /v1/runs", fmt.Sprintf(submission, receiver.URL)).Want(http.StatusBadRequest, "SSRF_BLOCKED")

	reply := s.Call("", "POST /v1/runs", fmt.Sprintf(submission, "http://caller.test/")).Want(http.StatusAccepted)
	if info := s.Await("", apitest.Decode[run.Info](reply).ID); info.Counts.Accepted != 4 {
		t.Errorf("%+v", info.Counts)
	}
	if first, second := <-events, <-events; first == second {
		t.Errorf("both events went to %s", first)
	}
	want := []string{"CONNECT caller.test:80", "CONNECT site.test:80", "POST operator.test"}
	if !slices.Equal(proxy.Asked(), want) || strings.Contains(s.Log(), "hunter2") {
		t.Errorf("the proxy was asked for %v, and the log is\n%s", proxy.Asked(), s.Log())
	}
}
