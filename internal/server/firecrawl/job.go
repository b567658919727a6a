package firecrawl

import (
	"net/http"
	"net/url"
	"strings"

	"baleen/internal/run"
)

// kind is a kind of job, named by its route.
type kind string

const (
	crawl kind = "/v2/crawl"
	batch kind = "/v2/batch/scrape"
)

// job is a run as Firecrawl's clients see it. Its id is the run's, with an ending that spells the formats. So a job
// needs no state of its own.
type job struct {
	kind    kind
	runID   string
	formats formats
}

// with makes a handler for the job that a path names.
func (k kind) with(handle func(*http.Request, job) (any, error)) handler {
	return func(r *http.Request) (any, error) {
		runID, asked := splitJobID(r.PathValue("id"))
		return handle(r, job{kind: k, runID: runID, formats: asked})
	}
}

func (j job) id() string { return j.runID + j.formats.suffix() }

// address returns the job's URL as the caller reaches it.
// The X-Forwarded headers need not be trusted, since only their sender gets the result.
func (j job) address(r *http.Request, below, cursor string) string {
	prefix := strings.TrimSuffix(r.Header.Get("X-Forwarded-Prefix"), "/")
	u := url.URL{Scheme: "http", Host: r.Host, Path: prefix + string(j.kind) + "/" + j.id() + below}
	if r.TLS != nil || strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https") {
		u.Scheme = "https"
	}
	if cursor != "" {
		u.RawQuery = url.Values{"cursor": {cursor}}.Encode()
	}
	return u.String()
}

func statusOf(info *run.Info) string {
	switch {
	case info.Status == run.Running:
		return "scraping"
	case info.Status == run.Cancelled:
		return "cancelled"
	case info.Failed():
		return "failed"
	default:
		return "completed"
	}
}

// cancel answers with the job's own status if it had ended, from which the SDKs tell that nothing was cancelled.
func (s *service) cancel(r *http.Request, j job) (any, error) {
	info, err := s.ops.Cancel(r.Context(), j.runID)
	if !info.Ended() { // it is still stopping
		info.Status = run.Cancelled
	}
	return struct {
		Success bool   `json:"success"`
		Status  string `json:"status"`
	}{true, statusOf(&info)}, err
}

// active lists the crawls that are going, among the tenant's newest runs.
func (s *service) active(r *http.Request) (any, error) {
	const newest = 200
	type entry struct {
		ID     string `json:"id"`
		Tenant string `json:"teamId"`
		URL    string `json:"url"`
	}
	runs, _, err := s.ops.List(r.Context(), "", newest)
	crawls := []entry{}
	for _, info := range runs {
		if !info.Ended() && info.Kind == run.KindCrawl {
			crawls = append(crawls, entry{info.ID, info.Tenant, info.Request.URLs[0]})
		}
	}
	return struct {
		Success bool    `json:"success"`
		Crawls  []entry `json:"crawls"`
	}{true, crawls}, err
}
