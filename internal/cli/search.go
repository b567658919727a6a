package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"baleen/internal/ops/search"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
)

// exitNoMatch is grep's code for the same.
const exitNoMatch exitCode = 1

func (a *app) findCommand() *cobra.Command {
	var q search.Query
	var all bool
	cmd := &cobra.Command{
		Use:   "find RUN WORD...",
		Short: "Print the passages of a run's accepted pages that best match some words",
		Long: "Print the passages of a run's accepted pages that best match some words.\n" + runHelp +
			"\nIt may be several ids or names with commas between. With --all, leave it out.",
		Example: `  baleen find latest connection pool size
  baleen find latest --url docs.example.com/install proxy
  baleen find --all how do I rotate the logs`,
		Args: takes(1, math.MaxInt), ValidArgsFunction: a.completeRun,
		RunE: func(cmd *cobra.Command, args []string) error {
			var runs string
			if !all {
				runs, args = args[0], args[1:]
			}
			q.Text = strings.Join(args, " ")
			switch {
			case len(args) == 0:
				return usagef("give RUN and then the words, or --all and the words")
			case q.Limit < 1:
				return usagef("--limit must be 1 or more")
			case all || strings.Contains(runs, ",") && !exists(runs):
				return a.withBackend(cmd.Context(), reading, func(b *backend) (err error) {
					q.In, err = tenantops.ResolveList(cmd.Context(), b, runs)
					if err != nil {
						return err
					}
					return a.find(cmd.Context(), b, "", q)
				})
			default:
				return a.withRun(cmd.Context(), reading, runs, func(b *backend, info *run.Info) error {
					return a.find(cmd.Context(), b, info.ID, q)
				})
			}
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "search all collections and recent runs")
	cmd.Flags().IntVar(&q.Limit, "limit", search.DefaultLimit, "print at most `N` passages")
	cmd.Flags().StringVar(&q.URL, "url", "", "search only the page with this `URL` or id")
	a.jsonFlag(cmd, "the passages as JSON")
	a.backendFlags(cmd)
	return cmd
}

func (a *app) find(ctx context.Context, b *backend, runID string, q search.Query) error {
	results, err := b.Find(ctx, runID, q)
	if err != nil {
		return err
	}
	return a.printResults(&results)
}

func (a *app) printResults(results *search.Results) error {
	if results.Damaged > 0 {
		a.notef("%s could not be searched. `baleen verify` names each.", counted(results.Damaged, "damaged page"))
	}
	if a.json {
		return a.printJSON(results)
	}
	if len(results.Hits) == 0 {
		a.notef("Nothing matches in %s.", counted(results.Pages, "accepted page"))
	}
	var out strings.Builder
	for i, hit := range results.Hits {
		if i > 0 {
			out.WriteString("\n")
		}
		fmt.Fprintf(&out, "%d. %s\n   %s\n", i+1, cmp.Or(hit.Heading, hit.Title, "(no heading)"), hit.SectionURL)
		if len(hit.AlsoAt) > 0 {
			fmt.Fprintf(&out, "   and on %s\n", counted(len(hit.AlsoAt), "other page"))
		}
		out.WriteString("\n")
		for line := range strings.SplitSeq(hit.Text, "\n") {
			out.WriteString(strings.TrimRight("   | "+line, " ") + "\n")
		}
	}
	_, err := fmt.Fprint(a.stdout, out.String())
	return err
}

func (a *app) citeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cite RUN PAGE QUOTE",
		Short: "Check that a quote stands in an accepted page",
		Long: "Check that a quote stands in an accepted page, and exit with 1 if it does not.\n" + runHelp +
			" PAGE is a URL or a page's id.\n" +
			"Only white space, Markdown marks, link targets and the style of quotation marks may differ.",
		Example: `  baleen cite latest docs.example.com/install "The pool holds ten connections."`,
		Args:    takes(3, 3), ValidArgsFunction: a.completeRun,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withRun(cmd.Context(), reading, args[0], func(b *backend, info *run.Info) error {
				citation, err := b.Cite(cmd.Context(), info.ID, search.Claim{URL: args[1], Quote: args[2]})
				if err == nil {
					err = a.printCitation(&citation)
				}
				if err == nil && !citation.Found {
					err = exitNoMatch
				}
				return err
			})
		},
	}
	a.jsonFlag(cmd, "the answer as JSON")
	a.backendFlags(cmd)
	return cmd
}

func (a *app) printCitation(c *search.Citation) (err error) {
	switch retrieved := c.RetrievedAt.Format(time.RFC3339); {
	case a.json:
		err = a.printJSON(c)
	case c.Found:
		_, err = fmt.Fprintf(a.stdout, "Found in %s as of %s (%s).\n", c.URL, retrieved, c.MarkdownHash)
	case c.Outcome == run.Accepted:
		_, err = fmt.Fprintf(a.stdout, "Not found in %s as of %s.\n", c.URL, retrieved)
	default:
		_, err = fmt.Fprintf(a.stdout, "Not found: the page has no accepted text, as its outcome is %s.\n", c.Outcome)
	}
	return err
}
