package clients_test

import (
	"io"
	"log"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"baleen/internal/testkit/apitest"
	"baleen/internal/testkit/proc"
)

// behindTLS starts a server behind a proxy that ends TLS and adds no X-Forwarded header. It returns the proxy's URL
// and the server's own.
func behindTLS(t *testing.T, settings func(publicURL string) []string) (public, plain string) {
	proxy := httptest.NewUnstartedServer(nil)
	t.Cleanup(proxy.Close)
	plain = startServer(t, settings("https://"+proxy.Listener.Addr().String())...)
	target, err := url.Parse(plain)
	if err != nil {
		t.Fatal(err)
	}
	proxy.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(target)
		r.Out.Host = r.In.Host
	}}
	proxy.Config.ErrorLog = log.New(io.Discard, "", 0) // Chromium breaks off each first handshake with a test certificate
	proxy.StartTLS()
	return proxy.URL, plain
}

func TestPeopleSignInThroughARealProviderAndBehindTLS(t *testing.T) {
	needNode(t)
	chromium := needChromium(t)
	t.Parallel()
	const clientSecret = "client-secret-for-tests"
	issuer := "http://" + proc.Addresses(t, 1)[0]
	server, _ := behindTLS(t, func(publicURL string) []string {
		return []string{
			"BALEEN_OIDC_ISSUER=" + issuer, "BALEEN_OIDC_REDIRECT_URL=" + publicURL + "/auth/callback",
			"BALEEN_OIDC_CLIENT_ID=baleen", "BALEEN_OIDC_CLIENT_SECRET=" + clientSecret, "BALEEN_OIDC_SCOPES=groups",
			"BALEEN_OIDC_ADMIN_VALUE=crawl-admins", "BALEEN_OIDC_VIEWER_VALUE=staff",
			"BALEEN_SESSION_SECRET=" + strings.Repeat("test-key", 4),
		}
	})
	tokensOnly, plain := behindTLS(t, func(string) []string { return apitest.Tokens() })
	runNode(t, []string{
		"CHROMIUM=" + chromium, "HOME=" + t.TempDir(), "ADMIN=" + apitest.Admin, "CLIENT_SECRET=" + clientSecret,
		"ISSUER=" + issuer, "SERVER=" + server, "TOKENS_ONLY=" + tokensOnly, "PLAIN=" + plain,
	}, "oidc.mjs")
}
