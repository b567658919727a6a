package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"baleen/internal/ops"
	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/pkg/reason"
)

// printRun writes a run's summary, or its run.json.
func (a *app) printRun(ctx context.Context, b *backend, info *run.Info) error {
	if !a.json {
		_, err := io.WriteString(a.stdout, b.summary(ctx, info))
		return err
	}
	if info.Ended() && info.Status != run.Damaged && info.Counts.Accepted == info.Counts.Stale {
		fmt.Fprint(a.stderr, b.whyEmpty(ctx, info), b.privateSeeds(ctx, info))
	}
	return a.printJSON(info)
}

func (b *backend) summary(ctx context.Context, info *run.Info) string {
	if info.Status == run.Damaged {
		return fmt.Sprintf("Run %s %s: %s\n%s\n`baleen delete %s` removes it.\n",
			info.ID, info.Status, subject(info), explain.Sentence(info.Damage), b.runArgument(info.ID))
	}
	var out strings.Builder
	c := &info.Counts
	took := max(cmp.Or(info.EndedAt, time.Now()).Sub(info.CreatedAt), 0)
	fmt.Fprintf(&out, "Run %s %s: %s\n", info.ID, info.Status, subject(info))
	fmt.Fprintf(&out, "Scanned %s (%s) in %v.\n\n", counted(c.Scanned, "page"),
		run.Size(c.Bytes), took.Round(10*time.Millisecond))
	writeOutcomes(&out, c)
	out.WriteString("\n")

	if info.Request.Since != "" {
		fmt.Fprintf(&out, "Since %s: %s.\n", info.Request.Since, explain.Changes(*c))
	}
	for _, sentence := range slices.Concat(explain.LeftOut(info), explain.Notes(info)) {
		fmt.Fprintln(&out, sentence)
	}
	switch {
	case info.Limit != "":
		fmt.Fprintf(&out, "The run stopped at %s.\n", limitOf(info))
	case info.Held == "" && b.abandoned(ctx, info):
		fmt.Fprintf(&out, "No process is working on the run. `baleen resume %s` goes on with it.\n", b.runArgument(info.ID))
	}
	if info.Ended() && c.Accepted == c.Stale {
		out.WriteString(b.whyEmpty(ctx, info))
	}
	out.WriteString(b.privateSeeds(ctx, info))
	if !info.ExpiresAt.IsZero() {
		fmt.Fprintf(&out, "The run is kept until %s.\n", info.ExpiresAt.Local().Format(timeLayout))
	}
	if info.Collection != "" {
		out.WriteString(b.collectionLine(ctx, info))
	}
	if c.Accepted > 0 {
		fmt.Fprintf(&out, "Pages:   %s\n", b.acceptedPages(info))
	}
	if c.Withheld+c.Quarantined+c.Reasons[reason.PromptInjection] > 0 {
		fmt.Fprintf(&out, "Review:  baleen review %s\n", b.runArgument(info.ID))
	}
	fmt.Fprintf(&out, "Records: baleen inspect %s\n", b.runArgument(info.ID))
	return out.String()
}

type outcomeCount struct {
	outcome run.Outcome
	pages   int
}

func outcomeCounts(c *run.Counts) []outcomeCount {
	return []outcomeCount{
		{run.Accepted, c.Accepted}, {run.Quarantined, c.Quarantined}, {run.Duplicate, c.Duplicate},
		{run.Blocked, c.Blocked}, {run.Failed, c.Failed}, {run.Skipped, c.Skipped},
	}
}

func writeOutcomes(out io.Writer, c *run.Counts) {
	width := len(count(c.Admitted)) + 2
	for _, t := range outcomeCounts(c) {
		if t.pages == 0 && t.outcome != run.Accepted {
			continue
		}
		fmt.Fprintf(out, "%*s %s\n", width, count(t.pages), t.outcome)
		for _, code := range byCountDescending(c.Reasons) {
			if run.OutcomeOf(code) == t.outcome {
				fmt.Fprintf(out, "%*s %s: %s\n", 2*width+1, count(c.Reasons[code]), code, explain.Reason(code))
			}
		}
	}
	if c.Waiting > 0 {
		fmt.Fprintf(out, "%*s waiting\n", width, count(c.Waiting))
	}
}

func (b *backend) whyEmpty(ctx context.Context, info *run.Info) string {
	why := "no URL was found"
	switch {
	case info.Counts.Stale > 0:
		return explain.Sentence(explain.Failure(info)) + "\n"
	case info.Counts.Quarantined > 0:
		why = explain.Quarantined
	case info.Reason == reason.Filtered && info.Rule == "":
		why = "no page passed --include and --exclude, which match a URL's path and query but not its host"
	case info.Reason != "":
		first := run.Record{Reason: info.Reason, Rule: info.Rule}
		batch, _ := b.Records(ctx, info.ID, ops.Query{Limit: 1, Reason: info.Reason}) // it only adds detail
		if len(batch.Records) > 0 {
			first = batch.Records[0]
		}
		why = explainRecord(&first)
	}
	return "Nothing was accepted. " + explain.Sentence(why) + "\n"
}

// privateSeeds names the setting that would open the seeds which the guard refused.
func (b *backend) privateSeeds(ctx context.Context, info *run.Info) string {
	if info.Counts.Reasons[reason.SSRFBlocked] == 0 {
		return ""
	}
	// An error only loses the hint.
	batch, _ := b.Records(ctx, info.ID, ops.Query{Limit: listBatch, Reason: reason.SSRFBlocked})
	seeds := slices.DeleteFunc(batch.Records, func(r run.Record) bool { return r.Via != run.ViaSeed })
	return howToOpen(b.env, seeds...)
}

func limitOf(info *run.Info) string {
	switch r := &info.Request; info.Limit {
	case run.LimitPages:
		return fmt.Sprint("--max-pages ", r.MaxPages)
	case run.LimitBytes:
		return fmt.Sprint("--max-bytes ", r.MaxBytes)
	case run.LimitDuration:
		return fmt.Sprint("--max-duration ", r.MaxDuration)
	default:
		return "its limit " + string(info.Limit)
	}
}

func (b *backend) acceptedPages(info *run.Info) string {
	if info.Location != "" {
		return strings.TrimSuffix(info.Location, "/") + "/" + run.AcceptedPrefix
	}
	return b.pagesAt(info.ID)
}

func shellWord(text string) string {
	if !strings.ContainsAny(text, " \t\n'\"`$&|;<>()[]{}*?#!") {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// subject says in a few words what a run is about.
func subject(info *run.Info) string {
	urls := info.Request.URLs
	switch {
	case info.Kind == run.KindOpen:
		return "single pages"
	case len(urls) == 0: // the request is in the store, which is down or damaged
		return "a crawl"
	}
	first := strings.Join(strings.Fields(urls[0]), " ")
	if len(urls) == 1 {
		return first
	}
	return first + " and " + count(len(urls)-1) + " more"
}

func timeOrDash(t time.Time) string {
	if t.IsZero() {
		return "-"
	}
	return t.Local().Format(timeLayout)
}

func count(n int) string { return humanize.Comma(int64(n)) }

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(n) + " " + noun
}

func byCountDescending[K cmp.Ordered](counts map[K]int) []K {
	return slices.SortedFunc(maps.Keys(counts), func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}
