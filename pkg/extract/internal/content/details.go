package content

import (
	"strings"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// keepPrices keeps the first price after each kept name in a small box, such as a product's card.
// A price that is struck out does not count as the first.
func (c *Chooser) keepPrices(v *view.View) {
	const reach, priceWords = 6, 6
	named := int32(-reach - 1)
	for i := range int32(len(v.Blocks)) {
		b, words := &v.Blocks[i], c.sample.Blocks[i].Words
		switch {
		case i-named <= reach && words <= priceWords && isPrice(v.BlockText(b)) && !c.isBoilerplate(v, b.Box):
			b.Keep = true
			if v.Runs[b.EndRun-1].Style&view.Strike != 0 {
				named = i
			} else {
				named = -reach - 1
			}
		case b.Keep && (v.Boxes[b.Box].Kind == view.Heading || v.LinkBytes(b) > 0):
			named = i
		}
	}
}

func isPrice(s string) bool {
	return text.ContainsAny(s, "$", "€", "£") && strings.ContainsAny(s, "0123456789")
}

// keepAuthors keeps the name that heads each kept post of a discussion.
func (c *Chooser) keepAuthors(v *view.View) {
	const reach, nameWords, leadingBlocks = 20, 4, 4
	c.countKept(v)
	last := int32(len(v.Blocks))
	var named int32 // The blocks before this one lie in posts that have their name.
	for i := range last {
		b := &v.Blocks[i]
		p := &c.places[b.Box]
		if i < named || c.sample.Blocks[i].Words > nameWords || p.topics&discussion == 0 || p.ruledOut ||
			c.keptWords(model.Span{Start: i + 1, End: min(i+reach, last)}) == 0 || !namesAuthor(b.Inline) {
			continue
		}
		post := &v.Boxes[b.Box]
		for c.keptWords(model.Span{Start: i + 1, End: post.EndBlock}) == 0 {
			post = &v.Boxes[post.Parent]
		}
		if i-post.FirstBlock <= leadingBlocks {
			b.Keep = true
			for named = i + 1; !v.Blocks[named].Keep; {
				named++
			}
		}
	}
}

func namesAuthor(n *html.Node) bool {
	for up := 0; n != nil && up < 3; n, up = n.Parent, up+1 {
		if markup.Attr(n, "itemprop") == "author" ||
			text.ContainsAny(markup.Attr(n, "class"), "author", "username", "user-name", "userName") {
			return true
		}
	}
	return false
}

// dropCopies leaves out the second copy of a text that a template holds once for each size of screen.
// Repeats in manuals, tables, code and quotes are the author's.
func (c *Chooser) dropCopies(v *view.View) {
	if c.isManual || c.isPlain {
		return
	}
	const reach, headingReach, ownWords = 40, 4, 10
	for i := 1; i < len(v.Blocks); i++ {
		b, words := &v.Blocks[i], c.sample.Blocks[i].Words
		box := &v.Boxes[b.Box]
		if !b.Keep || c.places[b.Box].authored || box.Region&(view.Tabular|view.Panel) != 0 || box.Kind == view.Pre ||
			c.places[b.Box].topics&discussion != 0 {
			continue
		}
		from := max(i-headingReach, 0)
		if words >= ownWords {
			from = max(i-reach, 0)
		} else if box.Kind != view.Heading {
			continue
		}
		for j := from; j < i && b.Keep; j++ {
			earlier := &v.Blocks[j]
			alike := c.hashes[j] == c.hashes[i] && earlier.Keep && v.BlockText(earlier) == v.BlockText(b) &&
				(words >= ownWords && box.Kind != view.Heading || v.Boxes[earlier.Box].Kind == view.Heading)
			if alike {
				// Copies with the same path are items of one list, which may well say the same.
				samePath := c.sample.Boxes[earlier.Box].Path == c.sample.Boxes[b.Box].Path
				b.Keep = samePath && (j < i-1 || box.Kind != view.Heading)
			}
		}
	}
}
