package worker

import (
	"cmp"
	"time"

	"baleen/internal/bus"
	"baleen/internal/run/login"
	"baleen/internal/service"
	"baleen/internal/service/rawdir"
	"baleen/pkg/fetch"
)

// FromSettings returns a worker whose jobs get drainTime to finish after a shutdown.
func FromSettings(env *service.Env, conn *bus.Conn, drainTime time.Duration) (*Worker, error) {
	g, err := env.NewGuard()
	if err != nil {
		return nil, err
	}
	raw, err := rawdir.Open(env)
	if err != nil {
		return nil, err
	}
	w := env.Worker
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
