package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"baleen/internal/run"
)

// sourcesNamed bounds a summary, as a large site has thousands of sitemaps.
const sourcesNamed = 3

// Notes returns sentences on what is amiss with a run, or with the pages that it accepted.
func Notes(info *run.Info) (sentences []string) {
	if info.Counts.Stale > 0 {
		sentences = append(sentences, Sentence(StalePages(info.Counts)))
	}
	if info.Counts.Withheld > 0 {
		sentences = append(sentences, Sentence(WithheldFrom(info.Counts)))
	}
	if info.Damage != "" {
		sentences = append(sentences, Sentence(info.Damage))
	}
	if info.Held != "" {
		sentences = append(sentences, Sentence("the run is held: "+info.Held))
	}
	if info.Pause != nil {
		sentences = append(sentences, Sentence(Pause(info.Pause)))
	}
	return sentences
}

// Pause says why a run waits for a site, and until when.
func Pause(p *run.Pause) string {
	cause := "could not be reached"
	if p.HTTPStatus != 0 {
		cause = fmt.Sprint("answered with HTTP ", p.HTTPStatus)
	}
	return fmt.Sprintf("a site %s, so its pages wait until %s UTC", cause, p.Until.UTC().Format(time.TimeOnly))
}

// LeftOut returns sentences on what a run left out without a record: links, and the entries of its sources.
func LeftOut(info *run.Info) (sentences []string) {
	if links := linksNotFollowed(info.Counts.IgnoredLinks); links != "" {
		sentences = append(sentences, "Links not followed: "+links+".")
	}
	for _, warning := range []string{run.WarnUnreadable, run.WarnTruncated, run.WarnBlocked} {
		sentences = append(sentences, sourceWarnings(info, warning)...)
	}
	listsPages := func(s run.Source) bool { return s.Kind != run.SourceRobots && s.Entries > 0 }
	if info.Ended() && info.Request.Sitemap == run.SitemapOnly && !slices.ContainsFunc(info.Sources, listsPages) {
		sentences = append(sentences, "The run used only sitemaps, and read none that lists a page.")
	}
	return sentences
}

func linksNotFollowed(links run.IgnoredLinks) string {
	type cause struct {
		links int
		words string
	}
	causes := []cause{
		{links.Filtered, "filtered out"}, {links.NotHTTP, "not HTTP"}, {links.OutOfScope, "out of scope"},
		{links.TooMany, "past the run's limit on URLs"}, {links.TooDeep, "too deep"},
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return cmp.Compare(b.links, a.links) })
	var parts []string
	for _, c := range causes {
		if c.links > 0 {
			parts = append(parts, humanize.Comma(int64(c.links))+" "+c.words)
		}
	}
	return strings.Join(parts, ", ")
}

// sourceWarnings names the first sources that have a warning, and counts the rest.
func sourceWarnings(info *run.Info, warning string) (sentences []string) {
	fault := map[string]string{
		run.WarnUnreadable: "could not be read",
		run.WarnTruncated:  "had more entries than are read",
		run.WarnBlocked:    "had entries that failed the scan",
	}[warning]
	for _, s := range info.Sources {
		if len(sentences) == sourcesNamed || !slices.Contains(s.Warnings, warning) {
			continue
		}
		sentence := fmt.Sprintf("The %s at %s %s", s.Kind, s.URL, fault)
		if s.Reason != "" {
			sentence += ": " + Cause(&run.Record{Reason: s.Reason, HTTPStatus: s.HTTPStatus})
		}
		sentences = append(sentences, sentence+".")
	}
	if rest := info.Warnings[warning] - len(sentences); rest > 0 {
		sentences = append(sentences, fmt.Sprintf("%s %s.", english.Plural(rest, "further list", "")+" of URLs", fault))
	}
	return sentences
}
