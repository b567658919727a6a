// Package s3test starts a SeaweedFS server on loopback for a test.
package s3test

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"

	"baleen/internal/testkit/proc"
)

const startTimeout = 3 * time.Minute

// Server is a running S3 server, with the keys of an identity that may do anything.
type Server struct{ Endpoint, AccessKey, SecretKey string }

// Credentials returns the server's keys in the form that minio-go takes.
func (s Server) Credentials() *credentials.Credentials {
	return credentials.NewStaticV4(s.AccessKey, s.SecretKey, "")
}

// Identity is a further user of the server.
type Identity struct {
	Name, AccessKey, SecretKey string
	// Actions are in SeaweedFS's own form, such as "Read:bucket".
	Actions []string
	// Policy is an IAM policy document in JSON, or empty.
	Policy string
}

// Start runs weed from PATH until the test ends. It takes about 20 seconds, nearly all of it idle.
// Without weed it skips the test, or fails it when CI=true.
func Start(t testing.TB, identities ...Identity) Server {
	t.Helper()
	weed, err := exec.LookPath("weed")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("SeaweedFS (weed) is not on PATH, and CI needs it")
	}
	if err != nil {
		t.Skip("SeaweedFS (weed) is not on PATH")
	}

	dir := t.TempDir()
	admin := Identity{
		Name: "admin", AccessKey: rand.Text(), SecretKey: rand.Text(),
		Actions: []string{"Admin", "Read", "Write", "List", "Tagging"},
	}
	if err := writeConfig(dir, append([]Identity{admin}, identities...)); err != nil {
		t.Fatal(err)
	}
	ports, addresses := portFlags(t)
	// Not "weed mini": its admin server listens on every interface, whatever -ip.bind says.
	process := proc.Start(t, []string{"WEED_MASTER_VOLUME_GROWTH_COPY_1=1", "HOME=" + dir}, append([]string{
		weed, "-logtostderr", "server", "-s3", "-dir=" + dir,
		"-s3.config=" + filepath.Join(dir, "s3.json"), "-s3.iam.config=" + filepath.Join(dir, "iam.json"),
		"-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.peers=none", "-master.telemetry=false", "-s3.port.iceberg=0",
		"-master.volumeSizeLimitMB=1024", "-volume.max=100",
	}, ports...)...)

	server := Server{Endpoint: "http://" + addresses["s3.port"], AccessKey: admin.AccessKey, SecretKey: admin.SecretKey}
	if err := prepare(server.Endpoint, "http://"+addresses["filer.port"], process.Exited()); err != nil {
		t.Fatal(err)
	}
	return server
}

func writeConfig(dir string, identities []Identity) error {
	type object = map[string]any
	var users, policies []object
	for _, id := range identities {
		user := object{
			"name":        id.Name,
			"credentials": []object{{"accessKey": id.AccessKey, "secretKey": id.SecretKey}},
			"actions":     id.Actions,
		}
		if id.Policy != "" {
			user["policyNames"] = []string{id.Name}
			policies = append(policies, object{"name": id.Name, "document": json.RawMessage(id.Policy)})
		}
		users = append(users, user)
	}
	for name, content := range map[string]object{
		"s3.json":  {"identities": users},
		"iam.json": {"policies": policies, "policy": object{"defaultEffect": "Deny", "storeType": "memory"}},
	} {
		data, err := json.Marshal(content)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// portFlags finds a free port for each of the server's listeners, and returns the addresses by flag.
func portFlags(t testing.TB) (flags []string, addresses map[string]string) {
	t.Helper()
	addresses = map[string]string{}
	for _, service := range []string{"master", "volume", "filer", "s3"} {
		for _, flag := range []string{service + ".port", service + ".port.grpc"} {
			listener := proc.Listen(t)
			defer listener.Close() // held to the end, so that no port is picked twice
			flags = append(flags, fmt.Sprintf("-%s=%d", flag, listener.Addr().(*net.TCPAddr).Port))
			addresses[flag] = listener.Addr().String()
		}
	}
	return flags, addresses
}

// filerRules puts all buckets in one collection of volumes, so a new bucket needs none of its own.
const filerRules = `{"locations": [{"locationPrefix": "/buckets/", "collection": "objects"}]}`

// prepare sets filerRules and waits until the server takes writes. After the first one, a new
// master holds them all back until it is 15 seconds old.
func prepare(s3, filer string, exited <-chan struct{}) error {
	deadline := time.After(startTimeout)
	poll := time.Tick(50 * time.Millisecond)
	for _, done := range []func() bool{
		func() bool { return status(http.MethodGet, s3+"/status", "") == http.StatusOK },
		func() bool {
			return status(http.MethodPut, filer+"/etc/seaweedfs/filer.conf", filerRules) == http.StatusCreated
		},
		func() bool { return status(http.MethodPut, filer+"/ready", "x") == http.StatusCreated },
	} {
		for !done() {
			select {
			case <-exited:
				return errors.New("weed exited while starting")
			case <-deadline:
				return fmt.Errorf("weed was not ready after %v", startTimeout)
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
