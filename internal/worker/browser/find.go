package browser

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Find returns the path of an installed browser, or "". The headless shells come first, as they cost least.
func Find() string {
	names := []string{
		"chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome",
		"google-chrome-stable", "chrome",
	}
	for _, name := range append(names, usualPlaces()...) {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func usualPlaces() (paths []string) {
	var folders, programs []string
	switch runtime.GOOS {
	case "darwin":
		folders = []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")}
		for _, app := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			programs = append(programs, app+".app/Contents/MacOS/"+app)
		}
	case "windows":
		folders = []string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LocalAppData")}
		programs = []string{
			`Chromium\Application\chrome.exe`, `Google\Chrome\Application\chrome.exe`,
			`Microsoft\Edge\Application\msedge.exe`,
		}
	}
	for _, program := range programs {
		for _, folder := range folders {
			if filepath.IsAbs(folder) {
				paths = append(paths, filepath.Join(folder, program))
			}
		}
	}
	return paths
}
