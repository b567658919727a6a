package server_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"baleen/internal/run"
	"baleen/internal/server"
	"baleen/internal/service"
	"baleen/internal/testkit/apitest"
)

func TestUnsafeOrPartialSettingsStopTheStart(t *testing.T) {
	for says, settings := range map[string]string{
		"BALEEN_API_TOKEN":            "LISTEN=0.0.0.0:0",
		"BALEEN_ALLOW_ANONYMOUS":      "LISTEN=:0",
		"set only one":                "ALLOW_ANONYMOUS=true API_TOKEN=hunter2",
		"must all differ":             "API_TOKEN=hunter2 TENANT_TOKENS=acme:viewer:hunter2",
		"tenant:admin:token":          "TENANT_TOKENS=acme:hunter2",
		"a tenant is":                 "TENANT_TOKENS=Acme:admin:hunter2",
		"OIDC_CLIENT_SECRET":          "OIDC_ISSUER=https://id.example OIDC_CLIENT_ID=baleen",
		"OIDC_VIEWER_VALUE":           "OIDC_ISSUER=https://id.example",
		"OIDC_ISSUER":                 "OIDC_ADMIN_VALUE=ops",
		"SESSION_SECRET must have":    "SESSION_SECRET=hunter2",
		"TRUSTED_PROXIES":             "TRUSTED_PROXIES=ingress",
		"CORS_ORIGINS":                "CORS_ORIGINS=https://*.example.com",
		"needs BALEEN_WEBHOOK_SECRET": "WEBHOOK_URL=https://chat.example/hunter2",
		"no user or password":         "WEBHOOK_URL=https://a:hunter2@chat.example WEBHOOK_SECRET=" + outboundSecret,
		"could start runs":            "WEBHOOK_SECRET=" + outboundSecret + " INBOUND_WEBHOOK_SECRET=" + outboundSecret,
		"must be Base64":              "WEBHOOK_SECRET=whsec_hunter2-is-not-base64",
	} {
		env, err := service.NewEnv(
			strings.Fields("BALEEN_LISTEN=127.0.0.1:0 BALEEN_"+strings.ReplaceAll(settings, " ", " BALEEN_")),
			io.Discard,
			true,
		)
		if err == nil {
			_, err = server.Listen(env)
		}
		if _, ok := errors.AsType[service.SettingsError](
			err,
		); !ok || !strings.Contains(err.Error(), says) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", settings, err)
		}
	}
}

func TestAnonymousAccessByNameServesAnyHostButNoOtherSite(t *testing.T) {
	s := apitest.Start(t, "BALEEN_ALLOW_ANONYMOUS=true")
	s.Call("", "GET /v1/me", "", "Host: baleen.example", "X-Tenant: acme").Want(200, `"tenant":"acme"`)
	s.Call("", "POST /v1/runs", "{}", "Host: baleen.example", "Origin: https://evil.example").Want(403)
}

func TestShutdownGoesUnreadyAndFinishesRequests(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, "BALEEN_SHUTDOWN_DELAY=3s")
	id := s.Submit("", site.URL+"/held/").ID
	<-site.Held
	opened, polled := make(chan apitest.Reply, 1), make(chan apitest.Reply, 1)
	go func() { opened <- s.Call("", "POST /v1/open", `{"url":"`+site.URL+`/held/page"}`) }()
	go func() { polled <- s.Call("", "GET /v1/runs/"+id+"?wait=1h", "") }()
	<-site.Held
	for !strings.Contains(s.Call("", "GET /metrics", "").Body, "baleen_api_requests_in_flight 3") {
		s.Call("", "GET /readyz", "").Want(200)
	}

	go s.Stop()
	for s.Call("", "GET /readyz", "").Status != 503 {
		s.Call("", "GET /healthz", "").Want(200)
	}
	(<-polled).Want(200, "RUNNING")
	site.Release()
	(<-opened).Want(200, `"outcome":"accepted"`)
	s.Stop()

	if info := apitest.Start(
		t,
		"BALEEN_STORE_DIR="+s.Dir,
	).Await(
		"",
		id,
	); info.Status != run.Complete ||
		info.Counts.Accepted != 3 {
		t.Errorf("after a restart: %+v", info)
	}
}

func TestMetricsAndTheLogNameRoutesAndNeverPaths(t *testing.T) {
	s := apitest.Start(t, apitest.Tokens()...)
	id := s.Call(apitest.Viewer, "GET /v1/runs/"+apitest.Canary, "").Want(404).Header.Get("X-Request-Id")
	s.Call(apitest.Canary, strings.ToUpper(apitest.Canary)+" /"+apitest.Canary+"?"+apitest.Canary, "").Want(404)
	metrics := s.Call(
		"",
		"GET /metrics",
		"",
	).Want(
		200,
		`baleen_api_requests_total{route="GET /v1/runs/{id}",status="404"} 1`,
	).Body
	s.Stop()
	if all := strings.ToLower(
		metrics + s.Log(),
	); strings.Contains(all, apitest.Canary) ||
		strings.Contains(all, apitest.Viewer) {
		t.Errorf("a caller's text is in %s", all)
	}
	if !strings.Contains(s.Log(), `"request_id":"`+id+`","route":"GET /v1/runs/{id}","status":404`) {
		t.Errorf("log: %s", s.Log())
	}
}

// logged tells of each line that holds a text.
type logged struct {
	text string
	seen chan struct{}
}

func (l logged) Write(line []byte) (int, error) {
	if strings.Contains(string(line), l.text) {
		l.seen <- struct{}{}
	}
	return len(line), nil
}

func TestAStoreThatIsDownIsWaitedForAndOneThatRefusesIsNot(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test")
	back := make(chan struct{})
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-back:
			w.WriteHeader(http.StatusForbidden)
		default:
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer store.Close()
	log := logged{"waiting for the store", make(chan struct{}, 100)}
	env, err := service.NewEnv([]string{"BALEEN_LISTEN=127.0.0.1:0", "BALEEN_S3_ENDPOINT=" + store.URL}, log, true)
	must(t, err)
	ended := make(chan error, 1)
	go func() {
		_, err := server.AwaitStore(t.Context(), env)
		ended <- err
	}()
	select {
	case err := <-ended:
		t.Fatalf("gave up: %v", err)
	case <-log.seen:
	}
	for path, want := range map[string]int{"/healthz": 200, "/readyz": 503, "/v1/runs": 503} {
		response, err := http.Get("http://" + env.General.Listen + path)
		must(t, err)
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("%s: %d", path, response.StatusCode)
		}
	}
	close(back)
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "403") {
		t.Errorf("got %v", err)
	}
}
