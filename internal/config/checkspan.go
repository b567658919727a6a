package config

import "github.com/caarlos0/env/v11"

// CheckSpan holds the settings of `baleen check-span`, which docs/secrets.md describes. They are apart from
// Settings so that a mistake in either set cannot stop the other's readers. The command checks the values.
type CheckSpan struct {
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

// LoadCheckSpan reads them from NAME=value pairs.
func LoadCheckSpan(environ []string) (CheckSpan, error) {
	return env.ParseAsWithOptions[CheckSpan](env.Options{Prefix: Prefix, Environment: env.ToMap(environ)})
}
