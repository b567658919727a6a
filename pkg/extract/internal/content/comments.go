package content

import (
	"strings"

	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// dropComments leaves out what readers wrote under a story. In a thread, the first post is built like the others.
func (c *Chooser) dropComments(v *view.View) {
	s := &c.sample
	mayBeThread := s.Odds[model.Forum] > likely && !c.callsItselfStory(v)
	if c.titleTopics&discussion != 0 || mayBeThread || s.Odds.Likeliest() == model.Product {
		return
	}
	opening := c.titleAt // the first prose
	for opening < int32(len(v.Blocks)) && c.before[opening+1].prose == c.before[c.titleAt].prose {
		opening++
	}
	if opening == int32(len(v.Blocks)) || c.places[v.Blocks[opening].Box].topics&discussion != 0 {
		return
	}
	for i := int32(1); i < int32(len(v.Boxes)); i++ {
		box, span := &v.Boxes[i], s.Boxes[i].Blocks
		if !c.followsStory(span.Start) {
			continue
		}
		switch {
		case c.places[i].topics&discussion != 0 && c.holdsComments(v, i):
			setKeep(v, span, false)
			i = box.End - 1
		case box.Kind == view.Heading && !c.isManual && announcesComments(v.BlockText(&v.Blocks[span.Start])):
			span.End = c.underHeading(v, span.Start).End
			setKeep(v, span, false)
			for i+1 < int32(len(v.Boxes)) && v.Boxes[i+1].FirstBlock < span.End {
				i++
			}
		}
	}
}

// announcesComments picks out a heading such as "12 Comments".
func announcesComments(heading string) bool {
	const longest = 24
	if len(heading) > longest {
		return false
	}
	switch strings.ToLower(strings.Trim(heading, "0123456789(): ")) {
	case "comments", "reader comments", "responses", "kommentare", "commentaires", "comentarios", "commenti", "reacties":
		return true
	}
	return false
}

// callsItselfStory reports whether the title stands in an article element, or in a box named like one.
func (c *Chooser) callsItselfStory(v *view.View) bool {
	return v.Boxes[v.Blocks[c.titleAt].Box].Region&view.Article != 0 || c.titleTopics&story != 0
}

// holdsComments wants a name and a shape: several blocks, or one of several such boxes. A note is neither.
func (c *Chooser) holdsComments(v *view.View, index int32) bool {
	const fewestBlocks = 4
	isLarge := v.Boxes[index].EndBlock-v.Boxes[index].FirstBlock >= fewestBlocks
	if c.isManual { // An author's own note is often called a comment.
		return isLarge && c.hasToken(index, commentsToken)
	}
	isNamed := c.hasToken(index, commentToken) || c.hasToken(index, commentsToken)
	return isNamed && (isLarge || c.repeats[c.sample.Boxes[index].Path] > 1)
}
