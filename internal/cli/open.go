package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/service"
	"baleen/pkg/verdict"
)

func (a *app) openCommand() *cobra.Command {
	var (
		request ops.OpenRequest
		timeout run.Duration
		headers []string
	)
	cmd := &cobra.Command{
		Use:   "open URL",
		Short: "Print the Markdown of one page, if it passes the scan",
		Long: `Print the Markdown of one page, if it passes the scan. A URL with a fragment gives that section.
Nothing is kept, unless a store is chosen or raw retention is on.`,
		Example: `  baleen open example.com/guide
  baleen open example.com/prices --select table --json`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			request.URL, request.Timeout = args[0], time.Duration(timeout)
			request.Header, err = a.readHeaders(cmd.Context(), headers)
			if err != nil {
				return err
			}
			env, err := a.settings(false)
			if err != nil {
				return err
			}
			page, err := a.open(cmd.Context(), env, request)
			if err != nil {
				return err
			}
			if page.Outcome == run.Accepted && page.Section == nil && ops.Fragment(request.URL) != "" {
				a.notef("baleen: the URL's fragment names no section, so this is the whole page.")
			}
			return a.printOpened(env, &page)
		},
	}
	pageFlags(cmd, &request.Options)
	headerFlag(cmd, &headers)
	cmd.Flags().Var(amount[run.Duration]{&timeout}, "timeout",
		fmt.Sprintf("give up after this `DURATION` (default %v)", ops.DefaultOpenTimeout))
	a.jsonFlag(cmd, "the page's record, with its Markdown if it was accepted")
	a.backendFlags(cmd)
	return cmd
}

// open stops its services before anything is printed, since a closed pipe would end the process there.
func (a *app) open(ctx context.Context, env *service.Env, request ops.OpenRequest) (ops.Page, error) {
	// A raw page is found through its run, so the run must stay.
	keep := env.Commands.Server != "" || env.Store.Dir != "" || env.Store.Endpoint != "" || env.Worker.RawDir != ""
	m := fetchingInMemory
	if keep {
		m = fetching
	}
	b, err := openBackend(ctx, env, m, 0)
	if err != nil {
		return ops.Page{}, err
	}
	defer b.close()
	page, err := b.Open(ctx, request)
	if !keep {
		page.Run, page.Key = "", ""
	}
	if b.inProcess() && env.Worker.RawDir != "" && page.Run != "" {
		a.notef("Raw retention is on: baleen inspect --raw %s %s", b.runArgument(page.Run), page.ID)
	}
	return page, err
}

func (a *app) printOpened(env *service.Env, page *ops.Page) (err error) {
	switch {
	case page.Outcome != run.Accepted:
		fmt.Fprintf(a.stderr, "baleen: %s: %s.\n%s",
			page.Outcome, explainRecord(&page.Record), howToOpen(env, page.Record))
	case page.Withheld > 0:
		a.notef("baleen: %s (%s).", explain.Withheld(page.Withheld), strings.Join(page.FindingIDs, ", "))
	case page.Decision == verdict.Warn:
		a.notef("baleen: the scan let the page through with a warning (%s).", strings.Join(page.FindingIDs, ", "))
	}
	switch {
	case a.json:
		err = a.printJSON(page)
	case page.Section != nil:
		_, err = io.WriteString(a.stdout, page.Section.Markdown)
	default:
		_, err = io.WriteString(a.stdout, page.Markdown)
	}
	if err != nil {
		return err
	}
	return exitForRecord(&page.Record)
}
