package worker

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"go.uber.org/zap"
	"golang.org/x/net/http/httpguts"

	"baleen/internal/run"
	"baleen/internal/run/scope"
)

const (
	resolverTimeout    = 5 * time.Second
	maxResolverReply   = 16 << 10
	maxSuggestedHeader = 256
)

// resolver is an endpoint that may suggest another address for a page. The operator chose it, so requests to it
// skip the guard. Its replies are untrusted.
type resolver struct {
	url    string
	client *http.Client
}

// resolverQuery holds only what a caller typed or a scan passed.
type resolverQuery struct {
	URL         string  `json:"url"`
	Via         run.Via `json:"via"`
	Depth       int     `json:"depth"`
	MarkdownURL string  `json:"markdownUrl,omitempty"`
}

type resolverReply struct {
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

// ask returns an empty reply if the resolver has no suggestion.
func (r *resolver) ask(ctx context.Context, query resolverQuery) (reply resolverReply, err error) {
	body, _ := json.Marshal(query) // strings and numbers always encode
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := r.client.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		err = json.NewDecoder(io.LimitReader(response.Body, maxResolverReply)).Decode(&reply)
	case http.StatusNoContent:
	default:
		err = fmt.Errorf("status %d", response.StatusCode)
	}
	return reply, err
}

// askResolver asks for a better address. Fetching it goes through the guard, the scope and
// robots.txt like any other, and if it fails there the whole suggestion is dropped.
func (j *jobRun) askResolver(ctx context.Context) (c candidate, ok bool) {
	if j.resolver == nil {
		return c, false
	}
	reply, err := j.resolver.ask(ctx, resolverQuery{
		URL: j.url.WithoutFragment().String(), Via: j.job.Via, Depth: j.job.Depth, MarkdownURL: j.job.Alternate,
	})
	if err != nil { // not logged, since it may quote the reply or the resolver's URL
		j.log.Warn("the resolver gave no usable answer",
			zap.String("run_id", j.job.Run), zap.Stringer("document_id", j.job.ID))
		return c, false
	}
	c = candidate{url: cmp.Or(reply.URL, j.job.URL), header: http.Header{}, selection: run.ByResolver}
	for name, value := range reply.Headers {
		name = http.CanonicalHeaderKey(name)
		allowed := name == "Accept" || name == "Accept-Language"
		if allowed && len(value) <= maxSuggestedHeader && httpguts.ValidHeaderFieldValue(value) {
			c.header.Set(name, value)
		}
	}
	differs := len(c.header) > 0 || scope.Canonical(c.url) != scope.Canonical(j.job.URL)
	return c, differs && !j.containsSecret(c.url)
}
