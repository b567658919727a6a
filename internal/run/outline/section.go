// Package outline reads the structure of a page's stored Markdown: its sections, anchors, code blocks and links.
// It goes by lines, in linear time, and relies on the form in which pkg/extract writes them.
package outline

import (
	"cmp"
	"strings"
)

const (
	// blockLevel is the level of a section that starts at an anchored block which is no heading, such as a term.
	blockLevel = 7
	// maxHeading is in bytes.
	maxHeading = 300
	// pagePrefix starts the anchor of a document's page, which holds across headings.
	pagePrefix = "page="
)

// Section is the Markdown from a heading or an anchored block up to the next of either.
type Section struct {
	// BodyStart is where its heading or its anchored block ends.
	Start, BodyStart, End int
	// Level is 1 to 6 for a heading, 7 for another block, and 0 for what comes before the first.
	Level int
	// Headings are those that it stands under, outermost first and with its own, as Markdown. A term counts as one.
	Headings []string
	// Anchor is the one to cite: its own, or else that of the nearest section around it. It may be empty.
	Anchor string
	// Bare says that it has only its heading or term, and that the next section goes on from there.
	Bare bool

	anchors []string
	// titled says that it starts with a heading or a term.
	titled bool
}

// Sections cuts Markdown into sections, with nothing left out.
func Sections(markdown string) []Section {
	sections := []Section{{}}
	var fence Fence
	var at, blockStart int
	for line := range strings.Lines(markdown) {
		at += len(line)
		if !fence.Advance(line) {
			if s, starts := sectionAt(markdown[blockStart:at]); starts {
				s.Start, s.BodyStart = blockStart, at
				sections = append(sections, s)
			} else if strings.HasSuffix(line, "  \n") { // the paragraph goes on
				continue
			}
		}
		blockStart = at
	}
	if len(sections) > 1 && sections[1].Start == 0 {
		sections = sections[1:]
	}
	nest(sections, markdown)
	return sections
}

// sectionAt returns the section that a block starts, with only its own heading.
func sectionAt(block string) (s Section, starts bool) {
	text, anchors := cutAnchors(strings.TrimSuffix(block, "\n"))
	title := strings.TrimLeft(text, "#")
	s = Section{Level: len(text) - len(title), anchors: anchors}
	s.titled = 0 < s.Level && s.Level < blockLevel && strings.HasPrefix(title, " ")
	if !s.titled {
		if len(anchors) == 0 {
			return s, false
		}
		s.Level, title = blockLevel, text
		s.titled = isTerm(text) && s.page() == ""
	}
	if s.titled {
		s.Headings = []string{strings.TrimSpace(title[:Fit(title, maxHeading)])}
	}
	return s, true
}

// isTerm reports whether a block starts the way that a defined term is written: in bold or as code.
func isTerm(block string) bool {
	return (strings.HasPrefix(block, "**") || strings.HasPrefix(block, "`")) && !strings.Contains(block, "\n")
}

// nest gives each section its end, and what it takes from the sections around it.
func nest(sections []Section, markdown string) {
	var open []*Section
	var page string
	for i := range sections {
		s := &sections[i]
		s.End = len(markdown)
		if i+1 < len(sections) {
			next := &sections[i+1]
			s.End = next.Start
			goesOn := next.Level > s.Level || next.Level == blockLevel
			s.Bare = s.titled && goesOn && strings.TrimSpace(markdown[s.BodyStart:s.End]) == ""
		}
		for len(open) > 0 && open[len(open)-1].Level >= s.Level {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			outer := open[len(open)-1]
			s.Anchor = outer.Anchor
			s.Headings = append(outer.Headings[:len(outer.Headings):len(outer.Headings)], s.Headings...)
		}
		if len(s.anchors) > 0 {
			s.Anchor = s.anchors[0]
		}
		page = cmp.Or(s.page(), page)
		s.Anchor = cmp.Or(page, s.Anchor)
		open = append(open, s)
	}
}

func (s *Section) page() string {
	for _, anchor := range s.anchors {
		if strings.HasPrefix(anchor, pagePrefix) {
			return anchor
		}
	}
	return ""
}

// PlainHeadings returns the section's headings as a reader sees them.
func (s *Section) PlainHeadings() []string {
	headings := make([]string, 0, len(s.Headings))
	for _, heading := range s.Headings {
		if text := plain(heading); text != "" {
			headings = append(headings, text)
		}
	}
	return headings
}
