package middleware

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.uber.org/zap"

	"baleen/internal/apierr"
	"baleen/internal/config"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/identity"
	"baleen/internal/ops/ratelimit"
	"baleen/internal/server/authn"
)

const (
	requestIDHeader = "X-Request-Id"
	// What one client may do in a minute where no token is needed, and hold at once anywhere.
	signInsAMinute, webhooksAMinute = 60, 300
	requestsAtOnce, bodiesAtOnce    = 512, 4
)

// Config is what a chain works with.
type Config struct {
	Settings      config.API
	Authenticator *authn.Authenticator
	Authz         *authz.Service
	Log           *zap.Logger
	Registry      prometheus.Registerer
	// NoRoute answers a request that no route takes. It defaults to WriteProblem.
	NoRoute ProblemWriter
}

// chain makes the checks that come before every route.
type chain struct {
	Config
	mux     *http.ServeMux
	browser browserRules
	proxies authn.Proxies
	plainID *regexp.Regexp

	rates     map[RateClass]*ratelimit.Rate
	requests  *ratelimit.Quota
	bodyBytes *ratelimit.Quota
	unread    *ratelimit.Quota

	served   *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	inFlight prometheus.Gauge
}

// NewHandler puts routes behind the chain.
func NewHandler(cfg Config, routes []Route) http.Handler {
	if cfg.NoRoute == nil {
		cfg.NoRoute = WriteProblem
	}
	metrics := promauto.With(cfg.Registry)
	c := &chain{
		Config: cfg, mux: http.NewServeMux(), browser: newBrowserRules(cfg.Settings), proxies: cfg.Settings.Proxies(),
		plainID: regexp.MustCompile(`^[\w-]{8,64}$`),
		rates: map[RateClass]*ratelimit.Rate{
			General: ratelimit.NewRate(cfg.Settings.RateLimit, "requests"),
			SignIn:  ratelimit.NewRate(signInsAMinute, "sign-ins"),
			Webhook: ratelimit.NewRate(webhooksAMinute, "webhook calls"), Probe: ratelimit.NewRate(0, ""),
		},
		requests:  ratelimit.NewQuota(requestsAtOnce, "requests"),
		bodyBytes: ratelimit.NewQuota(bodiesAtOnce*int(cfg.Settings.MaxBody), "bytes of request bodies"),
		unread:    ratelimit.NewQuota(unreadBytes, "bytes of replies"),
		served: metrics.NewCounterVec(prometheus.CounterOpts{
			Name: "baleen_api_requests_total", Help: "Requests answered, by route and status.",
		}, []string{"route", "status"}),
		seconds: metrics.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "baleen_api_request_seconds",
			Help:    "Time to answer, by route.",
			Buckets: prometheus.ExponentialBuckets(0.001, 4, 9),
		}, []string{"route"}),
		inFlight: metrics.NewGauge(prometheus.GaugeOpts{
			Name: "baleen_api_requests_in_flight", Help: "Requests being answered.",
		}),
	}
	fallback := Route{Pattern: "/", Access: Anyone, Handler: http.HandlerFunc(c.noRoute)}
	for _, route := range append(slices.Clip(routes), fallback) {
		if route.Refuse == nil {
			route.Refuse = WriteProblem
		}
		c.mux.HandleFunc(route.Pattern, func(w http.ResponseWriter, r *http.Request) { c.serve(w.(*reply), r, route) })
	}
	return c
}

// ServeHTTP does what every reply needs, the mux's own redirects included.
func (c *chain) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began, out := time.Now(), newReply(w, c.unread)
	address, proxied := c.proxies.Address(r)
	id := r.Header.Get(requestIDHeader)
	if !proxied || !c.plainID.MatchString(id) {
		id = strings.ToLower(rand.Text()[:20])
	}
	out.caller = identity.Caller{Address: address, RequestID: id}
	w.Header().Set(requestIDHeader, id)
	c.browser.setHeaders(w.Header(), r)

	c.inFlight.Inc()
	defer func() {
		c.inFlight.Dec()
		out.prepareWrite()
		c.report(out, r, time.Since(began))
	}()
	c.mux.ServeHTTP(out, r)
}

// report names the route and the run, never the path or the query, where a caller may have put anything.
func (c *chain) report(out *reply, r *http.Request, took time.Duration) {
	route, level := cmp.Or(out.route.Pattern, "/"), zap.InfoLevel
	c.served.WithLabelValues(route, strconv.Itoa(out.status)).Inc()
	c.seconds.WithLabelValues(route).Observe(took.Seconds())
	if out.route.Rate == Probe {
		level = zap.DebugLevel
	}
	if line := c.Log.Check(level, "request"); line != nil {
		line.Write(zap.String("request_id", out.caller.RequestID), zap.String("route", route), runField(r),
			zap.Int("status", out.status),
			zap.Duration("seconds", took), zap.Int("bytes", out.bytes), zap.String("address", out.caller.Address),
			zap.String("actor", out.caller.Name), zap.String("tenant", out.caller.Tenant))
	}
}

func (c *chain) serve(w *reply, r *http.Request, route Route) {
	caller, authErr := c.Authenticator.Identify(r)
	caller.Address, caller.RequestID = w.caller.Address, w.caller.RequestID
	w.route, w.caller = route, caller
	r = r.WithContext(identity.With(r.Context(), caller))
	if err := c.checkAndHandle(w, r, route, authErr); err != nil {
		w.stopReading(r)
		problem := Explain(r.Context(), c.Authz, err)
		maps.Copy(w.Header(), problem.header)
		if w.status == 0 {
			route.Refuse(w, r, problem)
		}
	}
}

// checkAndHandle takes a request through the checks, cheapest first, and on to its handler.
// authErr is why the caller could not be identified.
func (c *chain) checkAndHandle(w *reply, r *http.Request, route Route, authErr error) (err error) {
	defer func() {
		cause := recover()
		if cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it the same way
			panic(cause)
		}
		if cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, zap.Stack("").String)
		}
	}()
	if err := c.browser.checkHost(r); err != nil {
		return err
	}
	if c.browser.isPreflight(r) {
		answerPreflight(w)
		return nil
	}
	// Before the limits, so that a web page cannot spend the allowance of the user whose browser shows it.
	if err := c.browser.checkSite(r, w.caller); err != nil {
		return err
	}
	client := w.caller.Client()
	if err := c.rates[route.Rate].Take(client, time.Now()); err != nil {
		return err
	}
	if authErr != nil && (route.Access != Anyone || !apierr.Is(authErr, apierr.Unauthorized)) {
		return authErr
	}
	if err := c.Authz.Require(r.Context(), route.Access.Role(), route.Pattern); err != nil {
		return err
	}
	if route.Rate != Probe || r.ContentLength != 0 {
		if err := c.requests.Take(client, 1); err != nil {
			return err
		}
		defer c.requests.Return(client, 1)
	}
	held, err := c.readBody(r, client)
	defer c.bodyBytes.Return(client, held)
	if err != nil {
		return err
	}
	further, err := c.takeFurtherCalls(r, route, client)
	if err != nil {
		return err
	}
	defer c.requests.Return(client, further)
	route.Handler.ServeHTTP(w, r)
	return nil
}

// takeFurtherCalls counts a batch's calls after the first against the client's limits, and returns their number.
func (c *chain) takeFurtherCalls(r *http.Request, route Route, client string) (int, error) {
	if route.Calls == nil {
		return 0, nil
	}
	body, _ := io.ReadAll(r.Body) // it is in memory
	r.Body = io.NopCloser(bytes.NewReader(body))
	calls, err := route.Calls(body)
	if err != nil || calls <= 1 {
		return 0, err
	}
	for range calls - 1 {
		if err := c.rates[route.Rate].Take(client, time.Now()); err != nil {
			return 0, err
		}
	}
	return calls - 1, c.requests.Take(client, calls-1)
}
