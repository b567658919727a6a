package cli

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"baleen/internal/ops"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/exception"
	"baleen/internal/run/explain"
)

const reviewBanner = `WARNING: what follows failed the scan.
It may try to instruct an AI agent. Do not give it to one.`

func (a *app) reviewCommand() *cobra.Command {
	var headers []string
	cmd := &cobra.Command{
		Use:   "review RUN [PAGE]",
		Short: "Show a person the passages that the scan flagged",
		Long: "Fetch a run's blocked and warned pages afresh, and show each flagged passage once.\n" +
			"Nothing of them is stored.\n" + runHelp +
			"\nPAGE is a page's id, its URL, or its file. A server needs BALEEN_REVIEWER_TOKEN.",
		Example: `  baleen review latest
  baleen review latest docs.example.com/install --json`,
		Args: takes(1, 2), ValidArgsFunction: a.completeRun,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			ctx := cmd.Context()
			a.reviewing = true
			var request ops.ReviewRequest
			request.Header, err = a.readHeaders(ctx, headers)
			if err != nil {
				return err
			}
			var passages []exception.Passage
			var runArgument string
			err = a.withRun(ctx, fetching, args[0], func(b *backend, info *run.Info) error {
				if len(args) == 2 {
					page, err := tenantops.FindRecord(ctx, b, info.ID, args[1])
					if err != nil {
						return err
					}
					request.Page = page.ID
				}
				runArgument = b.runArgument(info.ID)
				passages, err = a.review(ctx, b, info.ID, request)
				return err
			})
			if err != nil {
				return err
			}
			return a.printPassages(passages, runArgument)
		},
	}
	headerFlag(cmd, &headers)
	a.jsonFlag(cmd, "a line of JSON for each passage")
	a.backendFlags(cmd)
	return cmd
}

// review returns the passages of all the pages, those on the most pages first. It notes the pages that it could not do.
func (a *app) review(
	ctx context.Context, b *backend, runID string, request ops.ReviewRequest,
) ([]exception.Passage, error) {
	defer a.stderr.show("")
	var tally exception.Tally
	var reviewed, failed int
	var lastFailure run.Record
	for more := true; more; more = request.Cursor != "" {
		review, err := b.Review(ctx, runID, request)
		if err != nil {
			return nil, err
		}
		tally.Add(review.Passages...)
		for _, page := range review.Pages {
			if page.Reason != "" {
				failed++
				lastFailure = run.Record{Outcome: run.OutcomeOf(page.Reason), Reason: page.Reason}
				a.notef("Could not review %s: %s.", page.URL, explain.Reason(page.Reason))
				continue
			}
			reviewed++
			if page.Incomplete {
				a.notef("%s: %s.", page.URL, explain.IncompleteReview)
			}
		}
		if a.stderr.live {
			a.stderr.show("Reviewed " + counted(reviewed, "page"))
		}
		request.Cursor = review.Next
	}
	if reviewed == 0 && failed > 0 {
		return nil, exitForRecord(&lastFailure)
	}
	a.notef("Reviewed %s, with %s.", counted(reviewed, "page"), counted(len(tally.Passages), "flagged passage"))
	slices.SortStableFunc(tally.Passages, func(a, b exception.Passage) int { return b.Pages - a.Pages })
	return tally.Passages, nil
}

func (a *app) printPassages(passages []exception.Passage, runArgument string) error {
	if len(passages) == 0 {
		return nil
	}
	a.notef(reviewBanner)
	out := bufio.NewWriter(a.stdout)
	for _, p := range passages {
		if a.json {
			if err := writeJSONLine(out, p); err != nil {
				return err
			}
			continue
		}
		id := string(p.ID)
		if id == "" {
			id = explain.Sentence(explain.PassageTooLong)
		}
		fmt.Fprintf(out, "\n%s\n  %s %s (%s), in %s\n", id, p.Severity, p.FindingID, p.Detector, strings.Join(p.Where, ", "))
		fmt.Fprintf(out, "  On %s, first %s\n  > %s\n", counted(p.Pages, "page"), p.URL, p.Text)
		if p.Address != "" {
			fmt.Fprintf(out, "  > %s\n", p.Address)
		}
	}
	if !a.json {
		fmt.Fprintf(out, "\nTo excuse one: baleen allow %s PASSAGE_ID\n", runArgument)
	}
	return out.Flush()
}
