// Command worker fetches and extracts pages for a fleet.
package main

import (
	"context"
	"os"
	"time"

	"baleen/internal/wiring"
)

// drainTime fits a whole fetch, and Kubernetes' default grace period.
const drainTime = 25 * time.Second

func main() { os.Exit(wiring.Main("worker", serve)) }

func serve(ctx context.Context, env *wiring.Env) error {
	conn, err := env.Connect("worker")
	if err != nil {
		return err
	}
	defer conn.Close()
	worker, err := env.NewWorker(conn, drainTime)
	if err != nil {
		return err
	}
	stop, err := env.ServeHealth(ctx, conn.Ready)
	if err != nil {
		return err
	}
	defer stop()
	return worker.Run(ctx)
}
