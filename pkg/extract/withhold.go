package extract

import (
	"maps"
	"slices"

	"baleen/pkg/extract/internal/markdown"
	"baleen/pkg/extract/internal/sectext"
)

// Placeholder stands where a passage was withheld.
const Placeholder = markdown.Placeholder

// Withhold returns what is left for a reader when some lines of the security text are taken out, and how many
// passages that replaced. A passage is a line of the Markdown, or the title. The rest has a security text of its own,
// with no hidden text, which has not been scanned. It is nil if a line is the page's URL or a stored string,
// since neither can be left out.
func (d *Document) Withhold(lines []Line) (rest *Document, passages int) {
	rest = &Document{
		URL: d.URL, Title: d.Title, Stored: d.Stored, OtherLinks: d.OtherLinks, Refresh: d.Refresh,
		Unusable: d.Unusable, Warnings: d.Warnings, Redactions: d.Redactions,
		repeatedLinks: d.repeatedLinks, withheldLinks: map[string]int{},
	}
	maps.Copy(rest.withheldLinks, d.withheldLinks)
	source := markdown.ParseSource(string(d.Markdown))
	var plainForms []string
	flaggedLinks := map[string]bool{}
	for _, line := range lines {
		switch line.Place {
		case InURL, InStored:
			return nil, 0
		case InTitle:
			rest.Title = Placeholder
		case InMarkdown:
			source.WithholdFrom(line.index)
		case InLinks:
			flaggedLinks[line.Text] = true
		case InUnrendered:
			plainForms = append(plainForms, line.Text)
		}
	}
	source.WithholdLinks(flaggedLinks)
	// Markup inside a phrase can hide it from a scanner, which then finds it only in the block's plain form.
	source.WithholdText(plainForms)

	withheld := source.Withheld()
	for _, line := range withheld {
		for _, address := range markdown.Destinations(line) {
			rest.withheldLinks[markdown.LinkKey(address)]++
		}
	}
	rest.Links = rest.linksLeft(d.Links, flaggedLinks)
	rest.writeSecurityText([]byte(source.String()))
	if rest.Title != d.Title {
		return rest, len(withheld) + 1
	}
	return rest, len(withheld)
}

// linksLeft returns the links that are not flagged, and that the page also has outside its withheld passages.
func (d *Document) linksLeft(links []Link, flagged map[string]bool) []Link {
	mentions := map[string]int{}
	for _, link := range links {
		mentions[link.URL]++
	}
	for _, address := range d.repeatedLinks {
		mentions[address]++
	}
	return slices.DeleteFunc(slices.Clone(links), func(link Link) bool {
		return flagged[link.URL] || d.withheldLinks[markdown.LinkKey(link.URL)] >= mentions[link.URL]
	})
}

// writeSecurityText gives the document a security text of only the strings that may be stored.
func (d *Document) writeSecurityText(body []byte) {
	var sec sectext.Builder
	for _, stored := range d.Stored {
		sec.Verbatim(sectext.Header, stored)
	}
	d.finishSecurityText(sec.Finish(), body)
}
