package service

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.uber.org/zap"
)

// Health returns the handler of /healthz, /readyz and /metrics. The text of ready's error is shown to any caller.
func (e *Env) Health(ready func(context.Context) error) http.Handler {
	e.Registry.MustRegister(collectors.NewGoCollector())
	e.Registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(e.Registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := ready(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ready")
	})
	return mux
}

// ServeHealth serves Health at BALEEN_LISTEN, if that is set, until stop is called.
// It is not ready once ctx has ended.
func (e *Env) ServeHealth(ctx context.Context, ready func() error) (stop func(), err error) {
	if e.General.Listen == "" {
		return func() {}, nil
	}
	listener, err := net.Listen("tcp", e.General.Listen)
	if err != nil {
		return nil, BadSettings(fmt.Errorf("BALEEN_LISTEN: %w", err))
	}
	handler := e.Health(func(context.Context) error {
		if ctx.Err() != nil {
			return fmt.Errorf("shutting down: %w", ctx.Err())
		}
		return ready()
	})
	server := &http.Server{ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, Handler: handler}
	go func() { _ = server.Serve(listener) }()
	e.Log.Info("listening", zap.Stringer("address", listener.Addr()))
	return func() { _ = server.Close() }, nil
}
