package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
)

// Unknown returns the variables that look like ours, in any case, and are not.
func Unknown(environ []string) []string {
	given := env.ToMap(environ)
	for _, s := range new(Settings).List() {
		delete(given, s.Name)
	}
	for _, name := range []string{ // check-span reads these for itself
		"EXFIL_CHANNEL", "EXFIL_MAX_BYTES", "EXFIL_MODE", "EXFIL_AUDIT_LOG", "EXFIL_SESSION",
		"HOSTNAMES", "HOME_MARKERS", "HOME_PREFIXES", "SYSTEM_PREFIXES", "WORKSPACE",
	} {
		delete(given, Prefix+name)
	}
	unknown := []string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if strings.HasPrefix(strings.ToUpper(name), Prefix) {
			unknown = append(unknown, name)
		}
	}
	return unknown
}
