package content

import (
	"strings"

	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// titleBlock returns the heading that best matches the page's title, preferring an h1, or else the first block.
func (c *Chooser) titleBlock(v *view.View) int32 {
	s := &c.sample
	var best, bestScore int32
	for i := range int32(len(s.Blocks)) {
		t := c.tally(model.Span{Start: i, End: i + 1})
		if t.headings == 0 || c.isBanner(v, i) {
			continue
		}
		score := int32(c.level(featureInTitle, i)) + 40*t.titles + min(t.words, 8)
		score += 30*bit(c.namesPage(v.BlockText(&v.Blocks[i]))) - 20*bit(t.linked > 0)
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

// namesPage reports whether a heading is most of the page's title, and so more than the site's name.
func (c *Chooser) namesPage(heading string) bool {
	return 2*len(heading) > len(c.titleText) && strings.Contains(text.String(c.titleText), heading)
}

// isBanner picks out the site's name set as a top heading: it stands outside the content, and the page's own
// heading follows before any text does.
func (c *Chooser) isBanner(v *view.View, block int32) bool {
	b := &v.Blocks[block]
	box := &v.Boxes[b.Box]
	const reach, tagline, mostBanners = 200, 2 * proseWords, 3
	if box.Level != 1 || box.Region&(view.Main|view.Article) != 0 || c.before[block].titles >= mostBanners {
		return false
	}
	name, title := v.BlockText(b), text.String(c.titleText)
	if name == title {
		return false
	}
	isApart := v.Targets[v.Runs[b.FirstRun].Target].URL != "" || box.Region&(view.Header|view.Nav) != 0
	for i := block + 1; i < min(block+reach, int32(len(v.Blocks))); i++ {
		if c.before[i].prose-c.before[block+1].prose > tagline {
			break
		}
		later := &v.Boxes[v.Blocks[i].Box]
		mayLead := later.Level == 1 || later.Level > 1 && (isApart || later.Region&view.Main != 0)
		heading := v.BlockText(&v.Blocks[i])
		if !mayLead || heading == name {
			continue
		}
		if strings.Contains(title, heading) && (isApart || strings.Contains(title, name)) {
			return true
		}
		if isApart && later.Level == 1 && !strings.HasPrefix(title, name) {
			return true
		}
		if v.Portable && later.Region&view.Main != 0 && strings.HasSuffix(title, " - "+name) {
			return true
		}
	}
	return false
}

// keepTitle keeps the page's title once, and leaves out the site's banner before it.
func (c *Chooser) keepTitle(v *view.View) {
	title := &v.Blocks[c.titleAt]
	name := v.BlockText(title)
	namesPage := v.Boxes[title.Box].Kind == view.Heading && c.namesPage(name)
	for i := range c.titleAt {
		v.Blocks[i].Keep = v.Blocks[i].Keep && !c.isBanner(v, i)
	}
	if v.Boxes[title.Box].Level != 1 && !namesPage {
		return
	}
	title.Keep = title.Keep || (namesPage || v.LinkBytes(title) == 0) && !c.places[title.Box].ruledOut
	for i := range v.Blocks {
		b := &v.Blocks[i]
		if b != title && title.Keep && v.Boxes[b.Box].Level == 1 && v.BlockText(b) == name {
			b.Keep = false
		}
	}
}
