// Command worker fetches and extracts pages for a fleet. Started as `worker converter`, it reads documents for one.
package main

import (
	"context"
	"os"
	"time"

	"baleen/internal/service"
	"baleen/internal/worker"
	"baleen/internal/worker/document/readers"
)

// drainTime fits a whole fetch, and Kubernetes' default grace period.
const drainTime = 25 * time.Second

func main() {
	if len(os.Args) == 2 && os.Args[1] == "converter" {
		os.Exit(readers.Run(os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(service.Main("worker", serve))
}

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
