package checkspan

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/caarlos0/env/v11"
	"github.com/dustin/go-humanize"

	"baleen/pkg/secrets"
)

// settings are read with the prefix BALEEN_. Lists are separated by commas.
type settings struct {
	Channel        string   `env:"EXFIL_CHANNEL"`
	MaxBytes       string   `env:"EXFIL_MAX_BYTES" envDefault:"4MiB"`
	Mode           string   `env:"EXFIL_MODE" envDefault:"normal"`
	AuditLog       string   `env:"EXFIL_AUDIT_LOG"`
	Session        string   `env:"EXFIL_SESSION"`
	Hostnames      []string `env:"HOSTNAMES"`
	HomeMarkers    []string `env:"HOME_MARKERS"`
	HomePrefixes   []string `env:"HOME_PREFIXES"`
	SystemPrefixes []string `env:"SYSTEM_PREFIXES"`
	Workspace      string   `env:"WORKSPACE"`
}

const largestLimit = 1 << 30

// guard returns the guard that the settings describe. An error names a setting, never its value.
func (s settings) guard(environ []string) (secrets.Guard, error) {
	limit, err := humanize.ParseBytes(strings.TrimSpace(s.MaxBytes))
	if err != nil || limit == 0 || limit > largestLimit {
		return secrets.Guard{}, errors.New("BALEEN_EXFIL_MAX_BYTES must be a size from 1 to 1GiB")
	}
	mode := strings.ToLower(strings.TrimSpace(s.Mode))
	if mode != "normal" && mode != "restricted" {
		return secrets.Guard{}, errors.New("BALEEN_EXFIL_MODE must be normal or restricted")
	}
	workspace, err := s.workspace()
	if err != nil {
		return secrets.Guard{}, err
	}
	host := secrets.DeriveHost(environ, workspace)
	host.Prefixes = append(host.Prefixes, trimmed(s.HomePrefixes)...)
	for _, name := range trimmed(append(s.Hostnames, s.HomeMarkers...)) {
		if strings.ContainsAny(name, `/\`) {
			host.Prefixes = append(host.Prefixes, name)
		}
		host.Names = append(host.Names, name)
	}
	if len(s.SystemPrefixes) > 0 {
		host.SystemPrefixes = trimmed(s.SystemPrefixes)
	}
	return secrets.Guard{Host: host, MaxBytes: int(limit), Restricted: mode == "restricted"}, nil
}

func readSettings(environ []string) (settings, error) {
	return env.ParseAsWithOptions[settings](env.Options{Prefix: "BALEEN_", Environment: env.ToMap(environ)})
}

// workspace returns the folder that was set, or the root of the enclosing Git repository, or the
// current folder.
func (s settings) workspace() (string, error) {
	start, err := filepath.Abs(s.Workspace)
	if info, statErr := os.Stat(start); err != nil || statErr != nil || !info.IsDir() {
		return "", errors.New("BALEEN_WORKSPACE must name a folder")
	}
	for dir := start; s.Workspace == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		}
	}
	return start, nil
}

func trimmed(list []string) []string {
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return list
}
