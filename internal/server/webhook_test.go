package server_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"baleen/internal/ops/webhook"
	"baleen/internal/run"
	"baleen/internal/server/apiv1/body"
	"baleen/internal/testkit/apitest"
)

const inboundSecret, outboundSecret = "the-inbound-secret", "the-outbound-secret"

// signature follows the docs' recipe, not the server's library.
func signature(secret, id, timestamp, body string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(id + "." + timestamp + "." + body))
	return "v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

func TestOnlyAFreshSignedWebhookStartsARunAndOnlyOnce(t *testing.T) {
	site := apitest.NewSite(t)
	s := apitest.Start(
		t,
		apitest.Tokens("BALEEN_INBOUND_WEBHOOK_SECRET="+inboundSecret, "BALEEN_INBOUND_WEBHOOK_TENANT=acme")...)
	payload := `{"url":"` + site.URL + `/page/1"}`
	send := func(secret string, age time.Duration, signed, sent string) apitest.Reply {
		at := fmt.Sprint(time.Now().Add(-age).Unix())
		return s.Call(
			"",
			"POST /v1/webhooks/runs",
			sent,
			"Webhook-Id: m1",
			"Webhook-Timestamp: "+at,
			"Webhook-Signature: "+signature(secret, "m1", at, signed),
		)
	}
	send(outboundSecret, 0, payload, payload).Want(401)
	send(inboundSecret, 0, payload, payload+" ").Want(401)
	send(inboundSecret, time.Hour, payload, payload).Want(401, "five minutes")
	send(inboundSecret, -time.Hour, payload, payload).Want(401, "five minutes")
	send(inboundSecret, 0, `{"uri":""}`, `{"uri":""}`).Want(400, "uri")
	first := apitest.Decode[run.Info](send(inboundSecret, 0, payload, payload).Want(202))
	send(inboundSecret, time.Minute, payload, payload).Want(202, first.ID)
	if runs := apitest.Decode[body.RunList](s.Call(apitest.Acme, "GET /v1/runs", "")).Runs; len(runs) != 1 {
		t.Errorf("%d runs", len(runs))
	}
	s.Call(apitest.Acme, "GET /v1/audit", "").Want(200, `"actor":"webhook"`)
}

func TestACancelledRunIsToldOnceToEachAddressAndStaysReadable(t *testing.T) {
	const callerSecret = "the-caller's-secret"
	heard := make(chan string, 100)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		secret := map[string]string{"/operator": outboundSecret, "/caller": callerSecret}[r.URL.Path]
		var event webhook.Event
		if json.Unmarshal(body, &event) != nil ||
			r.Header.Get(
				"Webhook-Signature",
			) != signature(
				secret,
				r.Header.Get("Webhook-Id"),
				r.Header.Get("Webhook-Timestamp"),
				string(body),
			) {
			t.Errorf("%s got %v %s", r.URL.Path, r.Header, body)
		}
		heard <- fmt.Sprint(r.URL.Path, " ", event.Data.ID, " ", event.Data.Status, " ", event.Data.Counts.Accepted)
	}))
	defer receiver.Close()
	site, s := apitest.NewSite(
		t,
	), apitest.Start(
		t,
		"BALEEN_WEBHOOK_URL="+receiver.URL+"/operator",
		"BALEEN_WEBHOOK_SECRET="+outboundSecret,
	)
	payload := `{"url":"` + site.URL + `/held/","webhook":{"url":"%s","secret":"` + callerSecret + `"}}`
	s.Call("", "POST /v1/runs", fmt.Sprintf(payload, s.URL+"/v1/runs")).Want(400, "own-service")
	reply := s.Call("", "POST /v1/runs", fmt.Sprintf(payload, receiver.URL+"/caller")).Want(202)
	info := apitest.Decode[run.Info](reply)
	for info.Counts.Accepted < 2 {
		info = apitest.Decode[run.Info](s.Call("", "GET /v1/runs/"+info.ID+"?wait=20ms", ""))
	}
	for range 2 {
		s.Call("", "POST /v1/runs/"+info.ID+"/cancel", "").Want(200)
	}
	got := map[string]bool{<-heard: true, <-heard: true}
	if !got["/operator "+info.ID+" CANCELLED 2"] || !got["/caller "+info.ID+" CANCELLED 2"] {
		t.Errorf("heard %v", got)
	}
	if list := apitest.Decode[body.PageList](
		s.Call("", "GET /v1/runs/"+info.ID+"/pages?outcome=accepted", ""),
	); len(
		list.Pages,
	) != 2 {
		t.Errorf("%d accepted pages are left", len(list.Pages))
	}
	s.Stop()
	if len(heard) > 0 {
		t.Errorf("also heard %s", <-heard)
	}
	if all := reply.Body + s.Log(); strings.Contains(all, receiver.URL) || strings.Contains(all, callerSecret) {
		t.Errorf("a webhook's address or secret is shown: %s", all)
	}
}

func TestARefusedSubmissionLeavesNoWebhookSecretInTheStore(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, "BALEEN_MAX_RUNS=1")
	s.Submit("", site.URL+"/held/")
	payload := `{"url":"` + site.URL + `","webhook":{"url":"` + site.URL + `","secret":"` + outboundSecret + `"}`
	s.Call("", "POST /v1/runs", payload+`}`).Want(429)
	s.Call("", "POST /v1/runs", payload+`,"headers":{"Host":"a"}}`, "Idempotency-Key: k").Want(400)
	for name, err := range s.Store.System().List(t.Context(), "private/webhooks/", "") {
		t.Errorf("%s is left: %v", name, err)
	}
}
