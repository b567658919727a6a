package server

import (
	"context"
	"fmt"
	"os"
	"time"

	"go.uber.org/zap"

	"baleen/internal/ops"
	"baleen/internal/ops/identity"
	"baleen/internal/retry"
	"baleen/internal/run"
	"baleen/internal/server/collectionfile"
	"baleen/internal/service"
)

const declareRetryDelay = 30 * time.Second

// readDeclared returns the collections of BALEEN_COLLECTIONS_FILE.
func readDeclared(env *service.Env) ([]ops.Definition, error) {
	if env.API.CollectionsFile == "" {
		return nil, nil
	}
	var declared []ops.Definition
	file, err := os.Open(env.API.CollectionsFile)
	if err == nil {
		defer file.Close()
		declared, err = collectionfile.Read(file, env.Environ)
	}
	if err != nil {
		return nil, service.BadSettings(fmt.Errorf("BALEEN_COLLECTIONS_FILE: %w", err))
	}
	return declared, nil
}

// declare sets the declared collections up, and tries again those that fail. Replicas may do so at the same time.
func (d *deps) declare(ctx context.Context) {
	ctx = identity.With(ctx, identity.Caller{Name: "collections-file", Tenant: run.DefaultTenant, Role: identity.Admin})
	pending := d.declared
	for len(pending) > 0 {
		var failed []ops.Definition
		for _, definition := range pending {
			if ctx.Err() != nil {
				return
			}
			if _, err := d.ops.Define(ctx, definition); err != nil {
				d.env.Log.Error("cannot set up a collection", zap.String("collection", definition.Name), zap.Error(err))
				failed = append(failed, definition)
			}
		}
		pending = failed
		if len(pending) > 0 {
			_ = retry.Sleep(ctx, declareRetryDelay) // the loop sees the end of ctx
		}
	}
}
