// Package s3test starts a real S3 server on loopback for a test.
package s3test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

const startTimeout = 3 * time.Minute

// Server is a running S3 server, with the keys of an identity that may do anything.
type Server struct{ Endpoint, AccessKey, SecretKey string }

// Credentials returns the server's keys in the form that minio-go takes.
func (s Server) Credentials() *credentials.Credentials {
	return credentials.NewStaticV4(s.AccessKey, s.SecretKey, "")
}

// Start runs the server that the variable S3TEST_SERVER names: seaweedfs, which is the default, or minio.
func Start(t testing.TB) Server {
	t.Helper()
	switch name := os.Getenv("S3TEST_SERVER"); name {
	case "", "seaweedfs":
		return StartSeaweedFS(t)
	case "minio":
		return StartMinIO(t)
	default:
		t.Fatalf("S3TEST_SERVER is %q, and must be seaweedfs or minio", name)
		return Server{}
	}
}

// await polls each of a starting server's conditions in turn, until it holds.
func await(exited <-chan struct{}, conditions ...func() bool) error {
	deadline := time.After(startTimeout)
	poll := time.Tick(50 * time.Millisecond)
	for _, holds := range conditions {
		for !holds() {
			select {
			case <-exited:
				return errors.New("the S3 server exited while starting")
			case <-deadline:
				return fmt.Errorf("the S3 server was not ready after %v", startTimeout)
			case <-poll:
			}
		}
	}
	return nil
}

// status returns the status of the answer to a request, or 0 if there is none.
func status(method, url, body string) int {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return 0
	}
	request.Close = true
	response, err := (&http.Client{Timeout: 30 * time.Second}).Do(request)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}
