package extract

import (
	"strings"

	"baleen/pkg/extract/internal/markdown"
	"baleen/pkg/weburl"
)

// Passage returns the line's text without link destinations and the marks of Markdown. It is the same wherever
// in a page that text stands. A link's address as the page wrote it is the same passage as the link.
func (l Line) Passage() string { return l.passageOf(l.Text) }

func (l Line) passageOf(text string) string {
	if l.Place == "hidden:attr" || l.Place == "hidden:script" {
		text = l.page.linkOr(text)
	}
	return markdown.PlainText(text)
}

// Without returns the line's text, less the passages in it that match. Those can be the line's own passage, the
// address of a link, or in a script a whole string. What is left of a line's own passage is its other addresses.
func (l Line) Without(matches func(passage string) bool) string {
	matchesText := func(text string) bool { return matches(l.passageOf(text)) }
	rest := markdown.DropAddresses(l.Text, matchesText)
	switch {
	case matches(l.Passage()):
		return strings.Join(markdown.Destinations(rest), " ")
	case l.Place == "hidden:script": // Many sites repeat their menus as JSON on one long line.
		parts := strings.Split(rest, `"`)
		for i, part := range parts {
			if matchesText(part) {
				parts[i] = ""
			}
		}
		return strings.Join(parts, `"`)
	default:
		return rest
	}
}

// pageLinks is a page's URL and links, as its security text has them.
type pageLinks struct {
	url   weburl.URL
	links map[string]bool
}

func (p *pageLinks) note(line Line) {
	switch line.Place {
	case InLinks:
		p.links[line.Text] = true
	case InURL:
		p.url, _ = weburl.Parse(line.Text) // Against the zero URL, only an absolute address resolves.
	default:
	}
}

// linkOr returns the link of the page that a text is a spelling of, or else the text.
func (p *pageLinks) linkOr(text string) string {
	if p == nil || text == "" || strings.ContainsAny(text[:1], "#?") || strings.Contains(text, " ") {
		return text
	}
	resolved, err := p.url.Resolve(text)
	if link := resolved.WithoutFragment().String(); err == nil && p.links[link] {
		return link
	}
	return text
}
