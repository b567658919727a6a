package server_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"baleen/internal/server/apiv1/body"
	"baleen/internal/testkit/apitest"
)

const asForm = "Content-Type: application/x-www-form-urlencoded"

func TestAWebPageCannotDriveAServerWithoutTokens(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, "BALEEN_CORS_ORIGINS=HTTPS://App.example/")
	port := s.URL[strings.LastIndex(s.URL, ":"):]
	for _, c := range []struct {
		name, request string
		headers       []string
		want          int
	}{
		{"a script", "POST /v1/runs", nil, 202},
		{"its own page", "POST /v1/runs", []string{"Origin: " + s.URL, "Sec-Fetch-Site: same-origin"}, 202},
		{"localhost", "POST /v1/runs", []string{"Host: LocalHost" + port}, 202},
		{"IPv6 loopback", "GET /v1/runs", []string{"Host: [::1]" + port}, 200},
		{"a listed origin", "POST /v1/runs", []string{"Origin: https://app.example", "Sec-Fetch-Site: cross-site"}, 202},
		{"a link", "GET /v1/runs", []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"}, 200},
		{
			"a form", "POST /v1/runs",
			[]string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document", "Content-Type: text/plain"}, 403,
		},
		{"an old browser's form", "POST /v1/runs", []string{"Origin: https://evil.example"}, 403},
		{"a sandboxed frame", "POST /v1/runs", []string{"Origin: null"}, 403},
		{"another local port", "POST /v1/runs", []string{"Origin: " + site.URL, "Sec-Fetch-Site: same-site"}, 403},
		{"a made-up token", "POST /v1/runs", []string{"Origin: https://evil.example", "Authorization: Bearer x"}, 403},
		{"an image", "GET /v1/runs", []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: image"}, 403},
		{
			"a preflight", "OPTIONS /v1/runs", []string{"Origin: https://evil.example", "Access-Control-Request-Method: POST"},
			403,
		},
		{
			"a listed preflight", "OPTIONS /v1/runs",
			[]string{"Origin: https://app.example", "Access-Control-Request-Method: POST"}, 204,
		},
		{"rebinding", "POST /v1/runs", []string{"Host: evil.example" + port, "Sec-Fetch-Site: same-origin"}, 403},
		{"rebinding to read", "GET /metrics", []string{"Host: 127.0.0.1.evil.example" + port}, 403},
	} {
		reply := s.Call("", c.request, `{"url":"`+site.URL+`/page/1"}`, c.headers...)
		shared := reply.Header.Get("Access-Control-Allow-Origin") != ""
		if reply.Status != c.want || shared != strings.Contains(c.name, "listed") ||
			reply.Header.Get("Access-Control-Allow-Credentials") != "" {
			t.Errorf("%s: status %d, want %d; headers %v", c.name, reply.Status, c.want, reply.Header)
		}
	}
}

func TestAListedOriginMayDefineACollectionAndReadWhichRunWasExported(t *testing.T) {
	s := apitest.Start(t, "BALEEN_CORS_ORIGINS=https://app.example")
	reply := s.Call("", "OPTIONS /v1/collections/docs", "",
		"Origin: https://app.example", "Access-Control-Request-Method: PUT")
	if !strings.Contains(reply.Header.Get("Access-Control-Allow-Methods"), "PUT") ||
		!strings.Contains(reply.Header.Get("Access-Control-Expose-Headers"), body.RunHeader) {
		t.Errorf("the headers are %v", reply.Header)
	}
}

func signIn(s *apitest.Server, token, next string, headers ...string) apitest.Reply {
	return s.Call(
		"",
		"POST /auth/token",
		url.Values{"token": {token}, "next": {next}}.Encode(),
		append(headers, asForm)...)
}

// cookieOf returns the last cookie that a reply sets, and the header that sends it back.
func cookieOf(t *testing.T, r apitest.Reply) (*http.Cookie, string) {
	t.Helper()
	set := r.Header.Values("Set-Cookie")
	if len(set) == 0 {
		t.Fatalf("no cookie: %d %s", r.Status, r.Body)
	}
	cookie, err := http.ParseSetCookie(set[len(set)-1])
	must(t, err)
	return cookie, "Cookie: " + cookie.Name + "=" + cookie.Value
}

func TestACookieStandsForItsTokenOnItsOwnOriginOnly(t *testing.T) {
	site, s := apitest.NewSite(t), apitest.Start(t, apitest.Tokens("BALEEN_CORS_ORIGINS=https://app.example")...)
	signIn(s, apitest.Acme, "", "Sec-Fetch-Site: cross-site").Want(403)
	cookie, acme := cookieOf(t, signIn(s, apitest.Acme+"\n", "", "X-Forwarded-Proto: https").Want(303))
	if !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || cookie.MaxAge != 8*3600 {
		t.Errorf("cookie %v", cookie)
	}
	_, viewer := cookieOf(t, signIn(s, apitest.Viewer, ""))
	s.Call("", "GET /v1/me", "", acme).Want(200, `"tenant":"acme"`, `"role":"admin"`)
	s.Call("", "GET /v1/me", "", acme+"x").Want(401)
	s.Call("a-wrong-token", "GET /v1/me", "", acme).Want(401)

	body := `{"url":"` + site.URL + `/page/1"}`
	s.Call("", "POST /v1/runs", body, viewer).Want(403)
	s.Call("", "POST /v1/runs", body, acme, "Sec-Fetch-Site: same-origin").Want(202)
	s.Call("", "POST /v1/runs", body, acme, "Sec-Fetch-Site: same-site").Want(403)
	s.Call("", "POST /v1/runs", body, acme, "Origin: https://app.example").Want(403)
	s.Call(apitest.Acme, "POST /v1/runs", body, "Origin: https://app.example").Want(202)
	if gone, _ := cookieOf(t, s.Call("", "POST /auth/logout", "", acme)); gone.MaxAge >= 0 {
		t.Errorf("after signing out: %v", gone)
	}

	replica := apitest.Start(
		t,
		"BALEEN_VIEWER_TOKEN="+apitest.Viewer,
		"BALEEN_TENANT_TOKENS=acme:admin:the-new-acme-token",
	)
	replica.Call("", "GET /v1/me", "", viewer).Want(200)
	replica.Call("", "GET /v1/me", "", acme).Want(401)
}

func TestSigningInLeadsNowhereElse(t *testing.T) {
	s := apitest.Start(t, apitest.Tokens()...)
	for next, want := range map[string]string{
		"/runs?x=1": "/runs?x=1", "": "/", "https://evil.example": "/", "//evil.example": "/", `/\evil.example`: "/",
		"/\t/evil.example": "/",
	} {
		if got := signIn(s, apitest.Admin, next).Want(303).Header.Get("Location"); got != want {
			t.Errorf("%q leads to %q", next, got)
		}
	}
}
