package web

import (
	"cmp"
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"baleen/internal/run"
	"baleen/internal/run/explain"
	"baleen/internal/server/middleware"
	"baleen/pkg/guard"
)

// functions are what templates may call. All return plain text or data, which the templates escape.
func functions() template.FuncMap {
	return template.FuncMap{
		"chart": chart, "reasons": reasons, "highlight": highlight, "excerpt": excerpt,
		"subject": subject, "state": state, "bare": bare, "took": took, "ago": humanize.Time, "openable": guard.Openable,
		"seeds":            seeds,
		"inWords":          inWords,
		"meaning":          explain.Reason,
		"ruleMeaning":      explain.Rule,
		"warningMeaning":   explain.Warning,
		"withheld":         explain.Withheld,
		"withheldFrom":     explain.WithheldFrom,
		"stale":            func(r run.Record) string { return explain.Stale(&r) },
		"stalePages":       explain.StalePages,
		"changes":          explain.Changes,
		"failure":          explain.Failure,
		"sentence":         explain.Sentence,
		"quarantined":      func() string { return explain.Quarantined },
		"incompleteReview": func() string { return explain.IncompleteReview },
		"passageTooLong":   func() string { return explain.PassageTooLong },
		"join":             strings.Join,
		"count":            func(n int) string { return humanize.Comma(int64(n)) },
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
		return fmt.Sprintf("%s and %s more", bare(urls[0]), humanize.Comma(int64(len(urls)-1)))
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

func counted(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

func inWords(status string) string { return strings.ReplaceAll(strings.ToLower(status), "_", " ") }

// bare leaves out a URL's scheme, and the slash of a root.
func bare(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	if host, path, _ := strings.Cut(rest, "/"); path == "" {
		rest = host
	}
	return cmp.Or(rest, address)
}

func took(info *run.Info) time.Duration {
	elapsed := max(cmp.Or(info.EndedAt, time.Now()).Sub(info.CreatedAt), 0)
	if elapsed < 10*time.Second {
		return elapsed.Round(100 * time.Millisecond)
	}
	return elapsed.Round(time.Second)
}

func messageOf(p *middleware.Problem) string {
	if p.Reason != "" {
		return explain.Reason(p.Reason)
	}
	return p.Message
}
