package fetch_test

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"baleen/internal/testkit/proc"
	"baleen/internal/testkit/proxytest"
	"baleen/pkg/fetch"
	"baleen/pkg/guard"
)

// walledNetwork has made-up names, and connects only to loopback: to the intranet's server for 10.0.0.6.
type walledNetwork struct{ intranet string }

func (walledNetwork) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	address, known := map[string]string{
		"example.com": "8.8.8.8", "down.test": "8.8.4.4", "denied.test": "9.9.9.9", "wiki.corp.test": "10.0.0.6",
	}[host]
	if !known {
		return nil, &net.DNSError{IsNotFound: true}
	}
	return []netip.Addr{netip.MustParseAddr(address)}, nil
}

func (n walledNetwork) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	if address == "10.0.0.6:80" {
		address = n.intranet
	}
	if !strings.HasPrefix(address, "127.0.0.1:") {
		return nil, errors.New("no way out")
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}

// proxied is a site that is reached only through a proxy, under the name on its certificate.
type proxied struct {
	proxy *proxytest.Proxy
	plain *httptest.Server
	roots *x509.CertPool
}

func newProxied(t *testing.T) *proxied {
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		fmt.Fprint(w, r.Proto, " ", r.Host, r.Header.Get("Proxy-Authorization"))
	})
	p := &proxied{plain: httptest.NewServer(site), roots: x509.NewCertPool()}
	t.Cleanup(p.plain.Close)
	secure := httptest.NewUnstartedServer(site)
	secure.EnableHTTP2 = true
	secure.StartTLS()
	t.Cleanup(secure.Close)
	p.roots.AddCert(secure.Certificate())
	plain := p.plain.Listener.Addr().String()
	p.proxy = proxytest.New(t, map[string]string{
		"8.8.8.8:80": plain, "8.8.8.8:443": secure.Listener.Addr().String(), "8.8.4.4:80": proc.Addresses(t, 1)[0],
		"10.0.0.6:80": plain, "unresolved.test:80": plain,
	})
	return p
}

func (p *proxied) login() guard.ProxyConfig {
	return guard.ProxyConfig{URL: p.proxy.URL, User: proxytest.User, Password: proxytest.Password, RootCAs: p.roots}
}

// get fetches a seed, and returns its body or its error.
func (p *proxied) get(t *testing.T, proxy guard.ProxyConfig, address string) (string, error) {
	network := walledNetwork{p.plain.Listener.Addr().String()}
	g, err := guard.New(guard.Config{
		Proxy: proxy, Resolver: network, Dialer: network, AllowCIDRs: []string{"10.0.0.0/8", "127.0.0.0/8"},
		BlockHosts: []string{"blocked.test"}, OwnServices: []string{"nats.test:4222"},
	})
	if err != nil {
		t.Fatal(err)
	}
	client := fetch.New(g, fetch.Config{RootCAs: p.roots, ConnectTimeout: time.Minute, RequestTimeout: time.Minute})
	defer client.Close()
	response, err := client.Get(t.Context(), fetch.Request{URL: address, Seed: true})
	if err != nil {
		return err.Error(), err
	}
	return string(response.Body), nil
}

func TestAProxyIsAskedOnlyForWhatTheGuardPassed(t *testing.T) {
	const byName, toWiki = true, "/?to=http://10.0.0.6/"
	for _, c := range []struct {
		url, exception string
		sendNames      bool
		want, asked    string
	}{
		{"http://example.com/", "", false, "HTTP/1.1 example.com", "8.8.8.8:80"},
		{"https://example.com/", "", false, "HTTP/2.0 example.com", "8.8.8.8:443"},
		{"https://8.8.8.8/", "", false, "FETCH_FAILED (tls-certificate)", "8.8.8.8:443"},
		{"http://example.com" + toWiki, "", false, "REDIRECT_BLOCKED (10.0.0.0/8)", "8.8.8.8:80"},
		{"http://192.168.0.1/", "", false, "SSRF_BLOCKED (192.168.0.0/16)", ""},
		{"http://unresolved.test/", "", false, "DNS_FAILED (no-such-host)", ""},
		{"http://down.test/", "", false, "FETCH_FAILED (connect)", "8.8.4.4:80"},
		{"http://denied.test/", "", false, "FETCH_FAILED (proxy-refused)", "9.9.9.9:80"},
		{"http://wiki.corp.test/", "", false, "HTTP/1.1 wiki.corp.test", "10.0.0.6:80"},
		{"http://wiki.corp.test/", "corp.test:81", false, "HTTP/1.1 wiki.corp.test", "10.0.0.6:80"},
		{"http://wiki.corp.test/", ".corp.test", false, "HTTP/1.1 wiki.corp.test", ""},
		{"http://wiki.corp.test/", "10.0.0.0/24", false, "HTTP/1.1 wiki.corp.test", ""},
		{"http://192.168.0.1/", "*", false, "SSRF_BLOCKED (192.168.0.0/16)", ""},
		{"http://unresolved.test/", "", byName, "HTTP/1.1 unresolved.test", "unresolved.test:80"},
		{"http://unresolved.test" + toWiki, "", byName, "REDIRECT_BLOCKED (10.0.0.0/8)", "unresolved.test:80"},
		{"http://unresolved.test/?to=//nats.test:4222", "", byName, "REDIRECT_BLOCKED (own-service)", "unresolved.test:80"},
		{"http://blocked.test/", "", byName, "SSRF_BLOCKED (extraBlockedHosts)", ""},
		{"http://192.168.0.1/", "", byName, "SSRF_BLOCKED (192.168.0.0/16)", ""},
		{"http://wiki.corp.test/", "corp.test", byName, "HTTP/1.1 wiki.corp.test", ""},
	} {
		p := newProxied(t)
		p.proxy.Start()
		config := p.login()
		config.Exceptions, config.SendNames = strings.Fields(c.exception), c.sendNames
		got, _ := p.get(t, config, c.url)
		asked := strings.TrimPrefix(strings.Join(p.proxy.Asked(), ","), "CONNECT ")
		if got != c.want || asked != c.asked {
			t.Errorf("%+v: got %q, and asked for %q", c, got, asked)
		}
	}
}

func TestLoopbackGoesRoundAProxyWhoseOwnPortStaysClosed(t *testing.T) {
	p := newProxied(t)
	p.proxy.Start()
	config := p.login()
	config.SendNames = true
	for _, address := range []string{p.plain.URL, strings.Replace(p.plain.URL, "127.0.0.1", "app.localhost", 1)} {
		if _, err := p.get(t, config, address); err != nil {
			t.Errorf("%s: %v", address, err)
		}
	}
	if got, _ := p.get(t, config, p.proxy.URL); got != "SSRF_BLOCKED (own-service)" || len(p.proxy.Asked()) > 0 {
		t.Errorf("got %q, and asked for %v", got, p.proxy.Asked())
	}
}

func TestAFailureAtAProxyIsNamedAndNothingGoesRoundIt(t *testing.T) {
	p := newProxied(t)
	p.proxy.StartTLS()
	encoded := strings.Replace(p.proxy.URL, "//", "//"+url.UserPassword(proxytest.User, proxytest.Password).String()+"@", 1)
	for _, c := range []struct {
		config    guard.ProxyConfig
		want      string
		transient bool
	}{
		{guard.ProxyConfig{URL: encoded, RootCAs: p.roots}, "HTTP/1.1 wiki.corp.test", false},
		{guard.ProxyConfig{URL: encoded, RootCAs: x509.NewCertPool()}, "FETCH_FAILED (proxy-connect)", true},
		{guard.ProxyConfig{URL: p.proxy.URL, RootCAs: p.roots}, "FETCH_FAILED (proxy-login)", false},
		{guard.ProxyConfig{URL: proc.Addresses(t, 1)[0]}, "FETCH_FAILED (proxy-connect)", true},
	} {
		got, err := p.get(t, c.config, "http://wiki.corp.test/")
		if got != c.want || fetch.Transient(err) != c.transient {
			t.Errorf("%s: got %q", c.want, got)
		}
	}
}

func TestASilentProxyEndsWithTheDialsContext(t *testing.T) {
	for _, sendNames := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			cancel()
			<-r.Context().Done()
		}))
		g, err := guard.New(guard.Config{
			Proxy: guard.ProxyConfig{URL: silent.URL, SendNames: sendNames}, Resolver: walledNetwork{}, Dialer: walledNetwork{},
		})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := g.DialContext(guard.Public)(ctx, "tcp", "example.com:80"); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		silent.Close() // it waits until the connection has been closed
	}
}

// Tinyproxy passes each request on to a proxy of the test's, so that it resolves and dials nothing else.
func TestAFetchGoesThroughTinyproxy(t *testing.T) {
	program := proc.Find(t, "tinyproxy")
	p := newProxied(t)
	login := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.SetBasicAuth(proxytest.User, proxytest.Password) // Tinyproxy's file cannot hold this password
		r.Header["Proxy-Authorization"] = r.Header["Authorization"]
		p.proxy.Config.Handler.ServeHTTP(w, r)
	}))
	defer login.Close()
	address := proc.Addresses(t, 1)[0]
	_, port, _ := net.SplitHostPort(address)
	file := filepath.Join(t.TempDir(), "tinyproxy.conf")
	settings := fmt.Sprintf("Listen 127.0.0.1\nPort %s\nTimeout 600\nBasicAuth bob krill\nUpstream http %s\n",
		port, login.Listener.Addr())
	if err := os.WriteFile(file, []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	tinyproxy := proc.Start(t, []string{}, program, "-d", "-c", file)
	proc.Await(t, "Tinyproxy to listen", func() bool { return strings.Contains(tinyproxy.Output(), "Accepting connections") })
	for _, c := range []struct{ login, url, want string }{
		{"bob:krill@", "https://example.com/", "HTTP/2.0 example.com"},
		{"bob:krill@", "http://example.com/", "HTTP/1.1 example.com"},
		{"bob:wrong@", "http://example.com/", "FETCH_FAILED (proxy-login)"},
		{"", "http://example.com/", "FETCH_FAILED (proxy-login)"},
	} {
		if got, _ := p.get(t, guard.ProxyConfig{URL: c.login + address}, c.url); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
