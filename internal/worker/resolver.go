package worker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"go.uber.org/zap"
	"golang.org/x/net/http/httpguts"

	"baleen/internal/run"
	"baleen/internal/run/scope"
)

const (
	resolverTimeout  = 5 * time.Second
	maxResolverReply = 16 << 10
	maxHintedHeader  = 256
)

// resolver is the operator's endpoint. The operator chose its address, so it is not guarded; its answers are untrusted.
type resolver struct {
	url    string
	client *http.Client
}

// question holds only what a caller typed or a scan passed.
type question struct {
	URL         string  `json:"url"`
	Via         run.Via `json:"via"`
	Depth       int     `json:"depth"`
	MarkdownURL string  `json:"markdownUrl,omitempty"`
}

type hint struct {
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
}

func newResolver(url string) *resolver {
	if url == "" {
		return nil
	}
	return &resolver{url: url, client: &http.Client{
		Timeout:       resolverTimeout,
		Transport:     &http.Transport{MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (r *resolver) ask(ctx context.Context, q question) (answer hint, ok bool) {
	body, err := json.Marshal(q)
	if err != nil {
		return answer, false
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return answer, false
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := r.client.Do(request)
	if err != nil {
		return answer, false
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return answer, response.StatusCode == http.StatusNoContent
	}
	return answer, json.NewDecoder(io.LimitReader(response.Body, maxResolverReply)).Decode(&answer) == nil
}

// suggestion asks the resolver for a better address. Fetching it goes through the guard, the scope and
// robots.txt like any other, and if it fails there the whole suggestion is dropped.
func (v *visit) suggestion(ctx context.Context) (c candidate, ok bool) {
	if v.resolver == nil {
		return c, false
	}
	answer, ok := v.resolver.ask(ctx, question{URL: v.url.WithoutFragment().String(), Via: v.job.Via, Depth: v.job.Depth, MarkdownURL: v.job.Alternate})
	if !ok {
		v.log.Warn("the resolver gave no usable answer", zap.String("run_id", v.job.Run), zap.Stringer("document_id", v.job.ID))
		return c, false
	}
	c = candidate{url: cmp.Or(answer.URL, v.job.URL), header: http.Header{}, selection: run.ByResolver}
	for name, value := range answer.Headers {
		name = http.CanonicalHeaderKey(name)
		if (name == "Accept" || name == "Accept-Language") && len(value) <= maxHintedHeader && httpguts.ValidHeaderFieldValue(value) {
			c.header.Set(name, value)
		}
	}
	return c, !v.holdsSecret(c.url) && (len(c.header) > 0 || scope.Canonical(c.url) != scope.Canonical(v.job.URL))
}
