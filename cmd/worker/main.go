// Command worker fetches and extracts pages for a fleet.
package main

import (
	"context"
	"os"
	"time"

	"baleen/internal/service"
	"baleen/internal/worker"
)

// drainTime fits a whole fetch, and Kubernetes' default grace period.
const drainTime = 25 * time.Second

func main() { os.Exit(service.Main("worker", serve)) }

func serve(ctx context.Context, env *service.Env) error {
	conn, err := env.Connect("worker")
	if err != nil {
		return err
	}
	defer conn.Close()
	w, err := worker.FromSettings(env, conn, drainTime)
	if err != nil {
		return err
	}
	stop, err := env.ServeHealth(ctx, conn.Ready)
	if err != nil {
		return err
	}
	defer stop()
	return w.Run(ctx)
}
