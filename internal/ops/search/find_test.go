package search

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"baleen/internal/apierr"
	"baleen/internal/ops"
	"baleen/internal/run"
)

func TestAQueryFindsItsWordsHoweverTheyAreWritten(t *testing.T) {
	f := newFixture(t)
	r := f.start("default")
	for path, text := range map[string]string{
		"en": "The server was *configured* with `max_pool_size` and os.path.join.", "parts": "The max size of a pool, the path to join, the os.",
		"fr": "Un café à l’hôtel", "de": "Die Straße", "ru": "Настройка Сервера", "el": "ΟΔΟΣ", "ar": "كِتَاب جديد",
		"fa": "می\u200Cخواهم", "hi": "हिन्दी भाषा",
		"zh": "数据库连接池的大小", "zh2": "池塘连着小河,接着是大海", "ja": "データベースの接続を設定するにはAPIキーが必要です", "th": "การตั้งค่าฐานข้อมูลใหม่",
		"ko":    "데이터베이스를 설정합니다",
		"camel": "Use DictReader.",
		"link":  "Read [the manual](https://example.com/hiddenword).",
	} {
		r.commit(f.accepted(path, text))
	}
	s := New(f.service, bigCache)
	for query, want := range map[string]string{
		"CONFIGURING servers": "en", "max_pool_size": "en", "os.path.join": "en", "reader": "camel",
		"cafe hotel": "fr", "cafe\u0301": "fr",
		"STRASSE": "de",
		"сервера": "ru", "οδός": "el", "كتاب": "ar", "میخواهم": "fa", "भाषा": "hi", "连接池": "zh", "河": "zh2", "接続": "ja",
		"ﾃﾞｰﾀﾍﾞｰｽ": "ja",
		"ａｐｉ":      "ja", "ฐานข้อมูล": "th", "데이터베이스": "ko", `+"manual"* (`: "link", "hiddenword": "", "absent": "",
	} {
		if got := append(r.paths(s, query), ""); got[0] != want {
			t.Errorf("%s: got %q, want %q first", query, got, want)
		}
	}
}

func TestAQuestionIsRankedByItsSubject(t *testing.T) {
	f := newFixture(t)
	r := f.start("default").commit(
		f.accepted("faq", "# How do I mend a net?\n\nWith twine."),
		f.accepted("krill", "Whales feed on krill, which swarms in cold water."),
		f.accepted("where", "# WHERE\n\nA clause that filters."),
		f.accepted("clause", "# Clause\n\nOne clause, and another clause."),
	)
	s := New(f.service, bigCache)
	for query, want := range map[string]string{
		"How do I find krill?": "krill", "how do I": "faq", "where clause": "where",
	} {
		if got := r.paths(s, query); got[0] != want {
			t.Errorf("%s: got %q, want %q first", query, got, want)
		}
	}
}

func TestAHitNamesItsHeadingsAndItsPlace(t *testing.T) {
	f := newFixture(t)
	markdown := "# Guide\n\nWelcome.\n\n## Old\n\nNothing.\n\n## The `pool` [¶](#pool)\n\n```sh\n# a comment\n\nset size 3\n```\n\n## Other\n\nA pool, in passing.\n"
	r := f.start("default").commit(f.accepted("guide", markdown)).end()
	results, err := New(f.service, bigCache).Find(t.Context(), r.Ref, Query{Text: "pool"})
	must(t, err)
	hit := results.Hits[0]
	if len(results.Hits) != 2 || hit.Heading != "Guide > The pool ¶" || !strings.HasSuffix(hit.Text, "size 3\n```") ||
		!strings.HasPrefix(markdown[hit.Offset:], hit.Text) || results.Pages != 1 || results.Running {
		t.Errorf("%+v", results)
	}
}

func TestOnePageDoesNotFillTheResultsUnlessItIsAskedFor(t *testing.T) {
	f := newFixture(t)
	r := f.start("default").commit(
		f.accepted("long", strings.Repeat("# Krill\n\nKrill.\n\n", 8)),
		f.accepted("short", "Some words on krill."),
	)
	s := New(f.service, bigCache)
	if got := r.paths(s, "krill"); !slices.Equal(got, []string{"long", "long", "long", "long", "short"}) {
		t.Errorf("the run: %q", got)
	}
	results, err := s.Find(t.Context(), r.Ref, Query{Text: "krill", URL: "example.com/long#top", Limit: 5})
	if err != nil || len(results.Hits) != 5 {
		t.Errorf("the page: %+v, %v", results, err)
	}
}

func TestOnlyAcceptedTextIsFound(t *testing.T) {
	f := newFixture(t)
	held, changed := f.accepted("held", "A canary."), f.accepted("changed", "A sparrow.")
	held.Outcome = run.Quarantined
	r := f.start("default").commit(held, f.blocked("evil"), changed)
	s := New(f.service, bigCache)
	if got := r.paths(s, "canary"); got != nil {
		t.Errorf("found %q", got)
	}
	page, err := s.Lookup(t.Context(), r.Ref, site+"held")
	citation, citeErr := s.Cite(t.Context(), r.Ref, Claim{URL: site + "held", Quote: "A canary."})
	_, findErr := s.Find(t.Context(), r.Ref, Query{Text: "canary", URL: site + "held"})
	if err != nil || page.Markdown != "" || citeErr != nil || citation.Found || !apierr.Is(findErr, apierr.NotFound) {
		t.Errorf("%+v, %v; %+v, %v; %v", page, err, citation, citeErr, findErr)
	}
	altered := run.EncodePage(&changed.Record, []byte("A canary!!"))
	must(t, os.WriteFile(filepath.Join(f.dir, r.ID, changed.ObjectKey()), altered, 0o600))
	if results, err := s.Find(t.Context(), r.Ref, Query{Text: "sparrow"}); !apierr.Is(err, apierr.Conflict) {
		t.Errorf("a page that was changed in the store: %+v, %v", results, err)
	}
}

func TestARunningRunIsCurrentAndIsNotIndexedAgain(t *testing.T) {
	f := newFixture(t)
	r := f.start("default").commit(f.prose(200, 1000)...)
	s := New(f.service, bigCache)
	r.paths(s, "absent")
	f.reads.Store(0)
	const later = 32
	for i := range later {
		word := fmt.Sprintf("new%d", i)
		if got := r.commit(f.accepted(word, word)).paths(s, word); !slices.Equal(got, []string{word}) {
			t.Fatalf("%s: %q", word, got)
		}
	}
	if reads, segments := f.reads.Load(), len(s.use(&r.info).index.segments); reads >= 200 || segments > 8 {
		t.Errorf("%d more pages cost %d reads and left %d segments", later, reads, segments)
	}
}

func TestAURLLeadsToItsNewestAcceptedText(t *testing.T) {
	f := newFixture(t)
	first := f.accepted("news", "Tides are low.")
	second := f.accepted("news", "Tides are high.")
	moved := f.accepted("old", "Harbour.")
	moved.FinalURL = site + "new"
	duplicate := f.accepted("copy", "")
	duplicate.Outcome, duplicate.DuplicateOf = run.Duplicate, moved.ID
	r := f.start("default").commit(first)
	s := New(f.service, bigCache)
	r.paths(s, "tides")
	r.commit(second, f.blocked("news"), moved, duplicate)
	if got := r.paths(s, "tides low"); len(got) != 1 {
		t.Errorf("both versions are found: %q", got)
	}
	for name, want := range map[string]string{
		site + "news": "Tides are high.", " " + "EXAMPLE.com/news?utm_source=x#top\n": "Tides are high.",
		first.ID.String(): "Tides are low.",
		site + "old":      "Harbour.", site + "new": "Harbour.", site + "copy": "Harbour.", duplicate.ID.String(): "Harbour.",
	} {
		if page, err := s.Lookup(t.Context(), r.Ref, name); err != nil || page.Markdown != want {
			t.Errorf("%q: %q, %v", name, page.Markdown, err)
		}
	}
	results, err := s.Find(t.Context(), r.Ref, Query{Text: "low", URL: first.ID.String()})
	if err != nil || len(results.Hits) != 1 {
		t.Errorf("the older version by its id: %+v, %v", results, err)
	}
}

func TestWithoutARunTheTenantsNewestFetchCounts(t *testing.T) {
	f := newFixture(t)
	day := f.start("default").commit(f.accepted("a", "one"))
	f.start("default").commit(f.accepted("a", "two")).end()
	day.commit(f.accepted("a", "three"))
	f.start("default").commit(f.blocked("a")).end()
	f.start("acme").commit(f.accepted("a", "four"), f.accepted("b", "five"))
	s, recent := New(f.service, bigCache), run.Ref{Tenant: "default"}
	if page, err := s.Lookup(t.Context(), recent, site+"a"); err != nil || page.Markdown != "three" || page.Run != day.ID {
		t.Errorf("%+v, %v", page, err)
	}
	if _, err := s.Lookup(t.Context(), recent, site+"b"); !apierr.Is(err, apierr.NotFound) {
		t.Errorf("another tenant's page: %v", err)
	}
}

func TestACachedRunIsNotServedToAnotherTenantOrOnceDeleted(t *testing.T) {
	f := newFixture(t)
	r := f.start("acme").commit(f.accepted("a", "krill")).end()
	s := New(f.service, bigCache)
	r.paths(s, "krill")
	_, err := s.Find(t.Context(), run.Ref{Tenant: "default", ID: r.ID}, Query{Text: "krill"})
	if !apierr.Is(err, apierr.NotFound) {
		t.Errorf("another tenant: %v", err)
	}
	r.journal.Close()
	must(t, f.runs.Delete(t.Context(), r.Ref))
	_, err = s.Find(t.Context(), r.Ref, Query{Text: "absent"})
	if !apierr.Is(err, apierr.NotFound) || s.cachedBytes() != 0 {
		t.Errorf("deleted: %v, with %d bytes held", err, s.cachedBytes())
	}
}

func TestARunThatIsStartedAgainUnderItsIDIsReadAfresh(t *testing.T) {
	f := newFixture(t)
	s, ref := New(f.service, bigCache), run.Ref{Tenant: "default", ID: run.NewID(time.Now())}
	for _, text := range []string{"krill", "plankton"} {
		f.ids = 0
		p := f.accepted("diet", text)
		r := f.startAs(ref).commit(p).end()
		if page, err := s.Page(t.Context(), ref, p.ID); err != nil || page.Markdown != text || len(r.paths(s, text)) != 1 {
			t.Errorf("%s: %+v, %v", text, page, err)
		}
		r.journal.Close()
		must(t, f.runs.Delete(t.Context(), ref))
	}
}

func TestConcurrentCallersShareOneBuild(t *testing.T) {
	f := newFixture(t)
	r := f.start("default").commit(f.prose(50, 1000)...).end()
	s := New(f.service, bigCache)
	var callers sync.WaitGroup
	for range 16 {
		callers.Go(func() {
			if _, err := s.Find(t.Context(), r.Ref, Query{Text: "absent"}); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	if f.reads.Load() != 50 {
		t.Errorf("50 pages took %d reads", f.reads.Load())
	}
}

func TestTheCacheKeepsToItsBoundAndNeverChangesAnAnswer(t *testing.T) {
	f := newFixture(t)
	large, small := f.start("default").commit(f.prose(12, 100_000)...), f.start("default").commit(f.prose(20, 1000)...)
	var want []Results
	for _, bound := range []int64{bigCache, 60_000, 0} {
		s, got := New(f.service, bound), []Results{}
		for _, r := range []*testRun{small, large, small} {
			results, err := s.Find(t.Context(), r.Ref, Query{Text: word(1) + " " + word(40) + " " + word(900)})
			must(t, err)
			if s.cachedBytes() > bound {
				t.Errorf("a cache of %d holds %d", bound, s.cachedBytes())
			}
			got = append(got, results)
		}
		if want == nil {
			want = got
		} else if len(got[1].Hits) != DefaultLimit || !reflect.DeepEqual(got, want) {
			t.Errorf("a cache of %d changes the results", bound)
		}
	}
}

func TestABadQueryIsRefused(t *testing.T) {
	f := newFixture(t)
	r := f.start("default")
	s := New(f.service, bigCache)
	for _, q := range []Query{
		{}, {Text: " ?! "}, {Text: "caf\xe9"}, {Text: strings.Repeat("a ", MaxQuery)}, {Text: "a", Limit: -1},
		{Text: "a", Limit: MaxLimit + 1},
		{Text: "a", URL: "ftp://example.com/"},
	} {
		if _, err := s.Find(t.Context(), r.Ref, q); !apierr.Is(err, apierr.Invalid) {
			t.Errorf("%.40v: %v", q, err)
		}
	}
	if got := r.paths(s, "krill"); got != nil {
		t.Errorf("an empty run has %q", got)
	}
}

func TestPassagesAreBoundedAndLeaveOutOnlyWhiteSpace(t *testing.T) {
	pieces := []string{
		"# h\n",
		"### h\n",
		"\n",
		"\r\n",
		"```\n",
		"word ",
		"    ",
		"語",
		strings.Repeat("語", 400),
		strings.Repeat("text ", 90),
	}
	rapid.Check(t, func(t *rapid.T) {
		markdown, end := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 80).Draw(t, "pieces"), ""), 0
		for _, p := range split(markdown) {
			if text := markdown[p.start:p.end]; strings.TrimSpace(markdown[end:p.start]) != "" || text == "" ||
				len(text) > maxPassage ||
				!utf8.ValidString(text) {
				t.Fatalf("%+v after %d", p, end)
			}
			end = p.end
		}
		if strings.TrimSpace(markdown[end:]) != "" {
			t.Fatalf("the text after %d is lost", end)
		}
	})
}

// word spells a number in letters.
func word(n uint64) string {
	return strings.Map(func(r rune) rune { return rune("bakolitumr"[r-'0']) }, fmt.Sprint(n+10))
}

// prose returns pages of about a size, whose words are as unevenly common as a language's.
func (f *fixture) prose(count, size int) (pages []ops.Page) {
	random := rand.New(rand.NewPCG(1, uint64(f.ids)))
	words := rand.NewZipf(random, 1.2, 2, 200_000)
	for range count {
		var text strings.Builder
		for n := 0; text.Len() < size; n++ {
			switch {
			case n%300 == 0:
				text.WriteString("\n\n## " + word(words.Uint64()) + "\n\n")
			case n%60 == 0:
				text.WriteString("\n\n")
			}
			text.WriteString(word(words.Uint64()) + " ")
		}
		pages = append(pages, f.accepted(fmt.Sprint("page/", uint64(f.ids)), text.String()))
	}
	return pages
}
