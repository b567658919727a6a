// Package clients_test runs the clients that users have, from npm and PyPI, against the built binary.
package clients_test

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"baleen/internal/testkit/binaries"
	"baleen/internal/testkit/proc"
)

// needNode skips a test unless Node.js and the clients are installed. In CI it fails instead.
func needNode(t *testing.T) {
	t.Helper()
	_, err := exec.LookPath("node")
	if err == nil {
		_, err = os.Stat(filepath.Join("node_modules", ".package-lock.json"))
	}
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs Node.js, and `npm ci` in integration/clients")
	}
}

// runNode runs a script with nothing in its environment but PATH and env.
func runNode(t *testing.T, env []string, script string) {
	t.Helper()
	if _, err := os.Stat(script); err != nil { // this also tells go test's cache of the script
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", script)
	node.Env = append(slices.Clip(env), "PATH="+os.Getenv("PATH"))
	if output, err := node.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

// crawlSettings let Baleen reach a loopback site at any pace, on a slow machine too.
func crawlSettings() []string {
	return []string{
		"BALEEN_ALLOW_CIDRS=127.0.0.1/32",
		"BALEEN_HOST_RPS=0",
		"BALEEN_SCANNER_TIMEOUT=1m",
		"BALEEN_REQUEST_TIMEOUT=5m",
	}
}

// startServer runs `baleen serve` until the test ends, and returns its URL.
func startServer(t testing.TB, settings ...string) string {
	t.Helper()
	address := proc.Addresses(t, 1)[0]
	server := proc.Start(
		t,
		append(crawlSettings(), settings...),
		binaries.Path(t, "baleen"),
		"serve",
		"--listen",
		address,
		"--out",
		t.TempDir(),
	)
	proc.Await(t, "the server", func() bool {
		select {
		case <-server.Exited():
			t.Fatal("the server has exited")
		default:
		}
		response, err := http.Get("http://" + address + "/readyz")
		if err != nil {
			return false
		}
		defer response.Body.Close()
		return response.StatusCode == http.StatusOK
	})
	return "http://" + address
}

func TestTheScriptsAreWellTyped(t *testing.T) {
	needNode(t)
	t.Parallel()
	if scripts, _ := filepath.Glob("*.mjs"); len(scripts) == 0 {
		t.Fatal("there are no scripts")
	}
	runNode(t, nil, filepath.Join("node_modules", "typescript", "bin", "tsc"))
}
