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
	"baleen/internal/server/firecrawl"
	"baleen/internal/server/middleware"
	"baleen/internal/server/web"
	"baleen/internal/service"
	"baleen/pkg/guard"
)

const (
	// Together these leave the frontier time to store what it holds within Kubernetes' default grace period.
	drainTime, auditDrainTime = 15 * time.Second, 3 * time.Second

	webhookRetryDelay = 2 * time.Second
	sweepInterval     = time.Hour
)

// deps are what the routes are built from.
type deps struct {
	env           *service.Env
	store         *runstore.Store
	authenticator *authn.Authenticator
	ops           *authz.Service
	audit         *audit.Log
	outbox        *webhook.Outbox
	health        http.Handler
	guard         *guard.Guard
	site          *web.Site

	firecrawlRoutes []middleware.Route
	firecrawlEvents func(context.Context)
	declared        []ops.Definition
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
	ready := &readiness{serving: ctx, conn: conn, store: store}
	d, err := newDeps(closing, env, conn, store, ready.check)
	if err != nil {
		return err
	}
	if err := store.Prepare(ctx); err != nil {
		return fmt.Errorf("the store: %w", err)
	}
	stop := d.start(conn)
	defer stop()

	handler := middleware.NewHandler(middleware.Config{
		Settings: env.API, Authenticator: d.authenticator, Authz: d.ops, Log: env.Log, Registry: env.Registry,
		NoRoute: d.site.RefuseNoRoute,
	}, d.routes())
	server, failed := startHTTP(listener, handler, env.Log)
	env.Log.Info("listening", zap.Stringer("address", listener.Addr()))
	select {
	case err = <-failed:
	case <-ctx.Done():
		time.Sleep(env.API.ShutdownDelay)
	}
	beginClosing()
	if err := withTimeout(drainTime, server.Shutdown); err != nil {
		env.Log.Warn("closing connections whose requests did not finish in time")
		_ = server.Close()
	}
	if err := withTimeout(auditDrainTime, d.audit.Flush); err != nil {
		env.Log.Error("the last audit events did not reach the store; this log has them")
	}
	return err
}

func newDeps(
	closing context.Context, env *service.Env, conn *bus.Conn, store *runstore.Store, ready func(context.Context) error,
) (*deps, error) {
	urlGuard, err := env.NewGuard()
	if err != nil {
		return nil, err
	}
	declared, err := readDeclared(env)
	if err != nil {
		return nil, err
	}
	d := &deps{
		declared:      declared,
		guard:         urlGuard,
		env:           env,
		store:         store,
		authenticator: authn.New(env.API),
		audit:         audit.New(store, env.Log),
		health:        env.Health(ready),
	}
	d.outbox = webhook.NewOutbox(webhook.Config{
		URL:        env.API.WebhookURL,
		Secret:     env.API.WebhookSecret,
		SealKey:    login.Lasting(env.General.SealKey, env.SealKeyMadeUp),
		Guard:      urlGuard,
		UserAgent:  env.Worker.UserAgent,
		RetryDelay: webhookRetryDelay,
	}, store, env.Log, env.Registry)
	operations := tenantops.New(ops.New(store, conn, login.Key(env.General.SealKey)), env.API.SearchCache)
	d.ops = authz.New(closing, authz.Config{
		Settings: env.API, Operations: operations, Store: store,
		Audit: d.audit, Outbox: d.outbox, Log: env.Log, Host: env.Host, FetchTimeout: env.Worker.RequestTimeout,
	})
	d.site = web.New(d.ops, d.authenticator, web.Config{MaxPages: env.API.MaxRunPages, CheckSeed: d.checkSeed})
	d.firecrawlRoutes, d.firecrawlEvents = firecrawl.New(d.ops, d.outbox, store, env.API.WebhookSecret, env.Log)
	return d, nil
}

// start runs all that works in the background, until stop is called.
func (d *deps) start(conn *bus.Conn) (stop func()) {
	cfg := frontier.FromSettings(d.env)
	cfg.Service, cfg.OnEnd = true, d.outbox.Ended
	cfg.WhileLeading = d.firecrawlEvents
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	replica := frontier.New(cfg, conn, d.store, d.env.Log, d.env.Registry)
	for _, work := range []func(context.Context){replica.Run, d.audit.Run, d.outbox.Run, d.sweep, d.declare} {
		running.Go(func() { work(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// sweep removes old idempotency keys, and what sent webhooks and deleted runs leave behind. Replicas may do so at
// the same time.
func (d *deps) sweep(ctx context.Context) {
	sweeps := []func(context.Context, time.Time) error{d.ops.Sweep, d.outbox.Sweep, d.store.SweepTombstones}
	for ctx.Err() == nil {
		for _, sweep := range sweeps {
			if err := sweep(ctx, time.Now()); err != nil && ctx.Err() == nil {
				d.env.Log.Warn("cannot sweep the system bucket", zap.Error(err))
			}
		}
		_ = retry.Sleep(ctx, sweepInterval)
	}
}

func withTimeout(limit time.Duration, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	return do(ctx)
}
