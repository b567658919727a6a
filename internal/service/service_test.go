package service

import (
	"errors"
	"io"
	"strings"
	"testing"

	"baleen/pkg/guard"
	"baleen/pkg/reason"
)

func TestAnOpenedRangeLeavesTheFleetsServicesClosed(t *testing.T) {
	for _, c := range []struct {
		setting, url string
		closed       bool
	}{
		{"BALEEN_NATS_URL=127.0.0.2, tls://127.0.0.3:4333", "http://127.0.0.2:4222/", true},
		{"BALEEN_NATS_URL=127.0.0.2, tls://127.0.0.3:4333", "http://127.0.0.3:4333/", true},
		{"BALEEN_NATS_URL=127.0.0.2", "http://localhost:8787/v1/runs", true},
		{"BALEEN_NATS_URL=127.0.0.2", "http://127.0.0.2:8000/", false},
		{"BALEEN_NATS_URL=", "http://localhost:8787/", false},
		{"BALEEN_LISTEN=:9000", "http://127.0.0.1:9000/", true},
		{"BALEEN_S3_ENDPOINT=https://127.0.0.4", "https://127.0.0.4/", true},
		{"BALEEN_RESOLVER_URL=http://127.0.0.5/resolve", "http://127.0.0.5/", true},
		{"BALEEN_OWN_SERVICES=127.0.0.6:8333", "http://127.0.0.6:8333/", true},
	} {
		env, err := NewEnv([]string{"BALEEN_ALLOW_CIDRS=127.0.0.0/8", c.setting}, io.Discard, true)
		if err != nil {
			t.Fatal(err)
		}
		g, err := env.NewGuard()
		if err != nil {
			t.Fatal(err)
		}
		_, err = g.Check(c.url, guard.Intranet)
		if (err != nil) != c.closed ||
			c.closed && reason.Of(err).Rule != guard.RuleOwnService {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestAWrongSettingStopsTheStartByName(t *testing.T) {
	for _, setting := range []string{
		"BLOCK_HOSTS=10.0.0.1", "BLOCK_HOSTS=*.a.test", "BLOCK_CIDRS=10.0.0.1", "ALLOW_CIDRS=all", "OWN_SERVICES=store",
		"INJECTION_MEDIUM=ignore", "INJECTION_LOW=ignore", "WARN_HANDLING=drop", "SCANNER=,", "SCANNER_TIMEOUT=0s",
		"MAX_PAGE_BYTES=0", "MAX_SECURITY_TEXT=0", "MAX_REDIRECTS=-1", "REQUEST_TIMEOUT=20", "ALLOW_REDIRECT_DOWNGRADE=maybe",
	} {
		name, _, _ := strings.Cut("BALEEN_"+setting, "=")
		_, err := NewEnv([]string{"BALEEN_" + setting}, io.Discard, true)
		if !errors.As(err, new(SettingsError)) ||
			!strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: got %v", setting, err)
		}
	}
}

func TestAMisspeltSettingGetsAWarningWithoutItsValue(t *testing.T) {
	var log strings.Builder
	_, err := NewEnv(
		[]string{"BALEEN_BLOCK_HOST=krill", "baleen_scanner=krill", "BALEEN_HOST_RPS=1", "OTHER=1"},
		&log,
		true,
	)
	if got := log.String(); err != nil || !strings.Contains(got, `["BALEEN_BLOCK_HOST","baleen_scanner"]`) ||
		strings.Contains(got, "krill") {
		t.Errorf("got %q, %v", got, err)
	}
}
