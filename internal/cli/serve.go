package cli

import (
	"context"
	"fmt"
	"maps"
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

func (a *app) auditCommand() *cobra.Command {
	verify := &cobra.Command{
		Use:   "verify",
		Short: "Check the hash chain of the audit log",
		Long: `Check the hash chain of the audit log: in a store, of every tenant unless one is named.
A log that was cut short or written anew shows only in its last hash, so compare that with one kept elsewhere.`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return a.withBackend(cmd.Context(), reading, func(b *backend) error { return a.verifyAudit(cmd.Context(), b) })
		},
	}
	a.jsonFlag(verify, "the count, the last hashes and the faults as JSON")
	a.backendFlags(verify)
	cmd := &cobra.Command{Use: "audit", Short: "Check the API's audit log", Args: knownCommand, RunE: showHelp}
	cmd.AddCommand(verify)
	return cmd
}

func (a *app) verifyAudit(ctx context.Context, b *backend) error {
	result, err := b.VerifyAudit(ctx)
	if err != nil {
		return err
	}
	if result.Entries+len(result.Faults) == 0 {
		// A wrong folder, or a log that was removed, must not pass as sound.
		return usagef("there is no audit log %s; only the API writes one", b.where())
	}
	checked := "the audit log of " + counted(result.Entries, "event")
	for _, tenant := range slices.Sorted(maps.Keys(result.Heads)) {
		checked += fmt.Sprintf("\nLast hash of tenant %s: %s", tenant, result.Heads[tenant])
	}
	return a.printCheck(result, result.Faults, checked)
}
