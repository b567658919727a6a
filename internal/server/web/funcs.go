package web

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/server/markdownhtml"
	"baleen/pkg/fetch"
)

// functions are what templates may call. All return plain text or data, which the templates escape.
func functions() template.FuncMap {
	return template.FuncMap{
		"chart": chart, "reasons": reasons, "options": options, "formLink": formLink, "limit": limit, "advice": advice,
		"subject": subject, "state": state, "bare": bare, "short": short, "took": took, "ago": humanize.Time,
		"seeds":            seeds,
		"inWords":          inWords,
		"mayLackText":      mayLackText,
		"direction":        markdownhtml.Direction,
		"keepSuffixes":     markdownhtml.KeepSuffixes,
		"isDocument":       fetch.IsDocument,
		"meaning":          explain.Reason,
		"ruleMeaning":      explain.Rule,
		"warningMeaning":   explain.Warning,
		"withheld":         explain.Withheld,
		"stale":            func(r run.Record) string { return explain.Stale(&r) },
		"notes":            explain.Notes,
		"leftOut":          explain.LeftOut,
		"changes":          explain.Changes,
		"failure":          explain.Failure,
		"sentence":         explain.Sentence,
		"quarantined":      func() string { return explain.Quarantined },
		"incompleteReview": func() string { return explain.IncompleteReview },
		"passageTooLong":   func() string { return explain.PassageTooLong },
		"join":             strings.Join,
		"count":            count,
		"counted":          counted,
		"size":             func(n int64) string { return run.Size(n).String() },
		"utc":              func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04:05 UTC") },
	}
}

// subject names a run by what it was asked for.
func subject(info *run.Info) string {
	switch urls := info.Request.URLs; {
	case info.Kind != run.KindOpen && info.Status == run.Damaged && len(urls) == 0:
		return "Run " + info.ID
	case info.Kind == run.KindOpen || len(urls) == 0:
		return "Single pages of " + info.CreatedAt.UTC().Format("2 January")
	default:
		return seeds(urls)
	}
}

func seeds(urls []string) string {
	if len(urls) == 0 { // of a damaged collection
		return ""
	}
	if len(urls) > 1 {
		return fmt.Sprintf("%s and %s more", bare(urls[0]), count(len(urls)-1))
	}
	return bare(urls[0])
}

func state(info *run.Info) string {
	if info.Damage != "" {
		return "damaged"
	}
	if info.Kind == run.KindOpen && !info.Ended() {
		return "collecting"
	}
	return inWords(string(info.Status))
}

// mayLackText says whether an accepted page has a warning that its scripts did not all run as they should.
func mayLackText(r run.Record) bool {
	return r.Outcome == run.Accepted && slices.ContainsFunc(r.Warnings, func(warning string) bool {
		return warning == run.WarnNotRendered || warning == run.WarnRequestFailed || warning == run.WarnWaitFor
	})
}

func count(n int) string { return humanize.Comma(int64(n)) }

func counted(n int, noun string) string {
	return count(n) + " " + english.PluralWord(n, noun, "")
}

func inWords(status string) string { return strings.ReplaceAll(strings.ToLower(status), "_", " ") }

func took(info *run.Info) time.Duration {
	elapsed := max(cmp.Or(info.EndedAt, time.Now()).Sub(info.CreatedAt), 0)
	if elapsed < 10*time.Second {
		return elapsed.Round(100 * time.Millisecond)
	}
	return elapsed.Round(time.Second)
}
