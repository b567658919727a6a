package clients_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

var interpreter = filepath.Join(".venv", "bin", "python")

// needPython skips a test unless the clients of requirements.txt are installed. In CI it fails instead.
func needPython(t *testing.T) {
	t.Helper()
	_, err := os.Stat(interpreter)
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs `python3 -m venv .venv && .venv/bin/pip install -r requirements.txt` in integration/clients")
	}
}

// python returns the command for a script or a module, with nothing in its environment but PATH, a HOME and env.
func python(t *testing.T, env []string, args ...string) *exec.Cmd {
	for _, arg := range append(args, "requirements.txt") {
		_, _ = os.Stat(arg) // tells go test's cache of the file
	}
	cmd := exec.CommandContext(t.Context(), interpreter, args...)
	cmd.Env = append(slices.Clip(env), "PATH="+os.Getenv("PATH"), "HOME="+t.TempDir())
	return cmd
}

func TestThePythonScriptsAreCleanAndWellTyped(t *testing.T) {
	needPython(t)
	t.Parallel()
	scripts, _ := filepath.Glob("*.py")
	scripts = append(scripts, chromaExample)
	for _, check := range [][]string{
		{"-m", "ruff", "check", "--no-cache", "--line-length=120"},
		{"-m", "ruff", "format", "--no-cache", "--line-length=120", "--check"},
		// Reading the clients' own types would take minutes.
		{"-m", "mypy", "--strict", "--allow-subclassing-any", "--no-site-packages", "--ignore-missing-imports",
			"--cache-dir=" + os.DevNull},
	} {
		if output, err := python(t, nil, slices.Concat(check, scripts)...).CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", check[1], err, output)
		}
	}
}
