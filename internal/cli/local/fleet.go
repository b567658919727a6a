// Package local runs the three services in one process, on a NATS server that listens on no port.
package local

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/nats-io/nats.go"
	"go.uber.org/zap"

	"baleen/internal/bus"
	"baleen/internal/bus/embedded"
	"baleen/internal/frontier"
	"baleen/internal/ops"
	"baleen/internal/run/login"
	"baleen/internal/run/runstore"
	"baleen/internal/scanpool"
	"baleen/internal/service"
	"baleen/internal/service/storage"
	"baleen/internal/worker"
	"baleen/pkg/objstore"
)

// Fleet is NATS, a worker and a scan pool, with what a frontier needs to join them.
type Fleet struct {
	Conn  *bus.Conn
	Store *runstore.Store

	env   *service.Env
	stops []func()
}

// Start returns a running fleet that has no frontier yet. ctx bounds only the start.
func Start(ctx context.Context, env *service.Env) (*Fleet, error) {
	objects, err := storage.Open(ctx, env)
	if err != nil {
		return nil, err
	}
	return startOn(ctx, env, objects)
}

// StartInMemory is Start with a store that goes with the process. Nothing reaches the disk, and nothing waits for it.
func StartInMemory(ctx context.Context, env *service.Env) (*Fleet, error) {
	return startOn(ctx, env, newMemory())
}

func startOn(ctx context.Context, env *service.Env, objects objstore.Store) (*Fleet, error) {
	if env.General.SealKey == "" {
		env.General.SealKey = rand.Text() + rand.Text()
		env.SealKeyMadeUp = true
	}
	f := &Fleet{env: env, Store: runstore.New(objects), stops: []func(){func() { _ = objects.Close() }}}
	if err := f.start(ctx); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *Fleet) start(ctx context.Context) error {
	server, err := embedded.Start()
	if err != nil {
		return err
	}
	f.stops = append(f.stops, server.Close)
	// A busy machine must not make the one connection look dead.
	options := []nats.Option{server.Option(), nats.MaxPingsOutstanding(1000)}
	f.Conn, err = bus.Connect(bus.Config{Service: "local", Replicas: 1, Options: options}, f.env.Log)
	if err != nil {
		return err
	}
	f.stops = append(f.stops, f.Conn.Close)
	pool, err := scanpool.FromSettings(ctx, f.env, f.Conn)
	if err != nil {
		return err
	}
	f.stops = append(f.stops, pool.Close)
	f.env.Browser.Only = false // This is the only worker.
	// The frontier stops first, so there is nobody to finish jobs for.
	w, err := worker.FromSettings(f.env, f.Conn, 0)
	if err != nil {
		return err
	}
	f.run(func(ctx context.Context) {
		if err := w.Run(ctx); err != nil {
			f.env.Log.Error("the worker stopped", zap.Error(err))
		}
	})
	return nil
}

// StartFrontier adds a frontier that adopts no unfinished run, and returns the operations that reach it.
func (f *Fleet) StartFrontier() *ops.Service {
	f.run(frontier.New(frontier.FromSettings(f.env), f.Conn, f.Store, f.env.Log, f.env.Registry).Run)
	return ops.New(f.Store, f.Conn, login.Key(f.env.General.SealKey))
}

func (f *Fleet) run(service func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		service(ctx)
	}()
	f.stops = append(f.stops, func() {
		cancel()
		<-done
	})
}

// Close stops the services, the frontier first. A run that is still going can be resumed.
func (f *Fleet) Close() {
	for _, stop := range slices.Backward(f.stops) {
		stop()
	}
}
