package outline

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"baleen/pkg/weburl"
)

// Find returns the stretch of Markdown that a URL's fragment names, with its subsections. A fragment that is no
// anchor may differ from one in case, or spell a heading.
func Find(markdown, fragment string) (start, end int, found bool) {
	decoded, err := url.PathUnescape(fragment)
	if err != nil {
		decoded = fragment
	}
	hasAnchor := func(matches func(anchor string) bool) func(Section) bool {
		return func(s Section) bool { return slices.ContainsFunc(s.anchors, matches) }
	}
	sections, wanted := Sections(markdown), letters(decoded)
	for _, matches := range []func(Section) bool{
		hasAnchor(func(anchor string) bool { return anchor == fragment || anchor == decoded }),
		hasAnchor(func(anchor string) bool { return strings.EqualFold(anchor, decoded) }),
		func(s Section) bool {
			return s.titled && wanted != "" && letters(plain(s.Headings[len(s.Headings)-1])) == wanted
		},
	} {
		if i := slices.IndexFunc(sections, matches); i >= 0 {
			isPage := strings.EqualFold(sections[i].page(), decoded) && decoded != ""
			return sections[i].Start, endOf(sections[i:], isPage), true
		}
	}
	return 0, 0, false
}

// endOf returns where the first of some sections ends with its subsections, or where its page does.
func endOf(sections []Section, isPage bool) int {
	for i, s := range sections[1:] {
		if isPage && s.page() != "" || !isPage && s.Level <= sections[0].Level && !sections[i].Bare {
			return s.Start
		}
	}
	return sections[len(sections)-1].End
}

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// URL returns the address of the section with an anchor, which may be empty.
func URL(page, anchor string) string {
	if anchor == "" {
		return page
	}
	u, err := weburl.Parse(page + "#" + anchor)
	if err != nil { // the two together are too long
		return page
	}
	return u.String()
}
