package firecrawl_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"baleen/internal/run"
	"baleen/internal/testkit/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }

// reply has the members of all replies that the tests look at.
type reply struct {
	ID, URL, Status, Next, Warning string
	InvalidURLs                    []string
	Crawls                         []struct{ ID string }
	Data                           []document
	Links                          []struct{ URL, Title string }
	Errors                         []struct{ URL, Code string }
}

type document struct {
	Markdown       string
	ChangeTracking struct{ ChangeStatus string }
	Metadata       struct{ SourceURL, Error string }
}

// call sends a request as an admin, and wants it to succeed.
func call(t *testing.T, s *apitest.Server, line, body string, headers ...string) (r reply) {
	t.Helper()
	if err := json.Unmarshal(
		[]byte(s.Call(apitest.Admin, line, body, headers...).Want(http.StatusOK).Body),
		&r,
	); err != nil {
		t.Fatal(err)
	}
	return r
}

// finish starts a job, and returns its path once it has ended.
func finish(t *testing.T, s *apitest.Server, route, body string) string {
	t.Helper()
	id := call(t, s, "POST "+route, body).ID
	s.Await(apitest.Admin, id[:len(run.NewID(time.Now()))]) // the rest spells the formats
	return route + "/" + id
}

// withURL is a request's body: a URL, and other members.
func withURL(address string, members ...string) string {
	return "{" + strings.Join(append(members, fmt.Sprintf(`"url":%q`, address)), ",") + "}"
}

func batchOf(urls ...string) string {
	body, _ := json.Marshal(map[string]any{"urls": urls})
	return string(body)
}

// serving returns the URL of a site that gives one body for every path.
func serving(t *testing.T, contentType, body string) string {
	site := httptest.NewServer(always(contentType, body))
	t.Cleanup(site.Close)
	return site.URL
}

func always(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/robots.txt" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	}
}
