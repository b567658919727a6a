package frontier

import (
	"time"

	"baleen/internal/frontier/schedule"
	"baleen/internal/run/login"
	"baleen/internal/service"
)

// FromSettings returns the Config of a frontier that drives only the runs that are submitted or resumed through it.
func FromSettings(env *service.Env) Config {
	f := env.Frontier
	return Config{
		Pacing: schedule.Config{
			HostConcurrency: f.HostConcurrency, HostRPS: f.HostRPS, RetryDelay: f.RetryDelay, URLMemory: int64(f.URLMemory),
		},
		Policy:      env.Policy.Verdict(),
		SealKey:     login.Key(env.General.SealKey),
		LastingKey:  login.Lasting(env.General.SealKey, env.SealKeyMadeUp),
		OwnServices: env.FrontierAddresses(),
		MaxRuns:     f.MaxRuns,
		Lifetime:    time.Duration(f.RunLifetime),
		MaxStale:    time.Duration(f.MaxStale),
	}
}
