package search

import (
	"regexp"
	"slices"
	"strings"
)

const (
	// minShared is the part of their phrases that near-copies have in common.
	minShared = 0.8
	// maxAlsoAt is how many of its copies a hit names.
	maxAlsoAt = 10
)

// languageFolder matches a folder such as /de/ or /pt-br/.
var languageFolder = regexp.MustCompile(`/[a-z]{2}(?:[-_][A-Za-z]{2,4})?/`)

// repeats reports whether a passage adds nothing to a better one on another page: it is a translation of that
// section, or it has nearly the same text and no further word of the query.
func (c *candidate) repeats(better *candidate) bool {
	if c.page == better.page {
		return false
	}
	if c.translates(better) {
		return true
	}
	for term := range c.asked {
		if better.asked[term] == 0 {
			return false
		}
	}
	shared := 0
	for phrase := range c.phrases {
		if better.phrases[phrase] {
			shared++
		}
	}
	whole := max(len(c.phrases), len(better.phrases))
	if c.hit.Heading == better.hit.Heading { // longer links make a copy's passages end in other places
		whole = min(len(c.phrases), len(better.phrases))
	}
	return float64(shared) >= minShared*float64(whole)
}

// translates reports whether two sections have one address but for a language's folder, and one is there in place of
// the other: in another language, or untranslated.
func (c *candidate) translates(other *candidate) bool {
	withoutLanguage := func(url string) string { return languageFolder.ReplaceAllString(url, "/") }
	inPlace := c.page.Language != other.page.Language || c.page.inOtherLanguage() != other.page.inOtherLanguage()
	return inPlace && c.page.Language != "" && other.page.Language != "" &&
		withoutLanguage(c.hit.SectionURL) == withoutLanguage(other.hit.SectionURL)
}

func (c *candidate) addCopy(m match) {
	if url := m.page.URL; url != c.hit.URL && len(c.hit.AlsoAt) < maxAlsoAt && !slices.Contains(c.hit.AlsoAt, url) {
		c.hit.AlsoAt = append(c.hit.AlsoAt, url)
	}
}

// isCopy reports whether a page says that it is a copy: by its canonical URL, or by lying in the folder of another
// language, where a manual has no translation of it.
func (p *page) isCopy() bool {
	return p.inOtherLanguage() || p.CanonicalURL != "" && nameOf(p.CanonicalURL) != p.finalName()
}

func (p *page) inOtherLanguage() bool {
	folder := languageFolder.FindString(p.URL)
	return folder != "" && p.Language != "" && !strings.HasPrefix(folder, "/"+p.baseLanguage())
}

func (p *page) baseLanguage() string {
	base, _, _ := strings.Cut(p.Language, "-")
	return base
}

// mainLanguage returns the one that most of the pages to search name.
func (t *target) mainLanguage() (main string) {
	pages := map[string]int{}
	for _, s := range t.segments {
		for _, p := range s.pages {
			if language := p.baseLanguage(); language != "" {
				pages[language]++
				if pages[language] > pages[main] {
					main = language
				}
			}
		}
	}
	return main
}
