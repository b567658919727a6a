package cli

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"baleen/internal/run"
	"baleen/internal/run/runstore"
	"baleen/pkg/objstore"
)

func TestACommandThatReadsWritesNothingToS3(t *testing.T) {
	t.Setenv("AWS_ACCESS_KEY_ID", "access")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "secret")
	s3 := gofakes3.New(s3mem.New()).Server()
	writable := httptest.NewServer(s3)
	defer writable.Close()
	readOnly := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			t.Errorf("got %s %s", r.Method, r.URL.Path)
		}
		s3.ServeHTTP(w, r)
	}))
	defer readOnly.Close()

	objects, err := objstore.OpenS3(t.Context(), objstore.S3Config{Endpoint: writable.URL})
	if err != nil {
		t.Fatal(err)
	}
	defer objects.Close()
	info := &run.Info{
		Ref: run.Ref{Tenant: run.DefaultTenant, ID: run.NewID(time.Now())}, Kind: run.KindCrawl, Status: run.Running,
		Request: run.Request{URLs: []string{"https://a.example/"}},
	}
	if _, err := runstore.New(objects).Create(t.Context(), info, nil, "test"); err != nil {
		t.Fatal(err)
	}
	for _, command := range []string{"runs", "status latest"} {
		var stdout, stderr strings.Builder
		code := Run(
			t.Context(),
			strings.Fields(command),
			[]string{"BALEEN_S3_ENDPOINT=" + readOnly.URL},
			strings.NewReader(""),
			&stdout,
			&stderr,
		)
		if code != 0 || !strings.Contains(stdout.String(), info.ID) {
			t.Errorf("%s: exit %d, %q, %q", command, code, &stdout, &stderr)
		}
	}
}
