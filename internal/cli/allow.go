package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"baleen/internal/run"
	"baleen/internal/run/exception"
)

func (a *app) allowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "allow RUN PASSAGE_ID",
		Short: "Excuse a flagged passage on its site; list or revoke such exceptions",
		Long: "Excuse a passage that `baleen review` showed: that exact text, on that site, for this tenant.\n" +
			"Only its hash is kept. The run stays as it is, and the next crawl accepts the passage.\n" +
			runHelp + "\nA server needs BALEEN_REVIEWER_TOKEN.",
		Args: takes(2, 2), ValidArgsFunction: a.completeRun,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.reviewing = true
			return a.withRun(cmd.Context(), reading, args[0], func(b *backend, info *run.Info) error {
				allowed, err := b.Allow(cmd.Context(), info.ID, passageID(args[1]))
				if err != nil {
					return err
				}
				if a.json {
					return a.printJSON(allowed)
				}
				_, err = fmt.Fprintf(a.stdout, "Allowed on %s. It takes effect when the pages are fetched again.\n", allowed.Site)
				return err
			})
		},
	}
	a.jsonFlag(cmd, "the exception as JSON")
	a.backendFlags(cmd)
	cmd.AddCommand(a.allowListCommand(), a.allowRevokeCommand())
	return cmd
}

func passageID(arg string) exception.ID { return exception.ID(strings.ToLower(strings.TrimSpace(arg))) }

func (a *app) allowListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Short: "List the tenant's exceptions, oldest first", Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.reviewing = true
			return a.withBackend(cmd.Context(), reading, func(b *backend) error {
				list, err := b.Exceptions(cmd.Context())
				if err != nil {
					return err
				}
				if len(list) == 0 {
					a.notef("There are no exceptions %s.", b.where())
				}
				return a.printExceptions(list)
			})
		},
	}
	a.jsonFlag(cmd, "a line of JSON for each exception")
	a.backendFlags(cmd)
	return cmd
}

func (a *app) printExceptions(list []exception.Exception) error {
	table := newTable(a.stdout)
	for _, e := range list {
		if !a.json {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", e.ID, e.Site, e.AllowedAt.Local().Format(timeLayout), e.AllowedBy)
			continue
		}
		if err := writeJSONLine(table, e); err != nil {
			return err
		}
	}
	return table.Flush()
}

func (a *app) allowRevokeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "revoke PASSAGE_ID", Short: "Revoke an exception", Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.reviewing = true
			return a.withBackend(cmd.Context(), reading, func(b *backend) error {
				if err := b.Revoke(cmd.Context(), passageID(args[0])); err != nil {
					return err
				}
				_, err := fmt.Fprintln(a.stdout, "Revoked. Stored runs keep the pages that it released.")
				return err
			})
		},
	}
	a.backendFlags(cmd)
	return cmd
}
