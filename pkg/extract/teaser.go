package extract

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
)

const (
	// A teaser has fewer bytes of prose than this, and an article more letters than minArticleLetters.
	maxTeaserBytes    = 1500
	minArticleLetters = 300
	// maxDataBytes is the size of the largest script that is searched for an article.
	maxDataBytes = 2 << 20
)

var htmlTag = regexp.MustCompile(`<[^<>]*>`)

// isTeaser reports whether the page's article is in its JSON, for a script to show, and not in what it shows.
func (x *extractor) isTeaser(page *markup.Page) bool {
	if len(page.Data) == 0 {
		return false
	}
	prose, _ := x.prose()
	if prose > maxTeaserBytes {
		return false
	}
	var finder articleFinder
	// A field that merely stands beside the title may be a blurb, as on a shop's list of goods.
	if x.ownBytes() < maxTeaserBytes/2 {
		finder.title = lettersOf(x.view.Title + x.firstHeading())
	}
	for _, data := range page.Data {
		finder.read(data)
	}
	// A page with several articles is a list of them.
	if len(finder.articles) != 1 {
		return false
	}
	article := finder.articles[0]
	return len(article) > 2*prose && !showsMostOf(lettersOf(text.String(x.view.Text)), article)
}

func (x *extractor) firstHeading() string {
	v := &x.view
	for i := range v.Blocks {
		if b := &v.Blocks[i]; v.Boxes[b.Box].Node.DataAtom == atom.H1 {
			return v.BlockText(b)
		}
	}
	return ""
}

// articleFinder gathers the texts that a page's JSON gives as articles, two at most. All is in the form of lettersOf.
type articleFinder struct {
	// title is the page's. If it is empty, only schema.org's articleBody counts.
	title    string
	articles []string
}

func (f *articleFinder) read(data string) {
	if len(data) < minArticleLetters || len(data) > maxDataBytes {
		return
	}
	// Most JSON is a script's state, which would be decoded for nothing.
	if !strings.Contains(data, `articleBody"`) && (f.title == "" || !text.ContainsAny(data, `headline"`, `title"`)) {
		return
	}
	// Templates often leave raw line ends in a string.
	data = strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(data)
	var value any
	if err := json.Unmarshal([]byte(data), &value); err == nil {
		f.walk(value)
	}
}

func (f *articleFinder) walk(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			f.walk(item)
		}
	case map[string]any:
		f.add(value["articleBody"])
		if f.isTitle(value["headline"]) || f.isTitle(value["title"]) {
			for _, key := range []string{"text", "body", "content", "html", "bodyHtml", "contentHtml"} {
				f.add(value[key])
			}
		}
		for _, item := range value {
			f.walk(item)
		}
	}
}

func (f *articleFinder) isTitle(value any) bool {
	const shortest, longest = 8, 500
	title, _ := value.(string)
	title = lettersOf(title)
	return len(title) >= shortest && strings.Contains(f.title[:min(len(f.title), longest)], title)
}

func (f *articleFinder) add(value any) {
	body, _ := value.(string)
	body = lettersOf(htmlTag.ReplaceAllString(html.UnescapeString(body), " "))
	if len(body) >= minArticleLetters && len(f.articles) < 2 && !slices.Contains(f.articles, body) {
		f.articles = append(f.articles, body)
	}
}

// lettersOf returns the letters of s in lower case, which markup and typography leave the same.
func lettersOf(s string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// showsMostOf reports whether shown holds half of the samples that are taken at even steps through article.
func showsMostOf(shown, article string) bool {
	const samples, sampleBytes = 20, 24
	found := 0
	for i := range samples {
		start := i * (len(article) - sampleBytes) / samples
		if strings.Contains(shown, article[start:start+sampleBytes]) {
			found++
		}
	}
	return 2*found >= samples
}
