package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"go.uber.org/zap"
)

// Main runs a service binary until SIGINT or SIGTERM, and returns its exit code. A second signal kills it.
func Main(name string, serve func(context.Context, *Env) error) int {
	if len(os.Args) > 1 {
		fmt.Fprintf(os.Stderr, "%s takes no arguments. It reads BALEEN_ variables, which `baleen config` lists.\n", name)
		return 2
	}
	TuneGC()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	env, err := NewEnv(os.Environ(), os.Stderr, true)
	if err == nil {
		env.Log = env.Log.With(zap.String("service", name))
		err = serve(ctx, env)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
	if _, ok := errors.AsType[SettingsError](err); ok {
		return 2
	}
	return 1
}
