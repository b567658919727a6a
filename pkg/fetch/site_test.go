package fetch

import (
	"context"
	"crypto/x509"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"baleen/pkg/guard"
)

// site is the whole network of a test: every name and address leads to its own two servers.
type site struct {
	*Client
	plain, secure *httptest.Server
	dials         atomic.Int32
}

func newSite(t *testing.T, cfg Config, handler http.HandlerFunc) *site {
	t.Helper()
	s := &site{plain: httptest.NewServer(handler), secure: httptest.NewUnstartedServer(handler)}
	s.secure.EnableHTTP2 = true
	s.secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.secure.StartTLS()
	cfg.RootCAs = x509.NewCertPool()
	cfg.RootCAs.AddCert(s.secure.Certificate()) // for example.com
	if cfg.ConnectTimeout == 0 {
		cfg.ConnectTimeout = time.Minute
	}
	s.Client = newClient(t, s, cfg)
	t.Cleanup(s.plain.Close)
	t.Cleanup(s.secure.Close)
	return s
}

func newClient(t *testing.T, dialer guard.Dialer, cfg Config) *Client {
	t.Helper()
	g, err := guard.New(guard.Config{AllowCIDRs: []string{"10.0.0.0/8"}, Resolver: fakeResolver{}, Dialer: dialer})
	if err != nil {
		t.Fatal(err)
	}
	c := New(g, cfg)
	t.Cleanup(c.Close)
	return c
}

func (s *site) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	s.dials.Add(1)
	server := s.plain
	switch _, port, _ := net.SplitHostPort(address); port {
	case "443":
		server = s.secure
	case "1":
		return nil, errors.New("refused")
	case "2":
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return (&net.Dialer{}).DialContext(ctx, network, server.Listener.Addr().String())
}

type fakeResolver struct{}

func (fakeResolver) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	switch {
	case host == "missing.test" || host == "flaky.test":
		return nil, &net.DNSError{IsNotFound: host == "missing.test"}
	case strings.HasSuffix(host, ".corp"):
		return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
	}
	return []netip.Addr{netip.MustParseAddr("8.8.8.8")}, nil
}

// redirectOrPage redirects to its "to" parameter, and otherwise serves a page.
func redirectOrPage(w http.ResponseWriter, r *http.Request) {
	if to, ok := strings.CutPrefix(r.URL.RawQuery, "to="); ok {
		w.Header().Set("Location", to)
		w.WriteHeader(http.StatusFound)
		return
	}
	_, _ = io.WriteString(w, "<p>page")
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
