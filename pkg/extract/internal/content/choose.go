// Package content picks the blocks of a page that are its main content.
package content

import (
	"slices"

	"baleen/pkg/extract/internal/reuse"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// maxScoredBlocks bounds the model's memory, of some 500 bytes a block. A page with more is nearly all data.
const maxScoredBlocks = 100_000

// Chooser holds buffers that one page leaves to the next.
type Chooser struct {
	sample model.Sample
	// before[i] sums up the blocks before block i, and keptBefore[i] counts the kept words among them.
	before     []tally
	keptBefore []int32
	// places, siblingProse and commonBox have an entry for each box, and hashes one for each block.
	places       []place
	siblingProse []int32
	commonBox    []int32
	hashes       []uint16
	// pathOf numbers the paths by their last step, and repeats counts the larger boxes that have each.
	pathOf  reuse.Table[uint64, int32]
	repeats []int32
	// countsBefore[i] counts the pictures, fields and terms before block i.
	countsBefore []counts
	// title holds the tokens of titleText.
	title     []uint32
	titleText []byte

	// titleAt is the block that heads the page, and titleTopics are those of the boxes around it.
	titleAt     int32
	titleTopics topic
	// isPlain says that the page has no template: none of its divisions has a name.
	isPlain bool
	// isManual says that the page is documentation, and isGenerated that it is one of a folder of such files.
	isManual, isGenerated bool
}

// KeepAll keeps every block.
func KeepAll(v *view.View) {
	for i := range v.Blocks {
		v.Blocks[i].Keep = !v.Blocks[i].Repeated
	}
}

// KeepMain keeps the main content.
func (c *Chooser) KeepMain(v *view.View, m *model.Model) {
	if len(v.Blocks) == 0 {
		return
	}
	if len(v.Blocks) > maxScoredBlocks {
		keepByRegion(v)
		return
	}
	score := m.Score
	if isFolderOfFiles(v) { // It will be kept whole, so the scores need only show where its text is.
		score = m.RoughScore
	}
	scores := score(c.Describe(v))
	c.ruleOut(v, scores)
	threshold := c.sample.Threshold(scores)
	for i := range v.Blocks {
		v.Blocks[i].Keep = scores[i] >= threshold
	}
	c.findManual(v)
	c.keepPlainNeighbours(v)
	c.keepIndex(v)
	c.keepManual(v)
	c.keepShortPage(v)
	c.keepStructures(v)
	c.keepLead(v)
	c.keepFacts(v)
	if c.hasTemplate(v) {
		c.dropComments(v)
		c.dropTeasers(v)
	}
	c.dropLanguageBars(v)
	c.keepPlayers(v)
	c.keepHeadings(v)
	c.keepTitle(v)
	c.keepPrices(v)
	c.keepAuthors(v)
	c.dropCopies(v)
	for i := range v.Blocks {
		v.Blocks[i].Keep = v.Blocks[i].Keep && !v.Blocks[i].Repeated
	}
}

// hasTemplate reports whether any box has a name or is a landmark. Otherwise every chapter is the author's.
func (c *Chooser) hasTemplate(v *view.View) bool {
	const landmarks = view.Article | view.Nav | view.Header | view.Footer | view.Aside
	return !c.isPlain || slices.ContainsFunc(v.Boxes, func(b view.Box) bool { return b.Region&landmarks != 0 })
}

// keepByRegion keeps all but dialogs and the site's menus and footer, unless nothing else is there.
func keepByRegion(v *view.View) {
	keptAny := false
	for i := range v.Blocks {
		b := &v.Blocks[i]
		b.Keep = !b.Repeated && !isSiteFrame(v.Boxes[b.Box].Region)
		keptAny = keptAny || b.Keep
	}
	if !keptAny {
		KeepAll(v)
	}
}
