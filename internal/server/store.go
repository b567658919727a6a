package server

import (
	"context"
	"net/http"
	"time"

	"go.uber.org/zap"

	"baleen/internal/retry"
	"baleen/internal/service"
	"baleen/internal/service/storage"
	"baleen/pkg/objstore"
)

const storeRetryDelay = 2 * time.Second

// AwaitStore opens the store, and waits for one that is down. Meanwhile it answers /healthz, and all else with 503.
func AwaitStore(ctx context.Context, env *service.Env) (objstore.Store, error) {
	listener, err := Listen(env)
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	server, _ := startHTTP(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/healthz" {
			http.Error(w, "waiting for the store", http.StatusServiceUnavailable)
		}
	}), env.Log)
	defer server.Close()
	for {
		store, err := storage.Open(ctx, env)
		if !objstore.IsOutage(err) {
			return store, err
		}
		env.Log.Warn("waiting for the store", zap.Error(err))
		if err := retry.Sleep(ctx, storeRetryDelay); err != nil {
			return nil, err
		}
	}
}
