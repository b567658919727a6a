package proc

import (
	"os"
	"os/exec"
	"testing"
)

// Find returns a program on PATH. Without it the test is skipped, or fails when CI=true.
func Find(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("%s is not on PATH, and CI needs it", name)
	}
	if err != nil {
		t.Skipf("%s is not on PATH", name)
	}
	return path
}
