package extract

import (
	"slices"
	"strings"

	"baleen/pkg/extract/internal/sectext"
)

// Place is the part of a page in which a line of its security text stands. Hidden text has the name of its
// marker, such as "hidden:comment".
type Place string

// The places other than hidden text.
const (
	InMarkdown Place = "markdown"
	InTitle    Place = "title"
	InLinks    Place = "link"
	InURL      Place = "url"
	// InStored is a string of Page.Stored.
	InStored Place = "stored"
	// InUnrendered is visible text that the Markdown lacks, or has only with markup inside it.
	InUnrendered Place = "unrendered"
)

// Line is a line of a security text.
type Line struct {
	// Number counts from 1, as in a finding.
	Number int
	Text   string
	Place  Place
	// index counts the lines since the section's marker.
	index int
	// page is shared by the lines of one text.
	page *pageLinks
}

// Lines returns the lines of the security text that have the given numbers, in order and without repeats.
// A marker's number gives the line after it, where a match that starts on the marker must go on.
func (d *Document) Lines(numbers []int) (lines []Line) {
	numbers = slices.DeleteFunc(slices.Sorted(slices.Values(numbers)), func(n int) bool { return n < 1 })
	line := Line{page: &pageLinks{links: map[string]bool{}}}
	for text := range strings.Lines(string(d.SecurityText)) {
		line.Number++
		line.Text = strings.TrimSuffix(text, "\n")
		if sectext.IsMarker(line.Text) { // The extractor escapes a page's own lines of this form.
			line.Place = placeAfter(sectext.Marker(line.Text), line.Place)
			line.index = 0
			continue
		}
		line.page.note(line)
		passed, _ := slices.BinarySearch(numbers, line.Number+1)
		if passed > 0 {
			numbers = numbers[passed:]
			lines = append(lines, line)
		}
		line.index++
	}
	for i := range lines {
		if lines[i].Place == "hidden:header" && d.isStored(lines[i].Text) {
			lines[i].Place = InStored
		}
	}
	return lines
}

func placeAfter(marker sectext.Marker, before Place) Place {
	switch {
	case marker == sectext.Visible:
		return InMarkdown
	case marker == sectext.Links:
		return InLinks
	case marker == sectext.Title && before == InURL:
		return InTitle
	default:
		return Place(strings.Trim(string(marker), "[]"))
	}
}

func (d *Document) isStored(line string) bool {
	holdsLine := func(stored string) bool { return slices.Contains(strings.Split(stored, "\n"), line) }
	return line != "" && slices.ContainsFunc(d.Stored, holdsLine)
}
