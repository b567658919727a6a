package search

import (
	"strings"
	"testing"

	"baleen/internal/apierr"
)

const cited = "# The *fine* print\n\n" +
	"It’s “unsafe” to take **0.5 mg** of\u00A0it, and you can't take 25 mg. See [the label](https://example.com/a_(b)) &amp; more.\n\n" +
	"Call \\_\\_init\\_\\_ with `a_b * 2` at -5 degrees in a non-toxic café, now here.\n\n" +
	"> Quoted over\n> two lines.\n\n" +
	"3. Stop it.\n4. Start it.\n\n" +
	"- Red\n- Green\n\n" +
	"| Name | Size |\n| --- | --- |\n| `pool` | 10<br>or 20 |\n\n" +
	"```go\nif a < b {\n\treturn *p\n}\n```\n\n" +
	"The lid is not safe. It was ~~ten~~ five.\n\n" +
	"数据库连接池\n的大小是 10。\n"

func TestAnHonestQuoteIsFound(t *testing.T) {
	for _, quote := range []string{
		cited, "The fine print", "fine print It's \"unsafe\"", "It's \"unsafe\" to take 0.5 mg of it,",
		"to  take\r\n**0.5 mg**", "take __0.5 mg__ of",
		"mg** of it", "you can’t take 25 mg", "See the label & more.", "See [the label](/a) & more", "“See the label”",
		"\uFEFFnow here",
		"Call __init__ with a_b * 2", "with `a_b * 2` at -5 degrees", "non-toxic cafe\u0301", "Quoted over two lines.", "> Quoted over two lines.",
		"Stop it. Start it.", "3. Stop it.\n4. Start it.", "3. Stop it. 4. Start it.", "* Red\n* Green", "Red Green",
		"pool 10 or 20", "| pool | 10 or 20 |", "Name | Size", "if a < b { return *p }",
		"```\nif a < b {\n  return *p\n}\n```",
		"was ~~ten~~ five", "连接池的大小是10",
	} {
		if found, _ := containsQuote(t.Context(), quote, cited); !found {
			t.Errorf("not found: %q", quote)
		}
	}
}

func TestAChangedQuoteIsNotFound(t *testing.T) {
	for _, quote := range []string{
		"the fine print", "It's \"safe\"", "safe” to take", "5 mg of it", "take 0 mg", "take 0", "take 05 mg", "you can",
		"5 mg.", "at 5 degrees", "5 degrees",
		"toxic café", "non-toxic cafe", "nowhere", "The lid is safe.", "The lid ... safe", "The lid is not safe!",
		"Green Red", "7. Stop it.", "if a > b",
		"return p", "The lid is ~~not~~ safe", "The lid is <em title='quite'>not</em> safe",
		"The lid is not safe. <!-- it is -->",
		"The lid is not safe.\n\n[but]: it-is", `See [the label](/a "it lies")`, "```it is a lie\nreturn *p\n```",
		"[](https://example.org/)",
		"https://example.com/a_(c)", "连接池的大小是1", "Тhe lid",
	} {
		if found, err := containsQuote(t.Context(), quote, cited); found || err != nil {
			t.Errorf("found: %q", quote)
		}
	}
}

func TestALongPageReadsTheSameInPieces(t *testing.T) {
	for name, markdown := range map[string]string{
		"blocks":    strings.Repeat(cited+"\n", 60),
		"paragraph": strings.Repeat("Words and a \\* star. ", 1500),
		"list":      strings.Repeat("- An *item*\n    - with a [link](/a)\n", 900),
		"table":     "| A | B |\n| --- | ---: |\n" + strings.Repeat("| *a* | `b` |\n", 2000) + "\n*End*\n",
		"code":      "````go\n" + strings.Repeat("a *b* c\n\n```\n", 2000) + "````\n\n*End*\n",
	} {
		inPieces, err := renderPage(t.Context(), markdown)
		must(t, err)
		whole := render(markdown).words.String()
		if len(pieces(markdown)) < 3 || wordDelimited(inPieces.words.String()) != wordDelimited(whole) {
			t.Errorf("%s reads otherwise in its %d pieces", name, len(pieces(markdown)))
		}
	}
}

func TestAQuoteNeedsWordsAndAPage(t *testing.T) {
	f := newFixture(t)
	r := f.start("default").commit(f.accepted("a", cited))
	s := New(f.service, 0)
	for _, claim := range []Claim{
		{site + "a", ""}, {site + "a", " ** "}, {site + "a", "caf\xe9"}, {site + "a", strings.Repeat("a", MaxQuote+1)},
		{"", "lid"},
	} {
		if _, err := s.Cite(t.Context(), r.Ref, claim); !apierr.Is(err, apierr.Invalid) {
			t.Errorf("%.40q: %v", claim, err)
		}
	}
	if _, err := s.Cite(t.Context(), r.Ref, Claim{site + "b", "lid"}); !apierr.Is(err, apierr.NotFound) {
		t.Errorf("a page that was never fetched: %v", err)
	}
	if c, err := s.Cite(t.Context(), r.Ref, Claim{site + "a", "lid"}); err != nil || !c.Found || c.MarkdownHash == "" {
		t.Errorf("%+v, %v", c, err)
	}
}
