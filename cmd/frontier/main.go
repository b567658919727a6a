// Command frontier serves the API of a fleet, and decides what is fetched while it leads.
package main

import (
	"context"
	"os"

	"baleen/internal/run/runstore"
	"baleen/internal/server"
	"baleen/internal/service"
)

func main() { os.Exit(service.Main("frontier", serve)) }

func serve(ctx context.Context, env *service.Env) error {
	conn, err := env.Connect("frontier")
	if err != nil {
		return err
	}
	defer conn.Close()
	objects, err := server.AwaitStore(ctx, env)
	if ctx.Err() != nil {
		return nil // being stopped while waiting is no failure
	}
	if err != nil {
		return err
	}
	defer objects.Close()
	return server.Run(ctx, env, conn, runstore.New(objects))
}
