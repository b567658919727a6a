package worker

import (
	"cmp"
	"fmt"
	"os"
	"time"

	"baleen/internal/bus"
	"baleen/internal/run/login"
	"baleen/internal/service"
	"baleen/internal/service/rawdir"
	"baleen/internal/worker/document/converter"
	"baleen/pkg/fetch"
)

// FromSettings returns a worker whose jobs get drainTime to finish after a shutdown.
// The running binary must handle `converter`.
func FromSettings(env *service.Env, conn *bus.Conn, drainTime time.Duration) (*Worker, error) {
	g, err := env.NewGuard()
	if err != nil {
		return nil, err
	}
	rendering, err := renderConfig(env)
	if err != nil {
		return nil, err
	}
	raw, err := rawdir.Open(env)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program, which is also the converter: %w", err)
	}
	w, d := env.Worker, env.Documents
	// Half of the open files are for sites. The rest are for lookups, NATS and, in a local command, the store.
	conns := openFileLimit() / 2
	return New(Config{
		Slots:           min(w.Slots, conns/2),
		BytesInFlight:   int64(w.BytesInFlight),
		MaxSecurityText: int(env.General.MaxSecurityText),
		MaxLinks:        w.MaxLinks,
		IgnoreRobots:    w.IgnoreRobots,
		SealKey:         login.Key(env.General.SealKey),
		ResolverURL:     w.ResolverURL,
		DrainTime:       drainTime,
		Raw:             raw,
		Render:          rendering,
		Documents: DocumentConfig{MaxBytes: int64(d.MaxBytes), MaxPages: d.MaxPages, Converters: converter.Config{
			Command: []string{self, "converter"}, Processes: d.Processes, Timeout: d.Timeout, MaxMemory: int64(d.Memory),
		}},
		Fetch: fetch.Config{
			UserAgent:      w.UserAgent,
			ConnectTimeout: w.ConnectTimeout,
			RequestTimeout: w.RequestTimeout,
			MaxBytes:       int64(w.MaxPageBytes),
			MaxRedirects:   cmp.Or(w.MaxRedirects, -1), // to fetch, 0 means the default
			MaxConns:       conns,
			AllowDowngrade: w.AllowDowngrade,
		},
	}, g, conn, env.Log, env.Registry), nil
}
