package content

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// The model scores blocks one by one. These rules keep structures whole, and lean towards keeping.

// isBoilerplate reports whether the page's own markup sets a box apart from the content.
func (c *Chooser) isBoilerplate(v *view.View, box int32) bool {
	region := v.Boxes[box].Region
	return region&(view.Nav|view.Aside|view.Footer|view.Overlay) != 0 ||
		region&view.Header != 0 && region&(view.Main|view.Article) == 0 ||
		c.places[box].topics&(navigation|related) != 0 || c.places[box].ruledOut
}

// isSiteFrame reports whether a region is a dialog, or a menu or footer outside the content.
func isSiteFrame(region view.Region) bool {
	return region&view.Overlay != 0 || region&(view.Main|view.Article) == 0 && region&(view.Footer|view.Nav) != 0
}

// ruleOut zeroes the scores of dialogs, consent banners and the site's menus and footer.
func (c *Chooser) ruleOut(v *view.View, scores []int32) {
	for i := 1; i < len(v.Boxes); i++ {
		box, p := &v.Boxes[i], &c.places[i]
		parent := &c.places[box.Parent]
		ofSite := box.Region&(view.Main|view.Article) == 0
		switch {
		case parent.ruledOut:
			p.ruledOut = true
		case p.fromTitle == int32(i): // It holds the title.
		case isSiteFrame(box.Region):
			p.ruledOut = true
		case ofSite && p.topics&^parent.topics&consent != 0:
			p.ruledOut = asksToAccept(v, box)
		}
	}
	var left int32
	for _, b := range c.sample.Blocks {
		left += b.Words * bit(!c.places[b.Box].ruledOut)
	}
	for i, b := range c.sample.Blocks {
		if c.places[b.Box].ruledOut && left > 0 {
			scores[i] = 0
		} else {
			scores[i] = max(scores[i], model.Certain/32) // Something is always kept.
		}
	}
}

func asksToAccept(v *view.View, box *view.Box) bool {
	return slices.ContainsFunc(v.Blocks[box.FirstBlock:box.EndBlock], func(b view.Block) bool {
		s := v.BlockText(&b)
		return len(s) < 60 && text.ContainsAny(strings.ToLower(s), "accept", "agree", "allow", "got it", "akzept", "acept")
	})
}

// countKept makes keptWords current.
func (c *Chooser) countKept(v *view.View) {
	c.keptBefore = append(c.keptBefore[:0], 0)
	for i := range v.Blocks {
		c.keptBefore = append(c.keptBefore, c.keptBefore[i]+c.sample.Blocks[i].Words*bit(v.Blocks[i].Keep))
	}
}

func (c *Chooser) keptWords(span model.Span) int32 {
	return c.keptBefore[span.End] - c.keptBefore[span.Start]
}

// keepPlainNeighbours keeps what stands among kept prose in elements that have no names. Authors
// write those, and templates name theirs. On a page of such elements alone, that is everything.
func (c *Chooser) keepPlainNeighbours(v *view.View) {
	c.countKept(v)
	for i := range v.Boxes {
		box, p := &c.sample.Boxes[i], &c.places[i]
		isText := v.Boxes[i].Kind != view.Plain || c.isPlain || v.Boxes[i].Node.DataAtom == atom.P
		switch {
		case c.isBoilerplate(v, int32(i)):
		case i == 0:
			p.authored = c.isPlain
		case isText && !hasName(box) && c.places[box.Parent].authored:
			p.authored = true
		default:
			p.authored = c.siblingProse[i] >= 4*proseWords && 4*c.keptWords(box.Blocks) >= 3*c.tally(box.Blocks).words
		}
	}
	for i := range v.Blocks {
		b := &v.Blocks[i]
		rest := model.Span{Start: int32(i), End: v.Boxes[v.Boxes[b.Box].Parent].EndBlock}
		isAmongText := c.keptWords(rest) > 0 && !isMostlyLink(v, b)
		b.Keep = b.Keep || c.places[b.Box].authored && (c.isPlain || isAmongText)
	}
}

// contentBox returns the box that the content is in: the main landmark, or else the smallest box
// with the title and most of the kept words.
func (c *Chooser) contentBox(v *view.View) int32 {
	total := c.keptBefore[len(v.Blocks)]
	box := v.Blocks[c.titleAt].Box
	for box > 0 {
		b := &v.Boxes[box]
		inMain := v.Boxes[b.Parent].Region&view.Main != 0
		holdsMost := b.EndBlock-b.FirstBlock > 4 && 4*c.keptWords(c.sample.Boxes[box].Blocks) >= 3*total
		if !inMain && (b.Region&view.Main != 0 || holdsMost) {
			break
		}
		box = b.Parent
	}
	return box
}

// keepIndex keeps the lists of a page that is mostly lists of links, which the model takes for menus.
func (c *Chooser) keepIndex(v *view.View) {
	c.countKept(v)
	span := c.sample.Boxes[c.contentBox(v)].Blocks
	span.Start = c.titleAt
	if body, found := c.longText(); found && !c.isManual { // The lists beside a long text are no index.
		span = model.Span{Start: max(span.Start, body.Start), End: min(span.End, body.End)}
	}
	isEntry := func(i int32) bool {
		box := &v.Boxes[v.Blocks[i].Box]
		listed := box.Kind == view.Item || box.Kind == view.Label || box.Kind == view.Cell ||
			v.Boxes[box.Parent].Kind == view.Item
		return listed && !c.isBoilerplate(v, v.Blocks[i].Box)
	}
	var entries, others int32
	for i := span.Start; i < span.End; i++ {
		if words := c.sample.Blocks[i].Words; isEntry(i) {
			entries += words
		} else if !c.isBoilerplate(v, v.Blocks[i].Box) {
			others += words
		}
	}
	for i := span.Start; i < span.End && 2*entries > others; i++ {
		v.Blocks[i].Keep = v.Blocks[i].Keep || isEntry(i)
	}
}

// longText returns the blocks of the smallest box with most of the kept words, if they are a long text.
func (c *Chooser) longText() (span model.Span, found bool) {
	const fewestWords = 300
	total := c.keptBefore[len(c.sample.Blocks)]
	for _, box := range c.sample.Boxes {
		if 4*c.keptWords(box.Blocks) >= 3*total {
			span = box.Blocks
		}
	}
	t := c.tally(span)
	return span, t.prose >= fewestWords && 2*t.prose >= t.words
}

// keepShortPage keeps all but the surroundings of a page with too few words for the model to judge. A short post
// on a blog, which has a place for comments, has enough of a template to go by.
func (c *Chooser) keepShortPage(v *view.View) {
	const shortPage = 120
	if c.before[len(v.Blocks)].words >= shortPage || c.isGenerated {
		return
	}
	hasComments := slices.ContainsFunc(c.places, func(p place) bool { return p.topics&discussion != 0 })
	if hasComments && !c.isManual && c.followsStory(int32(len(v.Blocks))) {
		return
	}
	for i := range v.Blocks {
		b := &v.Blocks[i]
		b.Keep = b.Keep || !c.isBoilerplate(v, b.Box) && !c.places[b.Box].frame
	}
}

// keepStructures keeps code, and the whole of a table, list or quote that is mostly kept.
func (c *Chooser) keepStructures(v *view.View) {
	c.countKept(v)
	content := c.sample.Boxes[c.contentBox(v)].Blocks
	for i := int32(1); i < int32(len(v.Boxes)); {
		box, span := &v.Boxes[i], c.sample.Boxes[i].Blocks
		kept, words := c.keptWords(span), c.tally(span).words
		inContent := span.Start >= content.Start && span.End <= content.End
		within := inContent && !c.isBoilerplate(v, i)
		whole := false
		switch box.Kind {
		case view.Pre:
			whole = within || inContent && c.isManual && !c.places[i].ruledOut
		case view.Table:
			whole = isGrid(v, i) && (3*kept >= words || within && c.keptBefore[span.Start] > 0 && hasHeader(v, i))
		case view.List, view.Quote:
			whole = 2*kept >= words && box.End-i <= 3*c.places[i].children+1
		default:
		}
		i++
		if whole {
			setKeep(v, span, true)
			i = box.End
		}
	}
}

// isGrid tells a table of data from one that lays out a page.
func isGrid(v *view.View, table int32) bool {
	box := &v.Boxes[table]
	var cells int32
	for i := table + 1; i < box.End; i++ {
		if v.Boxes[i].Kind == view.Table {
			return false
		}
		cells += bit(v.Boxes[i].Kind == view.Cell)
	}
	return box.EndBlock-box.FirstBlock <= 4*cells
}

func hasHeader(v *view.View, table int32) bool {
	boxes := v.Boxes[table:v.Boxes[table].End]
	return slices.ContainsFunc(boxes, func(b view.Box) bool { return b.Kind == view.Cell && view.IsHeaderCell(b.Node) })
}

// keepHeadings keeps the headings of kept text, and images beside kept text.
func (c *Chooser) keepHeadings(v *view.View) {
	for i := len(v.Blocks) - 2; i >= 0; i-- {
		b, next := &v.Blocks[i], &v.Blocks[i+1]
		kind := v.Boxes[b.Box].Kind
		leads := kind == view.Heading || kind == view.Label || v.Runs[b.FirstRun].Style&view.Image != 0
		// A heading whose own text was left out does not lead the next one of its rank.
		isEmpty := kind == view.Heading && v.Boxes[next.Box].Kind == view.Heading &&
			v.Boxes[next.Box].Level <= v.Boxes[b.Box].Level
		if leads && !isEmpty && next.Keep && !c.isBoilerplate(v, b.Box) && v.Boxes[v.Boxes[b.Box].Parent].Kind != view.Cell {
			b.Keep = true
		}
	}
}

// keepPlayers keeps the link to a video that follows kept text or stands before it.
func (c *Chooser) keepPlayers(v *view.View) {
	for i := range v.Blocks {
		if b := &v.Blocks[i]; view.IsPlayer(b.Inline) && !c.isBoilerplate(v, b.Box) {
			b.Keep = b.Keep || i > 0 && v.Blocks[i-1].Keep || i+1 < len(v.Blocks) && v.Blocks[i+1].Keep
		}
	}
}
