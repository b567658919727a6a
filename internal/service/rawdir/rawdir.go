// Package rawdir opens the folder of raw pages that the settings name.
package rawdir

import (
	"fmt"

	"baleen/internal/service"
	"baleen/pkg/objstore/raw"
)

// Open returns the place of raw retention, or nil if it is off.
func Open(env *service.Env) (*raw.Store, error) {
	if env.Worker.RawDir == "" {
		return nil, nil
	}
	store, err := raw.Open(env.Worker.RawDir, env.Store.Dir)
	if err != nil {
		return nil, service.BadSettings(fmt.Errorf("BALEEN_RAW_DIR: %w", err))
	}
	return store, nil
}
