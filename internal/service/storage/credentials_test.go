package storage

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"baleen/internal/service"
)

func TestASourceOfS3KeysThatFailsIsNamedAndNothingIsSentUnsigned(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"good":    "[default]\naws_access_key_id = filed\naws_secret_access_key = krill\n",
		"keyless": "[default]\nregion = eu-west-1\n",
		"broken":  "[default]\naws_secret_access_key krill\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const nothing, unsigned = "no request", "unsigned"
	for _, c := range []struct{ variables, sent, problem string }{
		{"", unsigned, "403"},
		{"AWS_ACCESS_KEY_ID=given AWS_SECRET_ACCESS_KEY=krill AWS_SHARED_CREDENTIALS_FILE=good", "given", "403"},
		{"AWS_SHARED_CREDENTIALS_FILE=good AWS_WEB_IDENTITY_TOKEN_FILE=absent", "filed", "403"},
		{"AWS_SHARED_CREDENTIALS_FILE=broken", nothing, "profile"},
		{"AWS_SHARED_CREDENTIALS_FILE=keyless", nothing, "profile"},
		{"AWS_PROFILE=absent", nothing, "profile"},
		{"AWS_WEB_IDENTITY_TOKEN_FILE=absent", nothing, "from the role: open absent"},
	} {
		t.Run(c.variables, func(t *testing.T) {
			setAWSVariables(t, c.variables)
			var sent atomic.Value
			sent.Store(nothing)
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if _, scope, signed := strings.Cut(r.Header.Get("Authorization"), "Credential="); signed {
					sent.Store(strings.Split(scope, "/")[0])
				} else {
					sent.Store(unsigned)
				}
				w.WriteHeader(http.StatusForbidden)
			}))
			defer server.Close()
			env, err := service.NewEnv([]string{"BALEEN_S3_ENDPOINT=" + server.URL}, io.Discard, true)
			if err != nil {
				t.Fatal(err)
			}
			_, err = Open(t.Context(), env)
			if err == nil || !strings.Contains(err.Error(), c.problem) || strings.Contains(err.Error(), "krill") ||
				sent.Load() != c.sent {
				t.Errorf("sent %v, and got %v", sent.Load(), err)
			}
		})
	}
}

// setAWSVariables leaves only these NAME=value pairs set, with the working folder as the home folder.
func setAWSVariables(t *testing.T, variables string) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for variable := range strings.FieldsSeq("HOME=. USERPROFILE=. " + variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}
