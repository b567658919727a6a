package s3test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"baleen/internal/testkit/proc"
)

// Identity is a further user of the server.
type Identity struct {
	Name, AccessKey, SecretKey string
	// Actions are in SeaweedFS's own form, such as "Read:bucket".
	Actions []string
	// Policy is an IAM policy document in JSON, or empty.
	Policy string
}

// StartSeaweedFS runs weed from PATH until the test ends. It takes about 20 seconds, nearly all of it idle.
func StartSeaweedFS(t testing.TB, identities ...Identity) Server {
	t.Helper()
	weed := proc.Find(t, "weed")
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
	return await(exited,
		func() bool { return status(http.MethodGet, s3+"/status", "") == http.StatusOK },
		func() bool {
			return status(http.MethodPut, filer+"/etc/seaweedfs/filer.conf", filerRules) == http.StatusCreated
		},
		func() bool { return status(http.MethodPut, filer+"/ready", "x") == http.StatusCreated },
	)
}
