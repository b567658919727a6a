package clients_test

import (
	"os"
	"os/exec"
	"testing"

	"baleen/internal/testkit/apitest"
)

// needChromium returns the browser's path, or skips the test. In CI it fails instead.
func needChromium(t *testing.T) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("Chromium is not on PATH")
	}
	t.Skip("needs Chromium on PATH")
	return ""
}

func TestABrowserCanCrawlWatchAndRead(t *testing.T) {
	needNode(t)
	chromium := needChromium(t)
	t.Parallel()
	const reviewer = "reviewer-token-for-tests"
	server := startServer(t, apitest.Tokens("BALEEN_REVIEWER_TOKEN="+reviewer)...)
	runNode(
		t,
		[]string{
			"CHROMIUM=" + chromium,
			"SERVER=" + server,
			"ADMIN=" + apitest.Admin,
			"VIEWER=" + apitest.Viewer,
			"REVIEWER=" + reviewer,
			"HOME=" + t.TempDir(),
		},
		"web.mjs",
	)
}
