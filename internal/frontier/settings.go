package frontier

import (
	"time"

	"baleen/internal/frontier/schedule"
	"baleen/internal/run/login"
	"baleen/internal/service"
)

// FromSettings returns the settings of a frontier that keeps to the runs it is given.
func FromSettings(env *service.Env) Config {
	f := env.Frontier
	return Config{
		Pacing: schedule.Config{HostConcurrency: f.HostConcurrency, HostRPS: f.HostRPS, RetryDelay: f.RetryDelay},
		Policy: env.Policy.Verdict(), SealKey: login.Key(env.General.SealKey), MaxRuns: f.MaxRuns, Lifetime: time.Duration(f.RunLifetime),
		OwnServices: env.FrontierAddresses(),
	}
}
