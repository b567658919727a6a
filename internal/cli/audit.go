package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
)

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
		return usagef("there is no audit log %s; only the API and `baleen allow` write one", b.where())
	}
	checked := "the audit log of " + counted(result.Entries, "event")
	for _, tenant := range slices.Sorted(maps.Keys(result.Heads)) {
		checked += fmt.Sprintf("\nLast hash of tenant %s: %s", tenant, result.Heads[tenant])
	}
	return a.printCheck(result, result.Faults, checked)
}
