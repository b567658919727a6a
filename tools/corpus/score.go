package corpus

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/PuerkitoBio/goquery"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

// Words splits a text into lower-case words.
func Words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_'
	})
}

// Count returns how often each word occurs.
func Count(words []string) map[string]int {
	counts := map[string]int{}
	for _, word := range words {
		counts[word]++
	}
	return counts
}

// renderedText returns what a reader of rendered Markdown sees. It is empty if the HTML is too deep to parse.
func renderedText(markdown string) string {
	var rendered bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.Table))
	_ = converter.Convert([]byte(markdown), &rendered) // A buffer takes every write.
	doc, err := goquery.NewDocumentFromReader(&rendered)
	if err != nil {
		return ""
	}
	return doc.Text()
}

// Score compares the words of rendered Markdown with those of the main text, counted with repeats.
func Score(markdown, mainText string) (f1, recall float64) {
	got, want := Words(renderedText(markdown)), Words(mainText)
	if len(got)+len(want) == 0 {
		return 1, 1
	}
	if len(want) == 0 {
		return 0, 1
	}
	both, wanted := 0, Count(want)
	for word, n := range Count(got) {
		both += min(n, wanted[word])
	}
	return 2 * float64(both) / float64(len(got)+len(want)), float64(both) / float64(len(want))
}

// Letters returns the letters and digits of a text in lower case, so that a phrase matches in any layout.
func Letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// totals are sums over pages. Empty counts those that have a main text and gave no Markdown.
type totals struct{ pages, f1, recall, empty float64 }

// Scores sums up the Markdown of many pages.
type Scores struct {
	// byType has the pages with a main text, by type and as "all".
	byType map[string]totals
	// kept and lost count the phrases that belong in the main text, and extra those that were kept and do not.
	kept, lost, extra float64
}

// Add scores the Markdown of a page.
func (s *Scores) Add(page Page, markdown string) {
	if page.HasPhrases() {
		text := Letters(renderedText(markdown))
		found, missing := countPhrases(text, page.With)
		extra, _ := countPhrases(text, page.Without)
		s.kept, s.lost, s.extra = s.kept+found, s.lost+missing, s.extra+extra
		return
	}
	if s.byType == nil {
		s.byType = map[string]totals{}
	}
	f1, recall := Score(markdown, page.Text)
	for _, group := range []string{"all", page.Type} {
		t := s.byType[group]
		t.pages++
		t.f1 += f1
		t.recall += recall
		if strings.TrimSpace(markdown) == "" && strings.TrimSpace(page.Text) != "" {
			t.empty++
		}
		s.byType[group] = t
	}
}

func countPhrases(letters string, phrases []string) (found, missing float64) {
	for _, phrase := range phrases {
		switch wanted := Letters(phrase); {
		case wanted == "":
		case strings.Contains(letters, wanted):
			found++
		default:
			missing++
		}
	}
	return found, missing
}

// String has a line for each type of page, and one for the phrases.
func (s *Scores) String() string {
	var out strings.Builder
	for _, group := range slices.Sorted(maps.Keys(s.byType)) {
		t := s.byType[group]
		fmt.Fprintf(&out, "%-14s%5.0f pages  F1 %.3f  recall %.3f  empty %.1f%%\n",
			group, t.pages, t.f1/t.pages, t.recall/t.pages, 100*t.empty/t.pages)
	}
	if s.kept+s.lost > 0 {
		fmt.Fprintf(&out, "phrases  F %.3f  precision %.3f  recall %.3f\n",
			2*s.kept/(2*s.kept+s.lost+s.extra), s.kept/(s.kept+s.extra), s.kept/(s.kept+s.lost))
	}
	return out.String()
}
