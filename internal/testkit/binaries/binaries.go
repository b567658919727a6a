// Package binaries builds the programs that tests run.
package binaries

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

var built = sync.OnceValues(build)

// Path returns the built "baleen", "frontier", "worker", "scanpool" or "nats-server".
// TEST_BINARIES names a folder of binaries to use instead.
func Path(t testing.TB, name string) string {
	t.Helper()
	dir, err := built()
	if err != nil {
		t.Fatal(err)
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(dir, name)
}

func build() (string, error) {
	if dir := os.Getenv("TEST_BINARIES"); dir != "" {
		return dir, nil
	}
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	// go test reuses a result unless a file that the test looked at has changed.
	for _, sources := range []string{"cmd", "internal", "pkg"} {
		_ = filepath.WalkDir(filepath.Join(root, sources), func(path string, _ fs.DirEntry, _ error) error {
			_, _ = os.Stat(path)
			return nil
		})
	}
	// Test packages share the folder, so each binary is linked once.
	sum := sha256.Sum256([]byte(root))
	dir := filepath.Join(os.TempDir(), fmt.Sprintf("baleen-test-%d-%x", os.Getuid(), sum[:6]))
	unlock, err := lockedfile.MutexAt(dir + ".lock").Lock()
	if err != nil {
		return "", fmt.Errorf("locking the build folder: %w", err)
	}
	defer unlock()
	const natsServer = "github.com/nats-io/nats-server/v2"
	command := exec.Command("go", "build", "-o", dir+string(filepath.Separator), "./cmd/...", natsServer)
	command.Dir = root
	output, err := command.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building the binaries: %w\n%s", err, output)
	}
	return dir, nil
}
