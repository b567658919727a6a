// Package proxytest starts an HTTP proxy on loopback for a test.
package proxytest

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"sync"
	"testing"
)

// The login that the proxy wants. The password needs encoding in a URL.
const (
	User     = "ann"
	Password = "hunter2/@: %"
)

// Proxy resolves nothing, and connects only to the servers that its routes name.
type Proxy struct {
	*httptest.Server
	routes map[string]string

	mu    sync.Mutex
	asked []string
}

// New returns a proxy that still needs Start or StartTLS. Routes map a host:port that a client may ask for to a
// loopback server's. Any other is refused with 403, and one whose server is down with 503, as Squid does.
func New(t testing.TB, routes map[string]string) *Proxy {
	p := &Proxy{routes: routes}
	p.Server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	t.Cleanup(p.Close)
	return p
}

// Asked returns the method and target of each request so far, without repeats and in byte order.
func (p *Proxy) Asked() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(p.asked)))
}

func (p *Proxy) serve(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	p.asked = append(p.asked, r.Method+" "+r.Host)
	p.mu.Unlock()
	login := http.Request{Header: http.Header{"Authorization": r.Header["Proxy-Authorization"]}}
	user, password, _ := login.BasicAuth()
	server, known := p.routes[r.Host]
	switch {
	case user != User || password != Password:
		http.Error(w, "wrong login "+password, http.StatusProxyAuthRequired)
	case !known:
		http.Error(w, "denied", http.StatusForbidden)
	case r.Method == http.MethodConnect:
		tunnel(w, server)
	default:
		forward := httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Host = server }}
		forward.ServeHTTP(w, r)
	}
}

func tunnel(w http.ResponseWriter, server string) {
	far, err := net.Dial("tcp", server)
	if err != nil {
		http.Error(w, "no connection", http.StatusServiceUnavailable)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	fmt.Fprint(near, "HTTP/1.1 200 Connection established\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, buffered)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}
