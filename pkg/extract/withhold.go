package extract

import (
	"maps"
	"slices"
	"strings"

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
		Unusable: d.Unusable, Warnings: d.Warnings, Redactions: d.Redactions, Metadata: d.Metadata,
		repeatedLinks: d.repeatedLinks, joinedLines: d.joinedLines, withheldLinks: map[string]int{},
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
	if flaggedLinks[d.Metadata.CanonicalURL] {
		rest.Metadata.CanonicalURL = ""
	}
	source.WithholdLinks(flaggedLinks)
	// Markup inside a phrase can hide it from a scanner, which then finds it only in the block's plain form.
	source.WithholdText(plainForms)

	withheld := source.Withheld()
	// A title that was cut short can be the start of a flagged line, and lack the words that were flagged.
	if d.titleIsCut || slices.ContainsFunc(withheld, d.isTitle) {
		rest.Title = Placeholder
	}
	rest.countWithheldLinks(source, d.unwrittenLinks)
	rest.Links = rest.linksLeft(d.Links, flaggedLinks)
	rest.writeSecurityText(source.String())
	if rest.Title != d.Title {
		return rest, len(withheld) + 1
	}
	return rest, len(withheld)
}

// isTitle reports whether a line of the Markdown says the same as the title, as a first heading often does.
func (d *Document) isTitle(line string) bool {
	return d.Title != "" && markdown.PlainText(line) == markdown.PlainText(d.Title)
}

// countWithheldLinks counts the links in a source's withheld lines, and keeps the other unwritten ones for a later cut.
func (d *Document) countWithheldLinks(source *markdown.Source, unwritten []markdown.UnwrittenLink) {
	for _, line := range source.Withheld() {
		for _, address := range markdown.Destinations(line) {
			d.countWithheld(address)
		}
	}
	for _, link := range unwritten {
		if source.WithholdsAny(link.Line-d.joinedLines, link.Line) {
			d.countWithheld(link.URL)
		} else {
			d.unwrittenLinks = append(d.unwrittenLinks, link)
		}
	}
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
		return flagged[link.URL] || d.withheldLinks[routeKey(link.URL)] >= mentions[link.URL]
	})
}

// writeSecurityText gives the document a security text of only the strings that may be stored. It has the Markdown's
// plain forms too, since markup or an escape can hide a phrase from a scanner. An earlier finding on such a form may
// have been crowded out of its report, or have matched no line because a footnote or a redaction set the two apart.
func (d *Document) writeSecurityText(body string) {
	var sec sectext.Builder
	for _, stored := range d.Stored {
		sec.Verbatim(sectext.Header, stored)
	}
	for _, plain := range markdown.ParseSource(body).PlainForms() {
		sec.Lines(sectext.Unrendered, plain)
	}
	for line := range strings.Lines(body) {
		for _, decoded := range escapedStrings(line) {
			sec.Lines(sectext.Unrendered, decoded)
		}
	}
	d.finishSecurityText(sec.Finish(), []byte(body))
}
