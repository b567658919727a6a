package scanpool

import (
	"context"
	"fmt"
	"os"

	"baleen/internal/bus"
	"baleen/internal/scanpool/scanproc"
	"baleen/internal/service"
)

// ScannerError says that a scanner is missing or failed its start-up probe.
type ScannerError struct{ error }

func (e ScannerError) Unwrap() error { return e.error }

// FromSettings probes the scanners and starts answering. The running binary must handle `scanner serve`.
func FromSettings(ctx context.Context, env *service.Env, conn *bus.Conn) (*Pool, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program, which is also the bundled scanner: %w", err)
	}
	pool, err := Start(ctx, scanproc.Config{
		Scanners:  env.ScanPool.Scanners,
		Self:      []string{self, "scanner", "serve"},
		RuleFiles: env.ScanPool.RuleFiles,
		Timeout:   env.ScanPool.Timeout,
		Size:      env.ScanPool.Processes,
		MaxText:   int(env.General.MaxSecurityText),
	}, conn, env.Log, env.Registry)
	if err != nil {
		return nil, ScannerError{fmt.Errorf("BALEEN_SCANNER: %w", err)}
	}
	return pool, nil
}
