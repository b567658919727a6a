// Package client calls a frontier's /v1 API. It implements tenantops.Operations.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"baleen/internal/apierr"
	"baleen/internal/config"
	"baleen/internal/ops"
	"baleen/internal/ops/identity"
	"baleen/internal/retry"
	"baleen/internal/run"
)

const (
	// A call that is safe to repeat outlasts a restart of a replica behind a load balancer, and a short rate limit.
	maxAttempts  = 4
	retryDelay   = 250 * time.Millisecond
	maxRetryWait = 5 * time.Second
	// replyTimeout is above the longest that the server waits for a page.
	replyTimeout = ops.MaxOpenTimeout + time.Minute
)

// Client is safe for concurrent use. The API's errors come back as *apierr.Error.
type Client struct {
	base, token string
	tenant      string
	http        *http.Client
}

// New returns a client of the frontier at serverURL. Without a scheme that is https, or http on loopback.
func New(serverURL, token string) (*Client, error) {
	base, token := strings.TrimSpace(serverURL), strings.TrimSpace(token)
	if !strings.Contains(base, "://") {
		base = schemeFor(base) + base
	}
	if !config.IsPlainHTTP(base) || strings.ContainsAny(base, "?#") {
		return nil, apierr.Errorf(apierr.Invalid,
			"the server must be an http or https URL with no user, password or query, such as http://127.0.0.1:8787")
	}
	if !httpguts.ValidHeaderFieldValue(token) {
		return nil, apierr.Errorf(apierr.Invalid, "the token has a control character in it")
	}
	base = strings.TrimSuffix(strings.TrimRight(base, "/"), "/v1")
	return &Client{base: base, token: token, http: &http.Client{
		Timeout: replyTimeout,
		// A redirect would turn a POST into a GET, or take a login elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// For returns a client that acts for a tenant. The default tenant stands for the token's own,
// and only the operator's token may name another.
func (c *Client) For(tenant string) *Client {
	bound := *c
	bound.tenant = tenant
	return &bound
}

func schemeFor(address string) string {
	u, err := url.Parse("//" + address)
	if err != nil {
		return ""
	}
	if addr, _ := netip.ParseAddr(u.Hostname()); addr.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost") {
		return "http://"
	}
	return "https://"
}

// call is one request to the API.
type call struct {
	method, path string
	query        url.Values
	body         any
	// idempotencyKey makes a POST safe to repeat.
	idempotencyKey string
	// repeatable marks a POST that is safe to repeat without a key.
	repeatable bool
	// stream, if set, takes the body of an export.
	stream io.Writer
}

func send[T any](ctx context.Context, c *Client, r call) (result T, err error) {
	repeatable := r.method == http.MethodGet || r.idempotencyKey != "" || r.repeatable
	for attempt := 1; ; attempt++ {
		wait, err := c.try(ctx, r, &result)
		if wait == 0 || wait > maxRetryWait || attempt == maxAttempts || !repeatable {
			return result, err
		}
		if err := retry.Sleep(ctx, wait); err != nil {
			return result, err
		}
	}
}

// try returns a wait if the call may work after that time.
func (c *Client) try(ctx context.Context, r call, result any) (wait time.Duration, err error) {
	request, err := c.request(ctx, r)
	if err != nil {
		return 0, err
	}
	response, err := c.http.Do(request)
	if err == nil && r.stream != nil && isStream(response) {
		defer response.Body.Close()
		return 0, c.copyStream(ctx, r.stream, response.Body)
	}
	var data []byte
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(response.Body)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	switch {
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case err != nil:
		return retryDelay, apierr.Errorf(apierr.Unavailable, "cannot reach the server at %s: %v", c.base, err)
	case r.stream != nil: // it was refused
	case response.StatusCode == http.StatusNoContent:
		return 0, nil
	case response.StatusCode/100 == 2:
		if err := json.Unmarshal(data, result); err == nil {
			return 0, nil
		}
	}
	return retryWait(r, response), c.apiError(response.StatusCode, data)
}

// retryWait returns how long to wait before a refused call is repeated, or 0 if that would not help.
func retryWait(r call, response *http.Response) time.Duration {
	switch response.StatusCode {
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return retryDelay
	case http.StatusTooManyRequests:
		seconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
		if err == nil && r.idempotencyKey == "" {
			return time.Duration(seconds) * time.Second
		}
	}
	return 0
}

// apiError returns the error that a response's body holds.
func (c *Client) apiError(status int, body []byte) error {
	refusal := new(apierr.Error)
	if err := json.Unmarshal(body, refusal); err != nil || refusal.Kind == "" || refusal.Message == "" {
		return apierr.Errorf(apierr.Unavailable,
			"the server at %s answered %d, and not as a Baleen frontier does: check its address", c.base, status)
	}
	if refusal.Kind == apierr.Unauthorized {
		refusal.Message = fmt.Sprintf("the server at %s needs a valid token: set BALEEN_API_TOKEN, "+
			"or to review, BALEEN_REVIEWER_TOKEN", c.base)
	}
	return refusal
}

func (c *Client) request(ctx context.Context, r call) (*http.Request, error) {
	var body bytes.Buffer
	if r.body != nil {
		encoder := json.NewEncoder(&body)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(r.body); err != nil {
			return nil, fmt.Errorf("encoding the request: %w", err)
		}
	}
	request, err := http.NewRequestWithContext(ctx, r.method, c.base+"/v1"+r.path, &body)
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = r.query.Encode()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Baleen/"+config.Version)
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if c.tenant != "" && c.tenant != run.DefaultTenant {
		request.Header.Set(identity.TenantHeader, c.tenant)
	}
	if r.idempotencyKey != "" {
		request.Header.Set("Idempotency-Key", r.idempotencyKey)
	}
	return request, nil
}
