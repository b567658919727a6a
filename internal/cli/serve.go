package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"baleen/internal/cli/local"
	"baleen/internal/server"
)

func (a *app) serveCommand() *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the API, with all three services in this process",
		Long: `Serve the API, with all three services in this process, and take up the store's unfinished runs.
An address that is not loopback needs BALEEN_API_TOKEN.`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serve(cmd.Context(), listen) },
	}
	cmd.Flags().StringVar(&listen, "listen", "", "serve on this `HOST:PORT` (BALEEN_LISTEN, or 127.0.0.1:8787)")
	a.outFlag(cmd)
	return cmd
}

func (a *app) serve(ctx context.Context, listen string) error {
	if listen != "" {
		a.environ = append(slices.Clip(a.environ), "BALEEN_LISTEN="+listen)
	}
	// A person at a terminal gets a command's few plain lines; anything else gets a service's JSON log.
	env, err := a.settings(!a.stderr.live)
	if err != nil {
		return err
	}
	useDefaultStore(env)
	// The address comes first, so that the worker's guard closes it.
	listener, err := server.Listen(env)
	if err != nil {
		return err
	}
	defer listener.Close()
	fleet, err := local.Start(ctx, env)
	if err != nil {
		return err
	}
	defer fleet.Close()
	if a.stderr.live {
		a.notef("Serving http://%s, with the runs in %s. Ctrl-C stops it.", listener.Addr(), storeName(env))
	}
	return server.Serve(ctx, env, listener, fleet.Conn, fleet.Store)
}
