package fetch

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"baleen/pkg/guard"
	"baleen/pkg/weburl"
)

// Get fetches a URL and follows its redirects. A final answer outside 2xx is a Response without
// a body, and no error. With an error comes the last answer, if there was one, without a body.
// When ctx ends the error is ctx.Err().
func (c *Client) Get(ctx context.Context, req Request) (*Response, error) {
	resp, err := c.first(ctx, &req)
	if err != nil || redirectOf(resp) == "" {
		return resp, err
	}
	return c.Follow(ctx, req, resp, redirectOf(resp))
}

// first makes the first hop.
func (c *Client) first(ctx context.Context, req *Request) (*Response, error) {
	if req.Seed {
		req.Reach = guard.Intranet
	}
	u, err := c.guard.Check(req.URL, req.Reach)
	if err != nil {
		return nil, err
	}
	return c.hop(ctx, req, Response{URL: u.WithoutFragment(), Reach: req.Reach})
}

// Follow goes on from a response to location as if redirected there, as a meta refresh asks.
// The hops and the time that from has used still count, and its cookies are sent.
// The caller still releases from.
func (c *Client) Follow(ctx context.Context, req Request, from *Response, location string) (*Response, error) {
	last := *from
	last.Body, last.buffer = nil, nil
	for {
		u, err := c.checkRedirect(&req, &last, location)
		if err != nil {
			return &last, err
		}
		next := Response{URL: u, Hops: last.Hops + 1, Reach: last.Reach, spent: last.spent, jar: last.jar}
		resp, err := c.hop(ctx, &req, next)
		if resp == nil {
			return &last, err
		}
		location = redirectOf(resp)
		if err != nil || location == "" {
			return resp, err
		}
		last = *resp
	}
}

func redirectOf(resp *Response) string {
	switch resp.Status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther,
		http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return escapeNonUTF8(resp.Header.Get("Location"))
	}
	return ""
}

// escapeNonUTF8 percent-encodes the bytes of a Location that is not UTF-8, as browsers do.
// The URL parser would replace them, and so ask for another page.
func escapeNonUTF8(location string) string {
	if utf8.ValidString(location) {
		return location
	}
	var escaped []byte
	for _, b := range []byte(location) {
		if b < utf8.RuneSelf {
			escaped = append(escaped, b)
		} else {
			escaped = fmt.Appendf(escaped, "%%%02X", b)
		}
	}
	return string(escaped)
}

// hop makes the one request that resp's URL, Hops and Reach describe, and fills in the rest.
// It returns nil if no answer came.
func (c *Client) hop(ctx context.Context, req *Request, resp Response) (*Response, error) {
	if req.BeforeHop != nil {
		if err := req.BeforeHop(ctx, resp.URL, resp.Hops, resp.Reach); err != nil {
			return nil, err
		}
	}
	clock := startTimeout(ctx, c.cfg.RequestTimeout-resp.spent)
	defer func() { resp.spent = c.cfg.RequestTimeout - clock.stop() }()

	answer, err := c.roundTrip(clock.ctx, req, &resp)
	if err != nil {
		err = clock.rootCause(transportError(err))
		if resp.Hops > 0 {
			err = asRedirectError(err)
		}
		return nil, err
	}
	defer answer.Body.Close()
	resp.readHeader(answer)
	resp.keepCookies()

	if answer.StatusCode/100 != 2 || req.method == http.MethodHead {
		drain(answer, clock)
		return &resp, nil
	}
	if err := c.readBody(clock, req, answer, &resp); err != nil {
		resp.Release()
		return &resp, err
	}
	return &resp, nil
}

// roundTrip sends the request. On a seed's first hop it narrows resp.Reach to where the connection went.
func (c *Client) roundTrip(ctx context.Context, req *Request, resp *Response) (*http.Response, error) {
	transport := c.public
	if resp.Reach == guard.Intranet {
		transport = c.intranet
	}
	out := &http.Request{Method: http.MethodGet, URL: wireURL(resp.URL), Header: c.header(req, resp.URL, resp.Hops)}
	resp.addCookies(out.Header)
	req.addMethodAndBody(out)
	if !req.Seed || resp.Hops > 0 {
		return transport.RoundTrip(out.WithContext(ctx))
	}
	var opened atomic.Bool
	trace := &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) { opened.Store(c.isOpened(info.Conn)) }}
	answer, err := transport.RoundTrip(out.WithContext(httptrace.WithClientTrace(ctx, trace)))
	if !opened.Load() {
		resp.Reach = guard.Public
	}
	return answer, err
}

func (c *Client) header(req *Request, u weburl.URL, hop int) http.Header {
	header := http.Header{"User-Agent": {c.cfg.UserAgent}, "Accept": {"*/*"}}
	if req.Accept == nil {
		header["Accept"][0] = "text/html,application/xhtml+xml,*/*;q=0.8"
	}
	add := func(from http.Header) {
		for name, values := range from {
			header[http.CanonicalHeaderKey(name)] = values
		}
	}
	add(req.Header)
	if u.Origin() == req.Origin {
		add(req.OriginHeader)
	}
	if hop == 0 {
		add(req.FirstHeader)
	}
	header["Accept-Encoding"] = []string{"gzip, deflate"}
	return header
}

// wireURL makes net/http send the path and query as they are. It would re-encode or refuse some
// that browsers send, were it to parse them.
func wireURL(u weburl.URL) *url.URL {
	path := u.Path()
	hasQuery := len(u.RequestURI()) > len(path)
	wire := &url.URL{Scheme: u.Scheme(), Host: u.Host(), Opaque: path, RawQuery: u.Query(), ForceQuery: hasQuery}
	if strings.HasPrefix(path, "//") { // as an opaque part, this would be read as a host
		decoded, _ := url.PathUnescape(path)
		wire.Opaque = ""
		wire.Path, wire.RawPath = cmp.Or(decoded, path), path
	}
	return wire
}
