package wiring

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"time"

	"baleen/internal/bus"
	"baleen/internal/frontier"
	"baleen/internal/scanpool"
	"baleen/internal/scanproc"
	"baleen/internal/schedule"
	"baleen/internal/seal"
	"baleen/internal/worker"
	"baleen/pkg/fetch"
	"baleen/pkg/objstore"
)

// FrontierConfig returns the settings of a frontier that keeps to the runs it is given.
func (e *Env) FrontierConfig() frontier.Config {
	f := e.Frontier
	return frontier.Config{
		Pacing: schedule.Config{HostConcurrency: f.HostConcurrency, HostRPS: f.HostRPS, RetryDelay: f.RetryDelay},
		Policy: e.Policy.Verdict(), SealKey: seal.Key(e.General.SealKey), MaxRuns: f.MaxRuns, Lifetime: time.Duration(f.RunLifetime),
		OwnServices: slices.Concat(listenAddresses(e.General.Listen), endpoints(e.Store.Endpoint)),
	}
}

// OpenRaw returns the place of raw retention, or nil if it is off.
func (e *Env) OpenRaw() (*objstore.Raw, error) {
	if e.Worker.RawDir == "" {
		return nil, nil
	}
	raw, err := objstore.OpenRaw(e.Worker.RawDir, e.Store.Dir)
	if err != nil {
		return nil, BadSettings(fmt.Errorf("BALEEN_RAW_DIR: %w", err))
	}
	return raw, nil
}

// NewWorker returns a worker whose jobs get drainTime to finish after a shutdown.
func (e *Env) NewWorker(conn *bus.Conn, drainTime time.Duration) (*worker.Worker, error) {
	g, err := e.NewGuard()
	if err != nil {
		return nil, err
	}
	raw, err := e.OpenRaw()
	if err != nil {
		return nil, err
	}
	w := e.Worker
	return worker.New(worker.Config{
		Slots: w.Slots, BytesInFlight: int64(w.BytesInFlight), MaxSecurityText: int(e.General.MaxSecurityText), MaxLinks: w.MaxLinks,
		IgnoreRobots: w.IgnoreRobots, SealKey: seal.Key(e.General.SealKey), ResolverURL: w.ResolverURL, DrainTime: drainTime, Raw: raw,
		Fetch: fetch.Config{
			UserAgent: w.UserAgent, ConnectTimeout: w.ConnectTimeout, RequestTimeout: w.RequestTimeout,
			MaxBytes: int64(w.MaxPageBytes), MaxRedirects: cmp.Or(w.MaxRedirects, -1), AllowDowngrade: w.AllowDowngrade,
		},
	}, g, conn, e.Log, e.Registry), nil
}

// ScannerError says that a scanner is missing or failed its start-up probe.
type ScannerError struct{ error }

func (e ScannerError) Unwrap() error { return e.error }

// StartScanPool probes the scanners and starts answering. The running binary must handle `scanner serve`.
func (e *Env) StartScanPool(ctx context.Context, conn *bus.Conn) (*scanpool.Pool, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := e.ScanPool
	pool, err := scanpool.Start(ctx, scanproc.Config{
		Scanners: p.Scanners, Self: []string{self, "scanner", "serve"}, RuleFiles: p.RuleFiles, Timeout: p.Timeout,
		Size: cmp.Or(p.Processes, runtime.GOMAXPROCS(0)), MaxText: int(e.General.MaxSecurityText),
	}, conn, e.Log, e.Registry)
	if err != nil {
		return nil, ScannerError{fmt.Errorf("BALEEN_SCANNER: %w", err)}
	}
	return pool, nil
}
