package objstore_test

import (
	"bytes"
	"crypto/md5"
	"encoding/base64"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"baleen/pkg/objstore"
)

// likeCeph compares If-Match with the bare ETag, as Ceph and DigitalOcean Spaces do.
func likeCeph(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
	switch etag := r.Header.Get("If-Match"); {
	case strings.Contains(etag, `"`):
		refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
		return
	case etag != "":
		r.Header.Set("If-Match", `"`+etag+`"`)
	}
	s3.ServeHTTP(w, r)
}

func TestReplaceWorksOnAServerThatTakesOnlyOneFormOfETag(t *testing.T) {
	quotedOnly := func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
		if etag := r.Header.Get("If-Match"); etag != "" && etag[0] != '"' {
			refuse(w, http.StatusPreconditionFailed, "PreconditionFailed")
			return
		}
		s3.ServeHTTP(w, r)
	}
	for _, server := range []meddler{likeCeph, quotedOnly} {
		b := create(t, openS3(t, objstore.S3Config{Endpoint: startFake(t, server)}))
		replaceWaitsForItsConfirmation(t, b)
		replaceLosesToAWriteSinceItBegan(t, b)
	}
}

func TestAServerThatIgnoresOrAlwaysFailsIfMatchIsRefused(t *testing.T) {
	for _, sent := range [][]string{nil, {`"another"`}} {
		endpoint := startFake(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
			if r.Header.Get("If-Match") != "" {
				r.Header["If-Match"] = sent
			}
			s3.ServeHTTP(w, r)
		})
		_, err := objstore.OpenS3(t.Context(), objstore.S3Config{Endpoint: endpoint})
		wantMessage(t, err, "does not honour If-Match")
	}
}

func TestEveryUploadHasTheChecksumThatObjectLockNeeds(t *testing.T) {
	endpoint := startFake(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		sum := md5.Sum(body)
		isUpload := r.Method == http.MethodPut && strings.Contains(strings.Trim(r.URL.Path, "/"), "/")
		if isUpload && r.Header.Get("Content-MD5") != base64.StdEncoding.EncodeToString(sum[:]) {
			refuse(w, http.StatusBadRequest, "InvalidRequest")
			return
		}
		s3.ServeHTTP(w, r)
	})
	b := create(t, openS3(t, objstore.S3Config{Endpoint: endpoint}))
	must(t, b.Put(t.Context(), "empty", strings.NewReader("")))
	must(t, b.Put(t.Context(), "in-parts", bytes.NewReader(make([]byte, 9<<20))))
	replaceWaitsForItsConfirmation(t, b)
}

// R2 answers 429 to a key's second write within a second. The client's own four tries can all fall within that.
func TestASecondWriteOfAKeyOutlastsARateLimit(t *testing.T) {
	t.Parallel()
	const refusals = 4
	var mu sync.Mutex
	writes := map[string]int{}
	endpoint := startFake(t, func(w http.ResponseWriter, r *http.Request, s3 http.Handler) {
		tooSoon := false
		if r.Method == http.MethodPut && r.URL.Path != "/baleen-system/" {
			mu.Lock()
			tooSoon = writes[r.URL.Path]%(refusals+1) != 0
			writes[r.URL.Path]++
			mu.Unlock()
		}
		if tooSoon {
			refuse(w, http.StatusTooManyRequests, "TooManyRequests")
			return
		}
		s3.ServeHTTP(w, r)
	})
	b := create(t, openS3(t, objstore.S3Config{Endpoint: endpoint}))
	replaceWaitsForItsConfirmation(t, b)
	must(t, b.Put(t.Context(), "page", strings.NewReader("again")))
	wantContent(t, b, "page", "again")
}

func TestTheCauseIsNamedThoughHeadBucketHasNoBody(t *testing.T) {
	for _, c := range []struct {
		status             int
		code, region, want string
	}{
		{http.StatusForbidden, "AccessDenied", "us-east-1", "another account has a bucket of this name"},
		{http.StatusForbidden, "RequestTimeTooSkewed", "", "clock"},
		{http.StatusMovedPermanently, "PermanentRedirect", "eu-west-2", "the bucket is in eu-west-2"},
		{http.StatusBadRequest, "AuthorizationHeaderMalformed", "eu-west-2", "the bucket is in eu-west-2"},
		{http.StatusBadRequest, "AuthorizationHeaderMalformed", "words of the server", "check the region"},
	} {
		endpoint := startFake(t, func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
			if r.Method != http.MethodHead && r.Method != http.MethodGet {
				t.Errorf("%s on a bucket that may be another's", r.Method)
			}
			w.Header().Set("X-Amz-Bucket-Region", c.region)
			refuse(w, c.status, c.code)
		})
		_, err := objstore.OpenS3(t.Context(), objstore.S3Config{Endpoint: endpoint})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "words") {
			t.Errorf("%s: %v", c.code, err)
		}
	}
}
