package weburl

import (
	"math/rand/v2"
	"strings"
	"testing"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"baleen/pkg/reason"
)

func mustParse(tb testing.TB, text string) URL {
	tb.Helper()
	u, err := Parse(text)
	if err != nil {
		tb.Fatalf("Parse(%q): %v", text, err)
	}
	return u
}

func TestAccessorsGiveEachPart(t *testing.T) {
	for text, want := range map[string][8]string{
		"HTTPS://Example.COM:443":        {"https", "example.com", "example.com", "", "https://example.com", "/", "", ""},
		"http://u:p@h:81/a@b:c?q=?#f#?g": {"http", "h:81", "h", "81", "http://h:81", "/a@b:c", "q=?", "f#?g"},
		"http://[0::1]/#?":               {"http", "[::1]", "::1", "", "http://[::1]", "/", "", "?"},
		"http://[::1]:8/?":               {"http", "[::1]:8", "::1", "8", "http://[::1]:8", "/", "", ""},
		"http://bücher.example/ä b": {
			"http", "xn--bcher-kva.example", "xn--bcher-kva.example", "", "http://xn--bcher-kva.example",
			"/%C3%A4%20b", "", "",
		},
		"": {},
	} {
		u, _ := Parse(text)
		if got := [8]string{
			u.Scheme(),
			u.Host(),
			u.Hostname(),
			u.Port(),
			u.Origin(),
			u.Path(),
			u.Query(),
			u.Fragment(),
		}; got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	u := mustParse(t, "http://u@h/a?b#c")
	if !u.HasUserinfo() || u.RequestURI() != "/a?b" || u.WithoutFragment() != mustParse(t, "http://u@h/a?b") {
		t.Errorf("wrong parts of %s", u)
	}
}

func TestRefusalsNameTheirRule(t *testing.T) {
	for text, want := range map[string]string{
		"ftp://h/": RuleScheme, " Java\nScript:x": RuleScheme, "file:///etc/passwd": RuleScheme, "ws://h/": RuleScheme,
		"": RuleSyntax, "/path": RuleSyntax, "http://": RuleSyntax, "http://h:65536/": RuleSyntax, "http://a b/": RuleSyntax,
		"http://[[::1]]/": RuleSyntax, "http://1.2.3.4.5/": RuleSyntax,
		"http://h/" + strings.Repeat("a", MaxLength):   RuleTooLong,
		"http://h/" + strings.Repeat("é", MaxLength/4): RuleTooLong,
		"http://" + strings.Repeat("@", 2000) + "h/":   RuleTooLong,
	} {
		_, err := Parse(text)
		if e := reason.Of(err); e == nil || e.Rule != want || (e.Code == reason.UnsupportedScheme) != (want == RuleScheme) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestAsWrittenKeepsTheSpellingOfAHost(t *testing.T) {
	base := mustParse(t, "https://site.example/a/b")
	for href, want := range map[string]string{
		"../c":               "https://site.example/c",
		"https:c":            "https://site.example/a/c",
		"http:0x8.8.8.8":     "http:0x8.8.8.8",
		"\x01http://@other/": "http://@other/",
		"//010.0.0.1/":       "https://010.0.0.1/",
		"/\t\\@other":        `https:/\@other`,
	} {
		resolved, err := base.Resolve(href)
		if got := AsWritten(base, href, resolved); err != nil || got != want {
			t.Errorf("%q: got %q, %v; want %q", href, got, err, want)
		}
	}
}

// checkAgainstLibrary reports whether the shortcut took the reference.
func checkAgainstLibrary(t *testing.T, base URL, ref string) bool {
	t.Helper()
	got, took := base.resolvePlain(ref)
	if took {
		if want, err := whatwg.ParseRef(base.String(), ref); err != nil || got != want.Href(false) {
			t.Fatalf("%q on %q: the shortcut gives %q, the library %v, %v", ref, base, got, want, err)
		}
	}
	if u, err := base.Resolve(ref); err == nil {
		if want, err := whatwg.ParseRef(base.String(), ref); err != nil || u.String() != want.Href(false) {
			t.Fatalf("%q on %q: Resolve gives %q, the library %v, %v", ref, base, u, want, err)
		}
		if written, err := Parse(AsWritten(base, ref, u)); err != nil || written != u {
			t.Fatalf("%q on %q is %q, but as written %q, %v", ref, base, u, written, err)
		}
	}
	return took
}

func TestShortcutEqualsTheLibrary(t *testing.T) {
	bases := []URL{{}}
	for _, text := range []string{"http://h/", "https://u@h:8/a/b/c?q/r#f", "http://h//a//", "http://[::1]/C:/x?"} {
		bases = append(bases, mustParse(t, text))
	}
	starts := []string{"", "", "http://", "https://", "//", "http://h", "https://a.b:", "../", "/"}
	pieces := strings.Fields(
		`/ / / . .. ../ ./ a b.c xn-- - 0 1 0x 80 443 65536 1.2.3.4 : ? # % %2e %2E %41 @ ' | [ ] A _ http: \ é`,
	)
	random := rand.New(rand.NewPCG(1, 2))
	took := 0
	const runs = 30_000
	for range runs {
		ref := starts[random.IntN(len(starts))]
		for range random.IntN(7) {
			if random.IntN(12) == 0 {
				ref += string(rune(random.IntN(130)))
			} else {
				ref += pieces[random.IntN(len(pieces))]
			}
		}
		if checkAgainstLibrary(t, bases[random.IntN(len(bases))], ref) {
			took++
		}
	}
	if took < runs/4 {
		t.Errorf("the shortcut took only %d of %d references", took, runs)
	}
}

func FuzzShortcutEqualsTheLibrary(f *testing.F) {
	f.Add("http://h/a/b?q#f", "../c?d#e")
	f.Add("", "https://example.com:8443/a")
	f.Add("https://h/", "//1.2.3.4")
	f.Fuzz(func(t *testing.T, base, ref string) {
		u, _ := Parse(base)
		checkAgainstLibrary(t, u, ref)
	})
}

func TestPlainReferencesAllocateOnceAtMost(t *testing.T) {
	base := mustParse(t, "https://example.com/a/b/c")
	for _, ref := range []string{
		"https://example.org/a?b#c", "http://127.0.0.1:81", "//example.org/x", "/x", "../../x.html#y", "./x",
		"?q", "#f",
	} {
		if n := testing.AllocsPerRun(10, func() { _, _ = base.Resolve(ref) }); n > 1 {
			t.Errorf("%q: %v allocations", ref, n)
		}
	}
}

func TestALongBaseIsNotParsedAgainForEachLink(t *testing.T) {
	base := mustParse(t, "http://h/"+strings.Repeat("a/", 4000))
	for _, ref := range []string{"é", "x/../../é", "?é", "//é.example"} {
		if n := testing.AllocsPerRun(3, func() { _, _ = base.Resolve(ref) }); n > 1000 {
			t.Errorf("%q: %v allocations", ref, n)
		}
	}
}

func BenchmarkResolve(b *testing.B) {
	base := mustParse(b, "https://docs.example.com/3/library/os.html")
	for name, ref := range map[string]string{
		"absolute": "https://docs.example.com/3/library/functions.html#open",
		"relative": "../reference/datamodel.html#objects",
		"library":  "../reference/data model.html#objects",
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = base.Resolve(ref)
			}
		})
	}
}
