// Command scanpool scans pages for a fleet. Started as `scanpool scanner`, it is the bundled scanner.
package main

import (
	"context"
	"os"

	"baleen/internal/scannercmd"
	"baleen/internal/wiring"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "scanner" {
		os.Exit(scannercmd.Run(os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(wiring.Main("scanpool", serve))
}

func serve(ctx context.Context, env *wiring.Env) error {
	conn, err := env.Connect("scanpool")
	if err != nil {
		return err
	}
	defer conn.Close()
	pool, err := env.StartScanPool(ctx, conn)
	if err != nil {
		return err
	}
	defer pool.Close()
	stop, err := env.ServeHealth(ctx, conn.Ready)
	if err != nil {
		return err
	}
	defer stop()
	<-ctx.Done()
	return nil
}
