package checkspan

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"baleen/internal/config"
	"baleen/pkg/secrets"
)

const maxBytesCeiling = 1 << 30

// newGuard returns the guard that the settings describe. An error names a setting, never its value.
func newGuard(s config.CheckSpan, environ []string) (secrets.Guard, error) {
	limit, err := humanize.ParseBytes(strings.TrimSpace(s.MaxBytes))
	if err != nil || limit == 0 || limit > maxBytesCeiling {
		return secrets.Guard{}, errors.New("BALEEN_EXFIL_MAX_BYTES must be a size from 1 to 1GiB")
	}
	mode := strings.ToLower(strings.TrimSpace(s.Mode))
	if mode != "normal" && mode != "restricted" {
		return secrets.Guard{}, errors.New("BALEEN_EXFIL_MODE must be normal or restricted")
	}
	workspace, err := findWorkspace(s.Workspace)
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

// findWorkspace returns the folder that was set, or the root of the enclosing Git repository, or the
// current folder.
func findWorkspace(setting string) (string, error) {
	start, err := filepath.Abs(setting)
	if info, statErr := os.Stat(start); err != nil || statErr != nil || !info.IsDir() {
		return "", errors.New("BALEEN_WORKSPACE must name a folder")
	}
	for dir := start; setting == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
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
