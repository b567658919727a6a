package guard

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/url"

	"baleen/pkg/reason"
)

// The rules of a connection that failed at the proxy. Their reason is FETCH_FAILED.
const (
	RuleProxyConnect = "proxy-connect"
	RuleProxyLogin   = "proxy-login"
	RuleProxyRefused = "proxy-refused"
)

const maxProxyAnswer = 64 << 10

// tunnel connects to host:port through the proxy (RFC 9110, section 9.3.6).
func (g *Guard) tunnel(ctx context.Context, target string) (net.Conn, error) {
	plain, err := g.dialer.DialContext(ctx, "tcp", g.proxy.url.Host)
	if err != nil {
		return nil, reason.New(reason.FetchFailed, RuleProxyConnect)
	}
	conn := plain
	if g.proxy.url.Scheme == "https" {
		conn = tls.Client(plain, &tls.Config{ServerName: g.proxy.url.Hostname(), RootCAs: g.proxy.roots})
	}
	stop := context.AfterFunc(ctx, func() { _ = plain.Close() })
	err = g.proxy.connect(conn, target)
	inTime := stop()
	if !inTime {
		return nil, ctx.Err()
	}
	if err != nil {
		_ = plain.Close()
		return nil, err
	}
	return conn, nil
}

// connect asks for the tunnel. Its errors hold none of the proxy's words, which may repeat the request.
func (p *proxy) connect(conn net.Conn, target string) error {
	request := &http.Request{
		Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target,
		Header: http.Header{"User-Agent": {"Baleen"}},
	}
	if user := p.url.User; user != nil {
		password, _ := user.Password()
		login := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		request.Header.Set("Proxy-Authorization", "Basic "+login)
	}
	if err := request.Write(conn); err != nil {
		return reason.New(reason.FetchFailed, RuleProxyConnect)
	}
	// The buffer takes nothing of the tunnel, since in HTTP and TLS the client speaks first.
	reader := bufio.NewReader(io.LimitReader(conn, maxProxyAnswer))
	answer, err := http.ReadResponse(reader, request) //nolint:bodyclose // closing it would read from the tunnel
	if err != nil {
		return reason.New(reason.FetchFailed, RuleProxyConnect)
	}
	switch status := answer.StatusCode; {
	case status/100 == 2:
		return nil
	case status == http.StatusProxyAuthRequired, status == http.StatusUnauthorized: // Tinyproxy answers the latter
		return reason.New(reason.FetchFailed, RuleProxyLogin)
	case status/100 == 5, status == http.StatusTooManyRequests: // the site is down, or the proxy is busy
		return reason.New(reason.FetchFailed, RuleConnect)
	}
	return reason.New(reason.FetchFailed, RuleProxyRefused)
}

// dialName has the proxy resolve a name and connect to it.
func (g *Guard) dialName(ctx context.Context, target string) (net.Conn, error) {
	conn, err := g.tunnel(ctx, target)
	if err != nil {
		return nil, deadlineOr(ctx, err)
	}
	return namedConn{conn, hostPort(target)}, nil
}

// namedConn hides the proxy's address, which may lie in an opened range and so pass a site off as an intranet's.
type namedConn struct {
	net.Conn
	remote hostPort
}

func (c namedConn) RemoteAddr() net.Addr { return c.remote }

// hostPort is the net.Addr of a peer that is known only by its name.
type hostPort string

func (hostPort) Network() string { return "tcp" }

func (h hostPort) String() string { return string(h) }
