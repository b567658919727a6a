package objstore_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/minio/minio-go/v7/pkg/credentials"

	"baleen/pkg/objstore"
)

func TestAServerThatHangsUpIsAnOutageAndAWrongSettingIsNot(t *testing.T) {
	t.Parallel()
	hangUp := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	plain, untrusted := httptest.NewServer(hangUp), httptest.NewTLSServer(hangUp)
	defer plain.Close()
	defer untrusted.Close()
	for endpoint, outage := range map[string]bool{
		plain.URL: true, untrusted.URL: false, strings.Replace(plain.URL, "http", "https", 1): false,
	} {
		_, err := objstore.OpenS3(t.Context(), objstore.S3Config{
			Endpoint:    endpoint,
			Region:      "us-east-1",
			Prefix:      "baleen",
			Credentials: credentials.NewStaticV4("access", "secret", ""),
		})
		if err == nil || objstore.IsOutage(err) != outage {
			t.Errorf("%s: %v", endpoint, err)
		}
	}
}
