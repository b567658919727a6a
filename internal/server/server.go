// Package server runs a frontier replica: the frontier itself, and every HTTP interface behind one chain.
package server

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/frontier"
	"baleen/internal/ops"
	"baleen/internal/ops/audit"
	"baleen/internal/ops/authz"
	"baleen/internal/ops/tenantops"
	"baleen/internal/ops/webhook"
	"baleen/internal/retry"
	"baleen/internal/run/login"
	"baleen/internal/run/runstore"
	"baleen/internal/server/authn"
	"baleen/internal/server/middleware"
	"baleen/internal/service"
)

const (
	// The two leave the frontier time to store what it holds within Kubernetes' default grace period.
	drainTime, auditDrainTime = 15 * time.Second, 3 * time.Second

	webhookRetryDelay = 2 * time.Second
	sweepInterval     = time.Hour
)

// parts are what the routes are built from.
type parts struct {
	env    *service.Env
	store  *runstore.Store
	door   *authn.Authenticator
	gate   *authz.Service
	audit  *audit.Log
	outbox *webhook.Outbox
	health http.Handler
}

// Run is Listen and then Serve.
func Run(ctx context.Context, env *service.Env, conn *bus.Conn, store *runstore.Store) error {
	listener, err := Listen(env)
	if err != nil {
		return err
	}
	return Serve(ctx, env, listener, conn, store)
}

// Serve runs a frontier and its API until ctx ends, and closes the listener. It then goes unready, lets the
// requests under way finish, and stops the frontier last, since they need it.
func Serve(ctx context.Context, env *service.Env, listener net.Listener, conn *bus.Conn, store *runstore.Store) error {
	defer listener.Close()
	closing, beginClosing := context.WithCancel(context.WithoutCancel(ctx))
	defer beginClosing()
	p, err := newParts(closing, env, conn, store, newReadiness(ctx, conn, store).check)
	if err != nil {
		return err
	}
	if err := store.Prepare(ctx); err != nil {
		return fmt.Errorf("the store: %w", err)
	}
	defer p.start(conn)()

	handler := middleware.NewHandler(middleware.Config{Settings: env.API, Authenticator: p.door, Gate: p.gate, Log: env.Log, Registry: env.Registry}, p.routes())
	server, failed := startHTTP(listener, handler, env.Log)
	env.Log.Info("listening", zap.Stringer("address", listener.Addr()))
	select {
	case err = <-failed:
	case <-ctx.Done():
		time.Sleep(env.API.ShutdownDelay)
	}
	beginClosing()
	if within(drainTime, server.Shutdown) != nil {
		env.Log.Warn("closing connections whose requests did not finish in time")
		_ = server.Close()
	}
	if within(auditDrainTime, p.audit.Flush) != nil {
		env.Log.Error("the last audit events did not reach the store; this log has them")
	}
	return err
}

func newParts(closing context.Context, env *service.Env, conn *bus.Conn, store *runstore.Store, ready func(context.Context) error) (*parts, error) {
	guard, err := env.NewGuard()
	if err != nil {
		return nil, err
	}
	p := &parts{env: env, store: store, door: authn.New(env.API), audit: audit.New(store, env.Log), health: env.Health(ready)}
	p.outbox = webhook.NewOutbox(webhook.Config{
		URL: env.API.WebhookURL, Secret: env.API.WebhookSecret, Guard: guard, UserAgent: env.Worker.UserAgent, RetryDelay: webhookRetryDelay,
	}, store, env.Log, env.Registry)
	operations := tenantops.New(ops.New(store, conn, login.Key(env.General.SealKey)), env.API.SearchCache)
	p.gate = authz.New(closing, authz.Config{
		Settings: env.API, Operations: operations, Store: store,
		Audit: p.audit, Outbox: p.outbox, Log: env.Log, Host: env.Host, FetchTimeout: env.Worker.RequestTimeout,
	})
	return p, nil
}

// start runs all that works in the background, until stop is called.
func (p *parts) start(conn *bus.Conn) (stop func()) {
	cfg := frontier.FromSettings(p.env)
	cfg.Service, cfg.OnEnd = true, p.outbox.Ended
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, work := range []func(context.Context){frontier.New(cfg, conn, p.store, p.env.Log, p.env.Registry).Run, p.audit.Run, p.outbox.Run, p.sweep} {
		running.Go(func() { work(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// sweep removes old idempotency keys and what sent webhooks leave behind. Replicas may do so at the same time.
func (p *parts) sweep(ctx context.Context) {
	for ctx.Err() == nil {
		for _, sweep := range []func(context.Context, time.Time) error{p.gate.Sweep, p.outbox.Sweep} {
			if err := sweep(ctx, time.Now()); err != nil && ctx.Err() == nil {
				p.env.Log.Warn("cannot sweep the system bucket", zap.Error(err))
			}
		}
		_ = retry.Sleep(ctx, sweepInterval)
	}
}

func within(limit time.Duration, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return do(ctx)
}
