package s3test

import (
	"crypto/rand"
	"net/http"
	"testing"

	"baleen/internal/testkit/proc"
)

// StartMinIO runs minio from PATH until the test ends.
func StartMinIO(t testing.TB) Server {
	t.Helper()
	minio := proc.Find(t, "minio")
	address := proc.Addresses(t, 1)[0]
	server := Server{Endpoint: "http://" + address, AccessKey: rand.Text()[:20], SecretKey: rand.Text()}
	env := []string{
		"HOME=" + t.TempDir(), "MINIO_ROOT_USER=" + server.AccessKey, "MINIO_ROOT_PASSWORD=" + server.SecretKey,
		// The console would listen on every interface, and the check for updates would leave the machine.
		"MINIO_BROWSER=off", "MINIO_UPDATE=off",
	}
	process := proc.Start(t, env, minio, "server", "--quiet", "--address", address, t.TempDir())
	takesWrites := func() bool {
		return status(http.MethodGet, server.Endpoint+"/minio/health/cluster", "") == http.StatusOK
	}
	if err := await(process.Exited(), takesWrites); err != nil {
		t.Fatal(err)
	}
	return server
}
