// Package fetch gets one URL over HTTP within fixed limits, through the guard at every hop.
// It never retries, and uses no proxy but the guard's. Its errors are *reason.Error and hold no remote text.
package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/http"
	"net/http/cookiejar"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"baleen/pkg/guard"
	"baleen/pkg/reason"
	"baleen/pkg/weburl"
)

// The limits that a zero Config stands for.
const (
	DefaultConnectTimeout = 5 * time.Second
	DefaultRequestTimeout = 20 * time.Second
	DefaultMaxBytes       = 10 << 20
	DefaultMaxRedirects   = 5
)

const maxHeaderBytes = 256 << 10

// Config holds a Client's limits. A zero field takes its default.
type Config struct {
	UserAgent string
	// ConnectTimeout bounds the lookup and connection, and then the TLS handshake.
	ConnectTimeout time.Duration
	// RequestTimeout bounds a whole fetch with all its hops.
	RequestTimeout time.Duration
	// MaxBytes bounds a body after decompression.
	MaxBytes int64
	// MaxRedirects bounds the hops after the first. A negative value allows none.
	MaxRedirects int
	// MaxConns is the number of open connections at which the idle ones are closed, to stay within a limit
	// on open files. 0 is no limit.
	MaxConns int
	// AllowDowngrade lets https redirect to http. Without it, a site's own http address is asked for over https.
	AllowDowngrade bool
	// RootCAs replaces the system's certificate authorities.
	RootCAs *x509.CertPool
}

// Request is one fetch.
type Request struct {
	// URL is judged by the guard as it is written.
	URL   string
	Reach guard.Reach
	// Seed overrides Reach: the first hop uses Intranet, and later hops do only if the first one's
	// connection went to an opened address. So a public site cannot redirect into the intranet.
	Seed bool
	// Header is sent on every hop.
	Header http.Header
	// OriginHeader is sent only on hops to Origin, which is spelled as weburl.URL.Origin spells it.
	OriginHeader http.Header
	Origin       string
	// FirstHeader is sent on the first hop only.
	FirstHeader http.Header
	// Accept says whether to read a body of this Response.MediaType.
	// Nil takes HTML, XHTML, Markdown, plain text and JSON.
	Accept func(mediaType string) bool
	// MaxBytes replaces Config.MaxBytes unless it is 0.
	MaxBytes int64
	// MinRedirects raises Config.MaxRedirects, if that is lower.
	MinRedirects int
	// Truncate cuts a longer body at MaxBytes instead of failing.
	Truncate bool
	// BeforeHop runs before each request, once its URL has passed Guard.Check. The first hop is 0.
	// Its error is returned unchanged, and its time does not count against RequestTimeout.
	BeforeHop func(ctx context.Context, u weburl.URL, hop int, r guard.Reach) error
	// Reserve runs before the body's buffer grows by n bytes, which add up to MaxBytes at most.
	// Its error is returned unchanged, and its time does not count against RequestTimeout.
	Reserve func(ctx context.Context, n int64) error

	// These are set by Send.
	method string
	body   []byte
	// Documents, if set, gives PDF and Office files limits of their own.
	Documents *DocumentLimits

	// timePerByte is what each byte from the wire adds to the time limit.
	timePerByte time.Duration
}

// Response is the last answer of a fetch.
type Response struct {
	// URL is the one that answered, without a fragment.
	URL    weburl.URL
	Status int
	Header http.Header
	// MediaType is one of this package's Type constants, so it is safe to store.
	// Where the header names no type, the body's first bytes decide.
	MediaType string
	// ContentType is the header as the server wrote it. Of several, it is the one that a browser takes.
	ContentType string
	// Body is the decompressed body of a 2xx answer. It is valid until Release.
	Body []byte
	// Truncated says that Request.Truncate cut the body.
	Truncated bool
	// Hops counts the redirects followed.
	Hops int
	// Reach is what further requests that stem from this one may use.
	Reach guard.Reach
	// RetryAfter is the wait that the server asked for, a day at most, or 0.
	RetryAfter time.Duration

	spent time.Duration
	// jar holds the cookies of this fetch's hops. It is nil until one is set.
	jar     *cookiejar.Jar
	buffer  *[]byte
	buffers *bufferPool
}

// Release gives Body's memory back for reuse. It may be called on nil, and more than once.
func (r *Response) Release() {
	if r != nil && r.buffer != nil {
		r.buffers.put(r.buffer)
		r.Body, r.buffer = nil, nil
	}
}

// Client fetches URLs. It is safe for concurrent use.
type Client struct {
	guard *guard.Guard
	cfg   Config
	// A pooled connection skips the guard's dialer, so each reach has a pool of its own.
	public, intranet *http.Transport
	buffers          bufferPool
	inflaters        inflaterPool
	conns            atomic.Int64
	// issuers holds the fetched certificates that completed a chain, by the issuer that its leaf names.
	issuers *lru.Cache[string, []*x509.Certificate]
}

// New returns a client that connects only through g.
func New(g *guard.Guard, cfg Config) *Client {
	cfg.UserAgent = cmp.Or(cfg.UserAgent, "Baleen")
	cfg.ConnectTimeout = cmp.Or(cfg.ConnectTimeout, DefaultConnectTimeout)
	cfg.RequestTimeout = cmp.Or(cfg.RequestTimeout, DefaultRequestTimeout)
	cfg.MaxBytes = cmp.Or(cfg.MaxBytes, DefaultMaxBytes)
	cfg.MaxRedirects = cmp.Or(cfg.MaxRedirects, DefaultMaxRedirects)
	c := &Client{guard: g, cfg: cfg}
	c.issuers, _ = lru.New[string, []*x509.Certificate](maxKnownIssuers) // it fails only for a size below 1
	c.public, c.intranet = c.newTransport(guard.Public), c.newTransport(guard.Intranet)
	return c
}

// Close closes the idle connections.
func (c *Client) Close() {
	c.public.CloseIdleConnections()
	c.intranet.CloseIdleConnections()
}

func (c *Client) newTransport(r guard.Reach) *http.Transport {
	guarded := c.counting(c.guard.DialContext(r))
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		ctx, cancel := context.WithTimeout(ctx, c.cfg.ConnectTimeout)
		defer cancel()
		conn, err := guarded(ctx, network, addr)
		if errors.Is(err, context.DeadlineExceeded) {
			return nil, reason.New(reason.FetchTimeout, RuleConnectTimeout)
		}
		return conn, err
	}
	secure := &tlsDialer{client: c, dial: dial, sessions: tls.NewLRUClientSessionCache(256)}
	return &http.Transport{
		DialContext:            dial,
		DialTLSContext:         secure.DialContext,
		ForceAttemptHTTP2:      true,
		DisableCompression:     true,
		MaxResponseHeaderBytes: maxHeaderBytes,
		MaxIdleConns:           256,
		MaxIdleConnsPerHost:    64,
		IdleConnTimeout:        30 * time.Second,
		HTTP2: &http.HTTP2Config{
			MaxReceiveBufferPerStream: 1 << 20,          // what a server can send while Reserve waits
			SendPingTimeout:           15 * time.Second, // or a dead connection would take every retry
		},
	}
}
