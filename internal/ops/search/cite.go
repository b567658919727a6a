package search

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"baleen/internal/apierr"
	"baleen/internal/run"
	"baleen/pkg/reason"
)

// MaxQuote is in characters.
const MaxQuote = 10_000

// Claim says that a page has some words.
type Claim struct {
	URL   string `json:"url" doc:"The page's URL, or its id."`
	Quote string `json:"quote"`
}

// Citation is the answer to a claim, and names the text that was checked.
type Citation struct {
	Found        bool        `json:"found" doc:"The quote stands in the page's accepted text."`
	Run          string      `json:"runId"`
	PageID       run.PageID  `json:"pageId"`
	URL          string      `json:"url"`
	Outcome      run.Outcome `json:"outcome" doc:"Only an accepted page has a text."`
	Reason       reason.Code `json:"reason,omitempty"`
	RetrievedAt  time.Time   `json:"retrievedAt,omitzero"`
	MarkdownHash string      `json:"markdownHash,omitempty"`
}

// Cite checks a quote against the page that Lookup gives. It fetches nothing.
func (s *Searcher) Cite(ctx context.Context, ref run.Ref, claim Claim) (Citation, error) {
	switch {
	case !utf8.ValidString(claim.Quote):
		return Citation{}, apierr.Errorf(apierr.Invalid, "the quote is not UTF-8")
	case utf8.RuneCountInString(claim.Quote) > MaxQuote:
		return Citation{}, apierr.Errorf(apierr.Invalid, "a quote has at most %d characters", MaxQuote)
	case !hasWord(claim.Quote):
		return Citation{}, apierr.Errorf(apierr.Invalid, "give a quote with a word or a number in it")
	}
	p, err := s.Lookup(ctx, ref, claim.URL)
	if err != nil {
		return Citation{}, err
	}
	c := Citation{Run: p.Run, PageID: p.ID, URL: p.URL, Outcome: p.Outcome, Reason: p.Reason, RetrievedAt: p.RetrievedAt}
	if p.Outcome != run.Accepted {
		return c, nil
	}
	c.MarkdownHash = p.MarkdownHash
	err = s.work(ctx, func() (err error) {
		c.Found, err = containsQuote(ctx, claim.Quote, p.Markdown)
		return err
	})
	return c, err
}

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

// containsQuote says whether a quote is in a page, be it copied from the Markdown or from what a reader sees.
func containsQuote(ctx context.Context, quote, markdown string) (bool, error) {
	quotes := []string{strings.TrimSpace(quote)}
	if inner, ok := withoutQuotationMarks(quotes[0]); ok {
		quotes = append(quotes, inner)
	}
	var forms []string
	for _, q := range quotes {
		forms = append(forms, wordDelimited(q))
		if seen := render(q); !seen.lossy && hasWord(seen.words.String()) {
			forms = append(forms, wordDelimited(seen.withLayout.String()))
		}
	}
	within := func(text string) bool {
		text = wordDelimited(text)
		return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(text, form) })
	}
	page, err := renderPage(ctx, markdown)
	if err != nil {
		return false, err
	}
	if within(page.words.String()) || page.withLayout.Len() > page.words.Len() && within(page.withLayout.String()) {
		return true, nil
	}
	hasMarkup := strings.ContainsAny(quote, "*_[]`~|#>\\&")
	return hasMarkup && strings.Contains(wordDelimited(markdown), forms[0]), nil
}

func withoutQuotationMarks(quote string) (inner string, ok bool) {
	first, head := utf8.DecodeRuneInString(quote)
	last, tail := utf8.DecodeLastRuneInString(quote)
	first = straightenQuote(first)
	if first != straightenQuote(last) || first != '"' && first != '\'' || len(quote) < head+tail {
		return "", false
	}
	return quote[head : len(quote)-tail], true
}

func straightenQuote(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛', '‹', '›':
		return '\''
	case '“', '”', '„', '‟', '«', '»':
		return '"'
	default:
		return r
	}
}

// wordDelimited puts a NUL around each word and each other character, so that one text contains another only in
// whole words: "safe" is not in "unsafe". White space counts once, and not beside a script that has none.
func wordDelimited(text string) string {
	text = strings.Map(func(r rune) rune {
		if r == 0 || r == '\u00AD' || r == '\u200B' || r == '\u2060' || r == '\uFEFF' { // none of them shows
			return -1
		}
		return straightenQuote(r)
	}, norm.NFC.String(text))
	var out strings.Builder
	out.Grow(2 * len(text))
	out.WriteByte(0)
	afterSpace, wantsSpace := false, false
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsSpace(r) {
			afterSpace, text = true, text[size:]
			continue
		}
		if afterSpace && wantsSpace && !needsNoSpace(r) {
			out.WriteString(" \x00")
		}
		if kindOf(r) == letter || (r == '-' || r == '−' || r == '.') && startsWithDigit(text[size:]) {
			size += wordLength(text[size:], r)
		} else {
			size += span(text[size:], combining)
		}
		out.WriteString(text[:size])
		out.WriteByte(0)
		afterSpace, wantsSpace = false, !needsNoSpace(r)
		text = text[size:]
	}
	return out.String()
}

// wordLength returns how far a word goes on after its first character.
// "non-toxic", "can't" and "1,000.5" are one word each.
func wordLength(text string, first rune) int {
	for at, last := 0, first; ; at++ {
		if n := span(text[at:], letter); n > 0 {
			at += n
			last, _ = utf8.DecodeLastRuneInString(text[:at])
		}
		if at+1 >= len(text) {
			return at
		}
		next, _ := utf8.DecodeRuneInString(text[at+1:])
		switch joint := text[at]; {
		case joint == '-' && kindOf(next) == letter:
		case joint == '\'' && unicode.ToLower(last) == 'n' && unicode.ToLower(next) == 't':
		case (joint == '.' || joint == ',') && unicode.IsDigit(last) && unicode.IsDigit(next):
		default:
			return at
		}
	}
}

func startsWithDigit(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsDigit(r)
}

func needsNoSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return false
	}
	return kindOf(r) == unspaced && !unicode.Is(unicode.Hangul, r) || strings.ContainsRune("、。，．：；！？「」『』（）", r)
}
