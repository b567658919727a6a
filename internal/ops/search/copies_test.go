package search

import (
	"slices"
	"strings"
	"testing"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"

	"baleen/internal/run/outline"
)

const keepAlive = "## KeepAlive [](#keepalive)\n\nThe server waits five seconds for the next request on a connection " +
	"before it closes it, and a [higher value](" + site + "LANG/tuning) keeps more of its processes busy for nothing."

func TestCopiesAndTranslationsAreFoldedIntoTheOriginal(t *testing.T) {
	f := newFixture(t)
	in := func(folder, language, text string) ops.Page {
		p := f.accepted(folder+"/core", strings.ReplaceAll(text, "LANG", folder))
		p.Language = language
		return p
	}
	r := f.start("default").commit(
		in("da", "en", keepAlive), in("en", "en", keepAlive),
		in("fr", "fr", "## KeepAlive [](#keepalive)\n\nLe serveur attend cinq secondes."),
		in("print", "en", keepAlive+" Printed."),
		in("other", "en", "## Limits\n\nKeepAlive has nothing to do with the size of a body."),
	)
	s := New(f.service, bigCache)
	results, err := s.Find(t.Context(), r.Ref, Query{Text: "keep alive server waits"})
	must(t, err)
	if best := results.Hits[0]; len(results.Hits) != 2 || best.SectionURL != site+"en/core#keepalive" ||
		len(best.AlsoAt) != 3 {
		t.Errorf("%+v", results.Hits)
	}
	if got := r.paths(s, "keepalive"); got[0] != "en/core" {
		t.Errorf("a query in no language finds %q", got)
	}
	if got := r.paths(s, "serveur attend"); got[0] != "fr/core" {
		t.Errorf("a French query finds %q", got)
	}
	results, err = s.Find(t.Context(), r.Ref, Query{Text: "keepalive", Unfolded: true})
	if err != nil || len(results.Hits) != 5 {
		t.Errorf("unfolded: %+v, %v", results, err)
	}
}

func TestANearCopyWithAnotherWordOfTheQueryIsAHitOfItsOwn(t *testing.T) {
	f := newFixture(t)
	r := f.start("default").commit(f.accepted("a", keepAlive+" Linux."), f.accepted("b", keepAlive+" Windows."))
	if got := r.paths(New(f.service, bigCache), "linux windows"); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("got %q", got)
	}
}

func TestWithoutARunTheNewestCrawlOfEachSiteIsSearched(t *testing.T) {
	f := newFixture(t)
	s, everything := New(f.service, bigCache), run.Ref{Tenant: "default"}
	if _, err := s.Find(t.Context(), everything, Query{Text: "krill"}); !apierr.Is(err, apierr.NotFound) {
		t.Errorf("an empty store gives %v", err)
	}
	crawl := func(tenant, id, seed, text string) {
		r := f.startAs(run.Ref{Tenant: tenant, ID: id})
		r.info.Request.URLs = []string{site + seed}
		r.commit(f.accepted(seed, text)).end()
	}
	const old, newer, other = "20270101-000000-00000001", "20270102-000000-00000002", "20270103-000000-00000003"
	crawl("default", old, "a", "Old krill.")
	crawl("default", newer, "a", "Fresh krill.")
	crawl("default", other, "b", "Some more krill here.")
	crawl("acme", "20270104-000000-00000004", "c", "Secret krill.")
	for want, in := range map[string][]string{newer + other: nil, old + other: {other, old, old}} {
		results, err := s.Find(t.Context(), everything, Query{Text: "krill", In: in})
		must(t, err)
		if len(results.Hits) != 2 || results.Hits[0].Run+results.Hits[1].Run != want || results.Run != "" {
			t.Errorf("in %q: %+v", in, results)
		}
	}
}

func TestAnExcerptHasTheWordsOfTheQuery(t *testing.T) {
	filler := strings.Repeat("Nothing here. ", 30)
	hit := Hit{Text: "## Diet [](#diet)\n\n" + filler + "They eat [krill](https://example.com/krill). " + filler}
	for query, want := range map[string]string{"krill": "They eat krill.", "diet": "Nothing here."} {
		got := hit.Excerpt(query, 20*outline.Token)
		if !strings.Contains(got, want) || len(got) > 60+2*len(" …") || !strings.HasSuffix(got, "…") {
			t.Errorf("%s: %q", query, got)
		}
	}
}
