package checkspan_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"baleen/internal/cli/checkspan"
	"baleen/pkg/secrets"
)

func newKey() string { return fmt.Sprintf("ghp_%x", sha256.Sum256([]byte("seed")))[:40] }

func run(args, payload string, environ ...string) (code int, output string) {
	var out strings.Builder
	code = checkspan.Run(strings.Fields(args), environ, strings.NewReader(payload), &out, &out)
	return code, out.String()
}

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestFlagsAndSettingsChooseTheExitCode(t *testing.T) {
	t.Chdir(t.TempDir())
	key := newKey()
	const file = "--channel file-write"
	for _, c := range []struct {
		args, setting, payload string
		code                   int
		want                   string
	}{
		{file, "", "hello", 0, "ALLOW\n"},
		{file, "", key, 0, "SANITIZE_SECRET_REDACT"},
		{"--channel git-commit-message", "", key, 2, "BLOCK_SECRET_EMISSION"},
		{"--channel shell-stdout --json", "", key, 3, "ASK_SECRET_EMISSION"},
		{"--json --channel " + key, "", "hello", 2, "unknown channel"},
		{"", "", "hello", 2, "give --channel"},
		{"--" + key, "", "", 1, "unknown flag"},
		{file + " " + key, "", "", 1, "standard input"},
		{"--help", "", "", 0, "--path FILE"},
		{"", "BALEEN_EXFIL_CHANNEL=shell-stdout", key, 3, "ASK"},
		{file, "BALEEN_EXFIL_CHANNEL=shell-stdout", key, 0, "SANITIZE"},
		{file, "BALEEN_EXFIL_MAX_BYTES=5", "hello", 0, "ALLOW"},
		{file, "BALEEN_EXFIL_MAX_BYTES=4", "hello", 2, "BLOCK_OUTPUT_UNSCANNABLE"},
		{file, "BALEEN_EXFIL_MAX_BYTES=lots", "hello", 2, "BALEEN_EXFIL_MAX_BYTES"},
		{file, "", "/data/box7/a", 3, "ASK_PATH_EMISSION"},
		{file, "BALEEN_EXFIL_MODE=RESTRICTED", "/data/box7/a", 0, "SANITIZE_PATH_REWRITE"},
		{file, "BALEEN_EXFIL_MODE=loose", "hello", 2, "BALEEN_EXFIL_MODE"},
		{file, "BALEEN_HOSTNAMES=box6, box7", "/data/box7/a", 0, "path/host-absolute"},
		{file, "BALEEN_HOME_MARKERS=box7", "/data/box7/a", 0, "path/host-absolute"},
		{file, "BALEEN_HOME_PREFIXES=/data", "/data/box7/a", 0, "path/host-absolute"},
		{file, "BALEEN_SYSTEM_PREFIXES=/data", "/data/box7/a", 0, "path/system"},
		{file, "BALEEN_SYSTEM_PREFIXES=/data", "/etc/hosts", 3, "path/generic-absolute"},
		{file, "BALEEN_WORKSPACE=absent", "hello", 2, "BALEEN_WORKSPACE"},
		{file, "BALEEN_EXFIL_AUDIT_LOG=absent/log", key, 1, "BALEEN_EXFIL_AUDIT_LOG"},
	} {
		code, out := run(c.args, c.payload, c.setting)
		if code != c.code || !strings.Contains(out, c.want) ||
			strings.Contains(out, key[4:12]) {
			t.Errorf("%+v: exit %d, %q", c, code, out)
		}
	}
}

func TestThePrintedPlanRewritesThePayloadAndIsAudited(t *testing.T) {
	t.Chdir(t.TempDir())
	payload := "clé " + newKey() + "\n"
	for range 2 {
		var printed struct {
			Plan   []secrets.Edit
			PlanID string
		}
		_, out := run("--channel llm-request --json", payload, "BALEEN_EXFIL_AUDIT_LOG=log", "BALEEN_EXFIL_SESSION=s1")
		if err := json.Unmarshal([]byte(out), &printed); err != nil {
			t.Fatal(err)
		}
		if got := string(secrets.Apply([]byte(payload), printed.Plan)); got != "clé REDACTED-github-token\n" {
			t.Errorf("got %q", got)
		}
		log, _ := os.ReadFile("log")
		if strings.Count(string(log), `"plan_id":"`+printed.PlanID) != 1 ||
			!strings.Contains(string(log), `"session":"s1"`) {
			t.Errorf("the log is %s", log)
		}
	}
	if log, _ := os.ReadFile("log"); strings.Count(string(log), "\n") != 2 {
		t.Errorf("the log is %s", log)
	}
}

func TestTheAllowFileIsReadFromTheWorkspaceRootOnly(t *testing.T) {
	root := t.TempDir()
	write(t, filepath.Join(root, ".git"), "")
	write(t, filepath.Join(root, secrets.AllowFile), "[paths]\nignore = docs/*.md")
	write(t, filepath.Join(root, "docs", secrets.AllowFile), "[rules]\ndisable = *")
	t.Chdir(filepath.Join(root, "docs"))
	for target, want := range map[string]int{"a.md": 0, "a.txt": 2, "../a.md": 2} {
		if code, out := run("--channel git-push-payload --path "+target, newKey()); code != want {
			t.Errorf("%s: exit %d, %q", target, code, out)
		}
	}
	write(t, filepath.Join(root, secrets.AllowFile), "[paths]\nignore = docs/*.md\n[oops]")
	code, out := run("--channel git-push-payload --path a.md", newKey())
	if code != 2 ||
		!strings.Contains(out, "line 3") {
		t.Errorf("with a broken file: exit %d, %q", code, out)
	}
}

func TestInputThatCannotBeReadIsAnError(t *testing.T) {
	var out strings.Builder
	code := checkspan.Run([]string{"--channel", "file-write"}, nil, iotest.ErrReader(errors.New("closed")), &out, &out)
	if code != 1 {
		t.Errorf("exit %d, %q", code, out.String())
	}
}
