package content

import (
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// storyWords is how much prose must follow a title for the page to be about that text.
const storyWords = 20

// likely is the probability of a genre from which its content is protected.
const likely = 0.25

// storyBox returns the smallest box with the title and the first paragraphs after it.
func (c *Chooser) storyBox(v *view.View) int32 {
	var prose int32
	last := c.titleAt
	for i := c.titleAt + 1; i < int32(len(v.Blocks)) && prose < 4*storyWords; i++ {
		if n := c.before[i+1].prose - c.before[i].prose; n > 0 && v.Blocks[i].Keep {
			prose, last = prose+n, i
		}
	}
	box := v.Blocks[c.titleAt].Box
	for box > 0 && v.Boxes[box].EndBlock <= last {
		box = v.Boxes[box].Parent
	}
	return box
}

// keepLead keeps the summary between the title and the text, which templates set apart from both.
func (c *Chooser) keepLead(v *view.View) {
	const reach, leadWords = 8, 7
	if v.Boxes[v.Blocks[c.titleAt].Box].Kind != view.Heading {
		return
	}
	c.countKept(v)
	if c.keptWords(model.Span{Start: c.titleAt, End: int32(len(v.Blocks))}) < 2*storyWords {
		return
	}
	for i := c.titleAt + 1; i < min(c.titleAt+reach, int32(len(v.Blocks))); i++ {
		b, t := &v.Blocks[i], c.tally(model.Span{Start: i, End: i + 1})
		box := &v.Boxes[b.Box]
		if b.Keep && t.prose > 0 {
			return
		}
		// A byline has names and dates where a summary has plain words.
		isSentence := t.words >= leadWords && 4*t.linked < t.bytes && c.level(featureDigits, i) < model.Levels/10
		apart := box.Region&(view.Nav|view.Aside|view.Footer|view.Form|view.Figure|view.Listed) != 0 ||
			c.places[b.Box].topics&(navigation|related|consent|discussion) != 0 || c.places[b.Box].ruledOut
		if !apart && (isSentence && i <= c.titleAt+2 || t.linked == 0 && isNamedLead(box)) {
			b.Keep = true
		}
	}
}

func isNamedLead(box *view.Box) bool {
	names := strings.ToLower(markup.Attr(box.Node, "class") + " " + markup.Attr(box.Node.Parent, "class"))
	return text.ContainsAny(names,
		"intro", "excerpt", "subtitle", "subhead", "standfirst", "summary", "abstract", "lede", "lead ")
}

// keepFacts keeps the lists of terms and values, the fact boxes and the captions that belong to a story.
func (c *Chooser) keepFacts(v *view.View) {
	c.countKept(v)
	const near, factBlocks, captionWords = 3, 3, 6
	story := c.storyBox(v)
	total := c.keptBefore[len(v.Blocks)]
	for i := story + 1; i < v.Boxes[story].End; i++ {
		box, span := &v.Boxes[i], c.sample.Boxes[i].Blocks
		t := c.tally(span)
		apart := box.Region&(view.Nav|view.Footer|view.Form) != 0 || c.places[i].ruledOut ||
			c.places[i].topics&(navigation|related|consent|discussion|card) != 0
		if apart || span.Start <= c.titleAt || 2*t.linked >= t.bytes {
			continue
		}
		follows := c.keptWords(model.Span{Start: max(span.Start-near, 0), End: span.Start}) > 0
		within := follows && c.keptBefore[span.Start] > c.keptBefore[c.titleAt+1] &&
			total-c.keptBefore[span.End] >= storyWords
		belongs := false
		switch box.Node.DataAtom {
		case atom.Dl:
			belongs = follows && span.End-span.Start >= factBlocks
		case atom.Figcaption:
			belongs = within && t.words >= captionWords
		case atom.Aside:
			hasFields := c.countsBefore[span.End].fields > c.countsBefore[span.Start].fields
			belongs = within && t.linked == 0 && span.End-span.Start >= factBlocks && !hasFields
		default:
		}
		if belongs {
			setKeep(v, span, true)
			i = box.End - 1
		}
	}
}

func setKeep(v *view.View, span model.Span, keep bool) {
	for i := span.Start; i < span.End; i++ {
		v.Blocks[i].Keep = keep
	}
}
