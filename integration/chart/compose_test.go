//go:build slow

package chart

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"baleen/internal/config"
)

func TestComposePassesEveryProxySettingToTheServicesThatConnectOut(t *testing.T) {
	var compose struct {
		Services map[string]struct{ Environment map[string]string }
	}
	if err := yaml.Unmarshal([]byte(readFile(t, composeFile)), &compose); err != nil {
		t.Fatal(err)
	}
	for _, setting := range new(config.Settings).List() {
		if !strings.Contains(setting.Name, "PROXY") {
			continue
		}
		for service, want := range map[string]bool{"frontier": true, "worker": true, "scanpool": false} {
			value := compose.Services[service].Environment[setting.Name]
			if strings.HasPrefix(value, "${"+setting.Name+":-") != want {
				t.Errorf("%s has %s=%q", service, setting.Name, value)
			}
		}
	}
}
