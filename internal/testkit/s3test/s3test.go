// Package s3test starts a SeaweedFS server on loopback for a test.
package s3test

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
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

// Identity is a further user of the server.
type Identity struct {
	Name, AccessKey, SecretKey string
	// Actions are in SeaweedFS's own form, such as "Read:bucket".
	Actions []string
	// Policy is an IAM policy document in JSON, or empty.
	Policy string
}

// Start runs weed from PATH until the test ends. Without weed it skips the test, or fails it when CI=true.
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
	config := filepath.Join(dir, "s3.json")
	if err := writeConfig(config, append([]Identity{admin}, identities...)); err != nil {
		t.Fatal(err)
	}
	ports, s3Address := portFlags(t)
	cmd := exec.Command(weed, append([]string{
		"-logtostderr", "mini", "-dir=" + dir, "-s3.config=" + config,
		"-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-admin.ui=false", "-webdav=false", "-s3.port.iceberg=0",
		"-master.telemetry=false",
		// Each bucket needs a volume, and there is room for free space divided by this size.
		"-master.volumeSizeLimitMB=32",
	}, ports...)...)
	// By default a new bucket's first write waits for several volumes to be made.
	cmd.Env = []string{"WEED_MASTER_VOLUME_GROWTH_COPY_1=1", "HOME=" + dir}
	cmd.Dir = dir

	server := Server{Endpoint: "http://" + s3Address, AccessKey: admin.AccessKey, SecretKey: admin.SecretKey}
	logFile := filepath.Join(dir, "weed.log")
	if err := awaitReady(server.Endpoint, run(t, cmd, logFile)); err != nil {
		log, _ := os.ReadFile(logFile)
		t.Fatalf("%v\n%s", err, log)
	}
	return server
}

func writeConfig(path string, identities []Identity) error {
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
			policies = append(policies, object{"name": id.Name, "content": id.Policy})
		}
		users = append(users, user)
	}
	data, err := json.Marshal(object{"identities": users, "policies": policies})
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// portFlags finds a free port for each of the server's listeners, and returns the S3 address too.
func portFlags(t testing.TB) (flags []string, s3Address string) {
	t.Helper()
	for _, service := range []string{"master", "volume", "filer", "admin", "s3"} {
		for _, flag := range []string{"port", "port.grpc"} {
			listener := listen(t)
			defer listener.Close() // held to the end, so that no port is picked twice
			flags = append(flags, fmt.Sprintf("-%s.%s=%d", service, flag, listener.Addr().(*net.TCPAddr).Port))
			if service == "s3" && flag == "port" {
				s3Address = listener.Addr().String()
			}
		}
	}
	return flags, s3Address
}

// listen stays below the ports that the system hands out, so that no other test's
// connection takes the port in the seconds before the server binds it.
func listen(t testing.TB) net.Listener {
	t.Helper()
	const first, count, tries = 10000, 20000, 100
	for range tries {
		if listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", first+mathrand.IntN(count))); err == nil {
			return listener
		}
	}
	t.Fatal("no free port on loopback")
	return nil
}

// run starts cmd, kills it when the test ends, and returns a channel that closes when it exits.
func run(t testing.TB, cmd *exec.Cmd, logFile string) <-chan struct{} {
	t.Helper()
	log, err := os.Create(logFile)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = dieWithParent()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-exited
	})
	return exited
}

func awaitReady(endpoint string, exited <-chan struct{}) error {
	client := http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	deadline := time.After(startTimeout)
	poll := time.Tick(50 * time.Millisecond)
	for {
		if response, err := client.Get(endpoint + "/status"); err == nil {
			_ = response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return nil
			}
		}
		select {
		case <-exited:
			return errors.New("weed exited while starting")
		case <-deadline:
			return fmt.Errorf("weed was not ready after %v", startTimeout)
		case <-poll:
		}
	}
}
