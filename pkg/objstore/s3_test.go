package objstore_test

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"baleen/pkg/objstore"
)

// meddler stands in front of a fake S3 server.
type meddler func(w http.ResponseWriter, r *http.Request, s3 http.Handler)

func startFake(t *testing.T, meddle meddler) string {
	s3 := gofakes3.New(s3mem.New()).Server()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if meddle == nil {
			s3.ServeHTTP(w, r)
		} else {
			meddle(w, r, s3)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func openS3(t testing.TB, config objstore.S3Config) objstore.Store {
	t.Helper()
	store, err := objstore.OpenS3(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	_, _ = io.WriteString(w, "<Error><Code>"+code+"</Code><Message>words of the server</Message></Error>")
}

func TestRunsLieWhereTheLayoutSaysWithTheirContentTypes(t *testing.T) {
	for single, location := range map[string]string{"": "crawl-acme-" + run, "all": "all/acme/" + run} {
		endpoint := startFake(t, nil)
		b := openS3(
			t,
			objstore.S3Config{Endpoint: endpoint + "/", Prefix: "crawl", SingleBucket: single},
		).Bucket(
			objstore.Name{Tenant: "acme", Run: run},
		)
		must(t, b.Create(t.Context()))
		if b.Location() != "s3://"+location {
			t.Errorf("location %s", b.Location())
		}
		for key, want := range map[string]string{
			"accepted/a.md": "text/markdown; charset=utf-8", "run.json": "application/json",
			"manifest.jsonl": "application/x-ndjson",
		} {
			must(t, b.Add(t.Context(), objects(key)...))
			response, err := http.Get(endpoint + "/" + location + "/" + key)
			must(t, err)
			must(t, response.Body.Close())
			if got := response.Header.Get("Content-Type"); response.StatusCode != http.StatusOK || got != want {
				t.Errorf("%s: %d, %s", key, response.StatusCode, got)
			}
		}
	}
}

func TestAServerThatIgnoresConditionsIsRefused(t *testing.T) {
	_, err := objstore.OpenS3(
		t.Context(),
		objstore.S3Config{Endpoint: startFake(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
			r.Header.Del("If-None-Match")
			s3.ServeHTTP(w, r)
		})},
	)
	wantMessage(t, err, "does not honour conditional writes")
}

func TestAServerThatChecksConditionsBeforeItLocksIsRefused(t *testing.T) {
	var meetings sync.Map
	_, err := objstore.OpenS3(
		t.Context(),
		objstore.S3Config{Endpoint: startFake(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
			if r.Header.Get("If-None-Match") != "" { // two writers of a key pass the check before either writes
				value, second := meetings.LoadOrStore(r.URL.Path, make(chan struct{}))
				met := value.(chan struct{})
				if second {
					close(met)
				}
				<-met
				r.Header.Del("If-None-Match")
			}
			s3.ServeHTTP(w, r)
		})},
	)
	wantMessage(t, err, "does not honour conditional writes")
}

func TestAddSurvivesALostReplyAndACollision(t *testing.T) {
	var tries atomic.Int32
	b := create(
		t,
		openS3(t, objstore.S3Config{Endpoint: startFake(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
			if r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, "/journal/1") {
				switch tries.Add(1) {
				case 1:
					refuse(w, http.StatusConflict, "ConditionalRequestConflict")
					return
				case 2:
					s3.ServeHTTP(httptest.NewRecorder(), r)
					panic(http.ErrAbortHandler)
				}
			}
			s3.ServeHTTP(w, r)
		})}),
	)
	must(t, b.Add(t.Context(), objects("journal/1")...))
	if tries.Load() != 3 {
		t.Errorf("%d tries", tries.Load())
	}
}

func TestAReachedBucketQuotaIsNamed(t *testing.T) {
	store := openS3(
		t,
		objstore.S3Config{Endpoint: startFake(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
			if r.Method == http.MethodPut && strings.Contains(r.URL.Path, run) {
				refuse(w, http.StatusBadRequest, "TooManyBuckets")
				return
			}
			s3.ServeHTTP(w, r)
		})},
	)
	wantError(t, store.Bucket(objstore.Name{Tenant: "acme", Run: run}).Create(t.Context()), objstore.ErrQuota)
}

func TestErrorsCarryNoWordsOfTheServer(t *testing.T) {
	_, err := objstore.OpenS3(
		t.Context(),
		objstore.S3Config{Endpoint: startFake(t, func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			refuse(w, http.StatusTeapot, "words of the server")
		})},
	)
	if err == nil || strings.Contains(err.Error(), "words") || !strings.Contains(err.Error(), "418") {
		t.Errorf("got %v", err)
	}
}

func TestASilentServerGivesAnError(t *testing.T) {
	endpoint := startFake(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, r.Body)
		if strings.HasSuffix(r.URL.Path, "/half") {
			w.Header().Set("Last-Modified", time.Now().UTC().Format(http.TimeFormat))
			w.Header().Set("Content-Length", "10")
			_, _ = io.WriteString(w, "half")
			_ = http.NewResponseController(w).Flush()
		}
		<-r.Context().Done()
	})
	store, err := objstore.OpenS3WithoutProbe(objstore.S3Config{Endpoint: endpoint, Timeout: 100 * time.Millisecond})
	must(t, err)
	ctx, b := t.Context(), store.Bucket(objstore.Name{})
	_, listErr := list(ctx, b, "", "")
	_, getErr := b.Get(ctx, "a")
	_, readErr := objstore.ReadAll(ctx, b, "half")
	for _, err := range []error{
		listErr, getErr, readErr, b.Create(ctx), b.Remove(ctx), b.Delete(ctx, "a"),
		b.Add(ctx, objects("a")...), b.Put(ctx, "a", strings.NewReader("a")),
	} {
		wantMessage(t, err, "did not answer in time")
	}
}

func TestACAFileIsTrusted(t *testing.T) {
	t.Parallel()
	server := httptest.NewUnstartedServer(gofakes3.New(s3mem.New()).Server())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	_, err := objstore.OpenS3(t.Context(), objstore.S3Config{Endpoint: server.URL})
	wantMessage(t, err, "certificate")

	caFile := filepath.Join(t.TempDir(), "ca.pem")
	must(
		t,
		os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600),
	)
	create(t, openS3(t, objstore.S3Config{Endpoint: server.URL, CAFile: caFile}))
}

func TestBadS3SettingsAreNamed(t *testing.T) {
	endpoint := startFake(t, nil)
	secure := strings.Replace(endpoint, "http", "https", 1)
	for want, config := range map[string]objstore.S3Config{
		"must be a URL":      {Endpoint: strings.TrimPrefix(endpoint, "http://")},
		"only a scheme":      {Endpoint: endpoint + "/bucket"},
		"bucket prefix":      {Endpoint: endpoint, Prefix: "Crawl"},
		"1 to 16":            {Endpoint: endpoint, Prefix: strings.Repeat("a", 17)},
		"invalid name":       {Endpoint: endpoint, SingleBucket: "a/b"},
		"not https":          {Endpoint: endpoint, CAFile: "ca.pem"},
		"no PEM certificate": {Endpoint: secure, CAFile: "s3_test.go"},
	} {
		_, err := objstore.OpenS3(t.Context(), config)
		wantMessage(t, err, want)
	}
}
