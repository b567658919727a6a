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
	w := newWorld(t)
	r := w.start("default")
	for path, text := range map[string]string{
		"en": "The server was *configured* with `max_pool_size` and os.path.join.", "parts": "The max size of a pool, the path to join, the os.",
		"fr": "Un café à l’hôtel", "de": "Die Straße", "ru": "Настройка Сервера", "el": "ΟΔΟΣ", "ar": "كِتَاب جديد", "fa": "می\u200Cخواهم", "hi": "हिन्दी भाषा",
		"zh": "数据库连接池的大小", "zh2": "池塘连着小河,接着是大海", "ja": "データベースの接続を設定するにはAPIキーが必要です", "th": "การตั้งค่าฐานข้อมูลใหม่", "ko": "데이터베이스를 설정합니다",
		"link": "Read [the manual](https://example.com/hiddenword).",
	} {
		r.commit(w.accepted(path, text))
	}
	s := New(w.desk, bigCache)
	for query, want := range map[string]string{
		"CONFIGURING servers": "en", "max_pool_size": "en", "os.path.join": "en", "cafe hotel": "fr", "cafe\u0301": "fr", "STRASSE": "de",
		"сервера": "ru", "οδός": "el", "كتاب": "ar", "میخواهم": "fa", "भाषा": "hi", "连接池": "zh", "河": "zh2", "接続": "ja", "ﾃﾞｰﾀﾍﾞｰｽ": "ja",
		"ａｐｉ": "ja", "ฐานข้อมูล": "th", "데이터베이스": "ko", `+"manual"* (`: "link", "hiddenword": "", "absent": "",
	} {
		if got := append(r.paths(s, query), ""); got[0] != want {
			t.Errorf("%s: got %q, want %q first", query, got, want)
		}
	}
}

func TestAQuestionIsRankedByItsSubject(t *testing.T) {
	w := newWorld(t)
	r, s := w.start("default").commit(
		w.accepted(
			"faq",
			"# How do I mend a net?\n\nWith twine.",
		),
		w.accepted("krill", "Whales feed on krill, which swarms in cold water."),
		w.accepted(
			"where",
			"# WHERE\n\nA clause that filters.",
		),
		w.accepted("clause", "# Clause\n\nOne clause, and another clause."),
	), New(w.desk, bigCache)
	for query, want := range map[string]string{"How do I find krill?": "krill", "how do I": "faq", "where clause": "where"} {
		if got := r.paths(s, query); got[0] != want {
			t.Errorf("%s: got %q, want %q first", query, got, want)
		}
	}
}

func TestAHitNamesItsHeadingsAndItsPlace(t *testing.T) {
	w := newWorld(t)
	markdown := "# Guide\n\nWelcome.\n\n## Old\n\nNothing.\n\n## The `pool` [¶](#pool)\n\n```sh\n# a comment\n\nset size 3\n```\n\n## Other\n\nA pool, in passing.\n"
	r := w.start("default").commit(w.accepted("guide", markdown)).end()
	results, err := New(w.desk, bigCache).Find(t.Context(), r.Ref, Query{Text: "pool"})
	must(t, err)
	hit := results.Hits[0]
	if len(results.Hits) != 2 || hit.Heading != "Guide > The pool ¶" || !strings.HasSuffix(hit.Text, "size 3\n```") ||
		!strings.HasPrefix(markdown[hit.Offset:], hit.Text) || results.Pages != 1 || results.Running {
		t.Errorf("%+v", results)
	}
}

func TestOnePageDoesNotFillTheResultsUnlessItIsAskedFor(t *testing.T) {
	w := newWorld(t)
	r := w.start(
		"default",
	).commit(
		w.accepted("long", strings.Repeat("# Krill\n\nKrill.\n\n", 8)),
		w.accepted("short", "Some words on krill."),
	)
	s := New(w.desk, bigCache)
	if got := r.paths(s, "krill"); !slices.Equal(got, []string{"long", "long", "long", "short"}) {
		t.Errorf("the run: %q", got)
	}
	results, err := s.Find(t.Context(), r.Ref, Query{Text: "krill", URL: "example.com/long#top", Limit: 5})
	if err != nil || len(results.Hits) != 5 {
		t.Errorf("the page: %+v, %v", results, err)
	}
}

func TestOnlyAcceptedTextIsFound(t *testing.T) {
	w := newWorld(t)
	held, changed := w.accepted("held", "A canary."), w.accepted("changed", "A sparrow.")
	held.Outcome = run.Quarantined
	r, s := w.start("default").commit(held, w.blocked("evil"), changed), New(w.desk, bigCache)
	if got := r.paths(s, "canary"); got != nil {
		t.Errorf("found %q", got)
	}
	page, err := s.Lookup(t.Context(), r.Ref, site+"held")
	citation, citeErr := s.Cite(t.Context(), r.Ref, Claim{URL: site + "held", Quote: "A canary."})
	_, findErr := s.Find(t.Context(), r.Ref, Query{Text: "canary", URL: site + "held"})
	if err != nil || page.Markdown != "" || citeErr != nil || citation.Found || !apierr.Is(findErr, apierr.NotFound) {
		t.Errorf("%+v, %v; %+v, %v; %v", page, err, citation, citeErr, findErr)
	}
	must(
		t,
		os.WriteFile(
			filepath.Join(w.dir, r.ID, changed.ObjectKey()),
			run.EncodePage(&changed.Record, []byte("A canary!!")),
			0o600,
		),
	)
	if results, err := s.Find(t.Context(), r.Ref, Query{Text: "sparrow"}); !apierr.Is(err, apierr.Conflict) {
		t.Errorf("a page that was changed in the store: %+v, %v", results, err)
	}
}

func TestARunningRunIsCurrentAndIsNotIndexedAgain(t *testing.T) {
	w := newWorld(t)
	r, s := w.start("default").commit(w.prose(200, 1000)...), New(w.desk, bigCache)
	r.paths(s, "absent")
	w.reads.Store(0)
	const later = 32
	for i := range later {
		word := fmt.Sprintf("new%d", i)
		if got := r.commit(w.accepted(word, word)).paths(s, word); !slices.Equal(got, []string{word}) {
			t.Fatalf("%s: %q", word, got)
		}
	}
	if reads, segments := w.reads.Load(), len(s.use(&r.info).index.segments); reads >= 200 || segments > 8 {
		t.Errorf("%d more pages cost %d reads and left %d segments", later, reads, segments)
	}
}

func TestAURLLeadsToItsNewestAcceptedText(t *testing.T) {
	w := newWorld(t)
	first, second, moved := w.accepted(
		"news",
		"Tides are low.",
	), w.accepted(
		"news",
		"Tides are high.",
	), w.accepted(
		"old",
		"Harbour.",
	)
	moved.FinalURL = site + "new"
	twin := w.accepted("copy", "")
	twin.Outcome, twin.DuplicateOf = run.Duplicate, moved.ID
	r, s := w.start("default").commit(first), New(w.desk, bigCache)
	r.paths(s, "tides")
	r.commit(second, w.blocked("news"), moved, twin)
	if got := r.paths(s, "tides low"); len(got) != 1 {
		t.Errorf("both versions are found: %q", got)
	}
	for name, want := range map[string]string{
		site + "news": "Tides are high.", " " + "EXAMPLE.com/news?utm_source=x#top\n": "Tides are high.", first.ID.String(): "Tides are low.",
		site + "old": "Harbour.", site + "new": "Harbour.", site + "copy": "Harbour.", twin.ID.String(): "Harbour.",
	} {
		if page, err := s.Lookup(t.Context(), r.Ref, name); err != nil || page.Markdown != want {
			t.Errorf("%q: %q, %v", name, page.Markdown, err)
		}
	}
	if results, err := s.Find(
		t.Context(),
		r.Ref,
		Query{Text: "low", URL: first.ID.String()},
	); err != nil ||
		len(results.Hits) != 1 {
		t.Errorf("the older version by its id: %+v, %v", results, err)
	}
}

func TestWithoutARunTheTenantsNewestFetchCounts(t *testing.T) {
	w := newWorld(t)
	day := w.start("default").commit(w.accepted("a", "one"))
	w.start("default").commit(w.accepted("a", "two")).end()
	day.commit(w.accepted("a", "three"))
	w.start("default").commit(w.blocked("a")).end()
	w.start("acme").commit(w.accepted("a", "four"), w.accepted("b", "five"))
	s, recent := New(w.desk, bigCache), run.Ref{Tenant: "default"}
	if page, err := s.Lookup(t.Context(), recent, site+"a"); err != nil || page.Markdown != "three" || page.Run != day.ID {
		t.Errorf("%+v, %v", page, err)
	}
	if _, err := s.Lookup(t.Context(), recent, site+"b"); !apierr.Is(err, apierr.NotFound) {
		t.Errorf("another tenant's page: %v", err)
	}
}

func TestACachedRunIsNotServedToAnotherTenantOrOnceDeleted(t *testing.T) {
	w := newWorld(t)
	r, s := w.start("acme").commit(w.accepted("a", "krill")).end(), New(w.desk, bigCache)
	r.paths(s, "krill")
	if _, err := s.Find(
		t.Context(),
		run.Ref{Tenant: "default", ID: r.ID},
		Query{Text: "krill"},
	); !apierr.Is(
		err,
		apierr.NotFound,
	) {
		t.Errorf("another tenant: %v", err)
	}
	r.journal.Close()
	must(t, w.runs.Delete(t.Context(), r.Ref))
	if _, err := s.Find(t.Context(), r.Ref, Query{Text: "absent"}); !apierr.Is(err, apierr.NotFound) || s.held() != 0 {
		t.Errorf("deleted: %v, with %d bytes held", err, s.held())
	}
}

func TestARunThatIsStartedAgainUnderItsIDIsReadAfresh(t *testing.T) {
	w := newWorld(t)
	s, ref := New(w.desk, bigCache), run.Ref{Tenant: "default", ID: run.NewID(time.Now())}
	for _, text := range []string{"krill", "plankton"} {
		w.ids = 0
		p := w.accepted("diet", text)
		r := w.startAs(ref).commit(p).end()
		if page, err := s.Page(t.Context(), ref, p.ID); err != nil || page.Markdown != text || len(r.paths(s, text)) != 1 {
			t.Errorf("%s: %+v, %v", text, page, err)
		}
		r.journal.Close()
		must(t, w.runs.Delete(t.Context(), ref))
	}
}

func TestConcurrentCallersShareOneBuild(t *testing.T) {
	w := newWorld(t)
	r, s := w.start("default").commit(w.prose(50, 1000)...).end(), New(w.desk, bigCache)
	var callers sync.WaitGroup
	for range 16 {
		callers.Go(func() {
			if _, err := s.Find(t.Context(), r.Ref, Query{Text: "absent"}); err != nil {
				t.Error(err)
			}
		})
	}
	if callers.Wait(); w.reads.Load() != 50 {
		t.Errorf("50 pages took %d reads", w.reads.Load())
	}
}

func TestTheCacheKeepsToItsBoundAndNeverChangesAnAnswer(t *testing.T) {
	w := newWorld(t)
	large, small := w.start("default").commit(w.prose(12, 100_000)...), w.start("default").commit(w.prose(20, 1000)...)
	var want []Results
	for _, bound := range []int64{bigCache, 60_000, 0} {
		s, got := New(w.desk, bound), []Results{}
		for _, r := range []*testRun{small, large, small} {
			results, err := s.Find(t.Context(), r.Ref, Query{Text: word(1) + " " + word(40) + " " + word(900)})
			if must(t, err); s.held() > bound {
				t.Errorf("a cache of %d holds %d", bound, s.held())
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
	w := newWorld(t)
	r, s := w.start("default"), New(w.desk, bigCache)
	for _, q := range []Query{
		{}, {Text: " ?! "}, {Text: "caf\xe9"}, {Text: strings.Repeat("a ", MaxQuery)}, {Text: "a", Limit: -1}, {Text: "a", Limit: MaxLimit + 1},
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
func (w *world) prose(count, size int) (pages []ops.Page) {
	random := rand.New(rand.NewPCG(1, uint64(w.ids)))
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
		pages = append(pages, w.accepted(fmt.Sprint("page/", uint64(w.ids)), text.String()))
	}
	return pages
}
