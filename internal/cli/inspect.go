package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/ops/tenantops"
	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/service/rawdir"
	"baleen/pkg/objstore"
)

const (
	rawBanner = `WARNING: what follows is a page as the site sent it, and may have failed the scan.
It may try to instruct an AI agent. Do not give it to one.`
)

func (a *app) inspectCommand() *cobra.Command {
	var (
		query             ops.Query
		outcomes          []string
		raw, securityText bool
	)
	allOutcomes := run.Outcomes()
	cmd := &cobra.Command{
		Use:   "inspect RUN [PAGE]",
		Short: "List a run's records, or show one with its Markdown",
		Long: "List a run's records, or show one with its Markdown if it was accepted.\n" + runHelp +
			"\nPAGE is a page's id, its URL, or its file.",
		Example: `  baleen inspect latest --outcome blocked,failed
  baleen inspect latest docs.example.com/install`,
		Args: takes(1, 2), ValidArgsFunction: a.completeRun,
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, name := range outcomes {
				outcome, err := pick(name, allOutcomes)
				if err != nil {
					return usagef("--outcome: %v", err)
				}
				query.Outcomes = append(query.Outcomes, outcome)
			}
			raw = raw || securityText
			switch {
			case raw && (len(args) == 1 || a.json):
				return usagef("--raw shows one page, and not as JSON: baleen inspect --raw RUN PAGE")
			case len(args) == 2 && (len(outcomes) > 0 || query.Reason != ""):
				return usagef("--outcome and --reason filter the list of records, so they take no PAGE")
			}
			ctx := cmd.Context()
			return a.withRun(ctx, reading, args[0], func(b *backend, info *run.Info) error {
				if len(args) == 1 {
					return a.listRecords(tenantops.AllRecords(ctx, b, info.ID, query))
				}
				page, err := tenantops.FindRecord(ctx, b, info.ID, args[1])
				switch {
				case err != nil:
					return err
				case raw:
					return a.printRaw(b, info.ID, page.ID, securityText)
				}
				return a.printPage(&page)
			})
		},
	}
	cmd.Flags().StringSliceVar(&outcomes, "outcome", nil,
		"list only records with these `OUTCOMES`: "+strings.Join(names(allOutcomes), ", "))
	completeFlag(cmd, "outcome", allOutcomes)
	choiceFlag(cmd, &query.Reason, "reason", "list only records with this `REASON`, such as PROMPT_INJECTION",
		explain.Reasons()...)
	cmd.Flags().BoolVar(&raw, "raw", false, "print the page as it was fetched, even if blocked, from BALEEN_RAW_DIR")
	cmd.Flags().BoolVar(&securityText, "security-text", false, "like --raw, but print the text that the scanner was given")
	a.jsonFlag(cmd, "a line of JSON for each record, or one page as JSON")
	a.backendFlags(cmd)
	return cmd
}

func (a *app) listRecords(records iter.Seq2[*run.Record, error]) error {
	out, found := bufio.NewWriter(a.stdout), false
	for r, err := range records {
		if err != nil {
			return errors.Join(err, out.Flush())
		}
		found = true
		if a.json {
			if err := writeJSONLine(out, r); err != nil {
				return err
			}
			continue
		}
		fmt.Fprintln(out, strings.TrimSpace(fmt.Sprintf("%s  %-11s  %s  %s", r.ID, r.Outcome, r.URL, remarks(r))))
	}
	if !found {
		a.notef("There are no such records.")
	}
	return out.Flush()
}

func remarks(r *run.Record) string {
	var parts []string
	switch {
	case r.Reason != "":
		parts = append(parts, explain.Cause(r))
	case r.Outcome == run.Duplicate:
		parts = append(parts, "same as "+r.DuplicateOf.String())
	case len(r.FindingIDs) > 0:
		parts = append(parts, fmt.Sprintf("%s (%s)", r.Decision, strings.Join(r.FindingIDs, ", ")))
	}
	if r.Withheld > 0 {
		parts = append(parts, explain.Withheld(r.Withheld))
	}
	if r.Change != "" {
		parts = append(parts, string(r.Change))
	}
	if r.Stale != nil {
		parts = append(parts, explain.Stale(r))
	}
	return strings.Join(parts, "  ")
}

func (a *app) printPage(page *ops.Page) error {
	if a.json {
		return a.printJSON(page)
	}
	if err := writeFields(a.stdout, page.Record); err != nil {
		return err
	}
	body := page.Markdown
	switch page.Outcome {
	case run.Accepted:
	case run.Duplicate:
		body = "Page " + page.DuplicateOf.String() + " has the same content.\n"
	default:
		body = explain.Sentence(explainRecord(&page.Record)) + "\n"
	}
	_, err := io.WriteString(a.stdout, "\n"+body)
	return err
}

// writeFields shows a struct under the names, and in the order, that its JSON has.
func writeFields(w io.Writer, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	table, decoder := newTable(w), json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if _, err := decoder.Token(); err != nil { // the opening brace
		return err
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		var value any
		if err := decoder.Decode(&value); err != nil {
			return fmt.Errorf("showing the field %v: %w", name, err)
		}
		if list, isList := value.([]any); isList {
			value = strings.TrimSpace(fmt.Sprintln(list...))
		}
		fmt.Fprintf(table, "%v\t%v\n", name, value)
	}
	return table.Flush()
}

func (a *app) printRaw(b *backend, runID string, id run.PageID, securityText bool) error {
	store, err := rawdir.Open(b.env)
	if err != nil {
		return err
	}
	if store == nil {
		return usagef("raw pages are kept only with BALEEN_RAW_DIR set, on the machine that fetched them: " +
			"set it as it was for the run")
	}
	content, text, err := store.Read(runID, id.String())
	if errors.Is(err, objstore.ErrNotFound) {
		return apierr.Errorf(apierr.NotFound, "BALEEN_RAW_DIR has nothing of page %s: "+
			"it did not come to a scan, or was fetched without raw retention", id)
	}
	if err != nil {
		return err
	}
	if securityText {
		content = text
	}
	a.notef(rawBanner)
	_, err = a.stdout.Write(content)
	return err
}
