// Command scanpool scans pages for a fleet. Started as `scanpool scanner`, it is the bundled scanner.
package main

import (
	"context"
	"os"

	"baleen/internal/scanner"
	"baleen/internal/scanpool"
	"baleen/internal/service"
)

func main() {
	if len(os.Args) > 1 && os.Args[1] == "scanner" {
		os.Exit(scanner.Run(os.Args[2:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(service.Main("scanpool", serve))
}

func serve(ctx context.Context, env *service.Env) error {
	conn, err := env.Connect("scanpool")
	if err != nil {
		return err
	}
	defer conn.Close()
	pool, err := scanpool.FromSettings(ctx, env, conn)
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
