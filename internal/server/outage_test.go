package server_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"baleen/internal/server/apiv1/body"
	"baleen/internal/testkit/apitest"
)

// outage is a server error that the S3 client does not try again.
const outage = http.StatusInsufficientStorage

// startOnS3 starts a server whose store answers with a status when a path holds the text in failing, if that is set.
func startOnS3(t *testing.T, status int) (s *apitest.Server, failing *atomic.Pointer[string]) {
	failing = new(atomic.Pointer[string])
	s3 := gofakes3.New(s3mem.New()).Server()
	store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if part := failing.Load(); part != nil && strings.Contains(r.URL.Path, *part) {
			w.WriteHeader(status)
			return
		}
		s3.ServeHTTP(w, r)
	}))
	t.Cleanup(store.Close)
	s = apitest.Start(t, apitest.Tokens("BALEEN_STORE_DIR=", "BALEEN_S3_ENDPOINT="+store.URL,
		"AWS_ACCESS_KEY_ID=test-key", "AWS_SECRET_ACCESS_KEY=test-secret")...)
	t.Cleanup(func() { failing.Store(nil) })
	return s, failing
}

func TestAStoreThatIsDownIsA503OnEveryRouteThatNeedsIt(t *testing.T) {
	t.Parallel()
	site := apitest.NewSite(t)
	s, failing := startOnS3(t, outage)
	id := s.Crawl(apitest.Admin, site.URL+"/page/1").ID
	page := apitest.Decode[body.PageList](s.Call(apitest.Admin, "GET /v1/runs/"+id+"/pages", "")).Pages[0].ID.String()
	failing.Store(new("/"))
	var calls sync.WaitGroup
	for pattern, row := range routeCases {
		admin := row.want[len(row.want)-1]
		open := row.want[0] != http.StatusUnauthorized
		if open || admin >= http.StatusBadRequest || pattern == "GET /v1/me" || pattern == "POST /mcp" {
			continue
		}
		calls.Go(func() {
			if reply := row.send(s, apitest.Admin, pattern, id, page, site); reply.Status != http.StatusServiceUnavailable {
				t.Errorf("%s: %d %.200s", pattern, reply.Status, reply.Body)
			}
		})
	}
	calls.Wait()
}

func TestNoChangeIsAnsweredAsDoneBeforeItsAuditEntryIsStored(t *testing.T) {
	t.Parallel()
	site := apitest.NewSite(t)
	s, failing := startOnS3(t, outage)
	id := s.Crawl(apitest.Admin, site.URL+"/page/1").ID
	failing.Store(new("/audit/"))
	var calls sync.WaitGroup
	for _, pattern := range []string{"POST /v1/runs", "POST /v1/open", "DELETE /v1/runs/{id}", "POST /auth/token"} {
		row := routeCases[pattern]
		row.body = strings.Replace(row.body, "a-wrong-token", apitest.Admin, 1)
		calls.Go(func() {
			reply := row.send(s, apitest.Admin, pattern, id, "", site)
			refused := reply.Status == http.StatusServiceUnavailable && strings.Contains(reply.Body, "audit entry")
			if !refused || reply.Header.Get("Set-Cookie") != "" {
				t.Errorf("%s: %d %.200s", pattern, reply.Status, reply.Body)
			}
		})
	}
	calls.Wait()
	failing.Store(nil)
	s.Call(apitest.Admin, "GET /v1/audit", "").Want(http.StatusOK, "page.open", "run.delete", "session.start")
}
