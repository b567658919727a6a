package explain

import (
	"slices"
	"testing"

	"baleen/internal/run"
	"baleen/pkg/reason"
)

func TestASummaryNamesWhatWasLeftOutWithoutARecord(t *testing.T) {
	broken := run.Source{
		Kind: run.SourceSitemap, URL: "https://example.com/sitemap.xml", Reason: reason.HTTPError, HTTPStatus: 500,
		Warnings: []string{run.WarnUnreadable},
	}
	info := run.Info{
		Status: run.Complete, Request: run.Request{Sitemap: run.SitemapOnly},
		Counts:  run.Counts{IgnoredLinks: run.IgnoredLinks{OutOfScope: 2, TooDeep: 1200}},
		Sources: slices.Repeat([]run.Source{broken}, 5), Warnings: map[string]int{run.WarnUnreadable: 5},
	}
	const named = "The sitemap at https://example.com/sitemap.xml could not be read: HTTP_ERROR (500)."
	want := []string{
		"Links not followed: 1,200 too deep, 2 out of scope.", named, named, named,
		"2 further lists of URLs could not be read.", "The run used only sitemaps, and read none that lists a page.",
	}
	if got := LeftOut(&info); !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	if got := LeftOut(&run.Info{Status: run.Complete}); got != nil {
		t.Errorf("%q", got)
	}
}
