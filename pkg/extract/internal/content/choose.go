// Package content picks the blocks of a page that are its main content.
package content

import (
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
	// title holds the tokens of titleText.
	title     []uint32
	titleText []byte

	// titleAt is the block that heads the page, and titleTopics are those of the boxes around it.
	titleAt     int32
	titleTopics topic
	// isPlain says that the page has no template: none of its divisions has a name.
	isPlain bool
	// isManual says that the content often quotes code.
	isManual bool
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
	scores := m.Score(c.Describe(v))
	c.ruleOut(v, scores)
	threshold := c.threshold(scores)
	for i := range v.Blocks {
		v.Blocks[i].Keep = scores[i] >= threshold
	}
	c.keepPlainNeighbours(v)
	c.keepIndex(v)
	c.keepManual(v)
	c.keepStructures(v)
	c.keepHeadings(v)
	c.keepPrices(v)
	c.keepAuthors(v)
	c.dropCopies(v)
	for i := range v.Blocks {
		v.Blocks[i].Keep = v.Blocks[i].Keep && !v.Blocks[i].Repeated
	}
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

// threshold returns the score from which keeping blocks gives the best expected F1 on this page.
// It falls on a page where the model is unsure, so that doubt keeps text.
func (c *Chooser) threshold(scores []int32) int32 {
	const bins, width = 64, model.Certain / 64
	var words, mass [bins + 1]int64
	var total int64
	for i, score := range scores {
		n := int64(c.sample.Blocks[i].Words)
		words[score/width] += n * model.Certain
		mass[score/width] += n * int64(score)
		total += n * int64(score)
	}
	var kept, hits int64
	best, bestF1 := 0, 0.0
	for bin := bins; bin >= 0; bin-- {
		kept += words[bin]
		hits += mass[bin]
		if f1 := float64(hits) / float64(kept+total+1); f1 > bestF1 {
			best, bestF1 = bin, f1
		}
	}
	return int32(best * width)
}
