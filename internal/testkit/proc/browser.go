package proc

import (
	"os/exec"
	"testing"
)

// Browser is Find for the browser that costs least.
func Browser(t testing.TB) string {
	t.Helper()
	if path, err := exec.LookPath("chromium-headless-shell"); err == nil {
		return path
	}
	return Find(t, "chromium")
}
