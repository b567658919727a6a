package content

import (
	"baleen/pkg/extract/internal/reuse"
	"baleen/pkg/extract/model"
)

// addRepeats describes the boxes that a template repeats, such as cards and posts.
func (c *Chooser) addRepeats() {
	s := &c.sample
	// A box's repeats have its path and several blocks. Rank is its place among them, and item is the
	// outermost box around it that has repeats.
	c.repeats = reuse.Zeroed(c.repeats, len(s.Boxes))
	for i, box := range s.Boxes {
		if box.Blocks.End-box.Blocks.Start >= 2 {
			c.places[i].rank = c.repeats[box.Path]
			c.repeats[box.Path]++
		}
	}
	const fewestItems = 3
	pageWords := c.before[len(s.Blocks)].words
	for i := int32(1); i < int32(len(s.Boxes)); i++ {
		box, p := &s.Boxes[i], &c.places[i]
		p.item = c.places[box.Parent].item
		if p.item == 0 && c.repeats[box.Path] >= fewestItems && 4*c.tally(box.Blocks).words < pageWords {
			p.item = i
		}
	}
	repeats := func(box int32) uint8 { return model.Log(c.repeats[s.Boxes[box].Path]) }
	rank := func(box int32) uint8 { return model.Log(c.places[box].rank) }
	for ring := range model.Rings - 1 {
		s.AddByRing(ring, repeats)
	}
	s.AddByRing(0, rank)
	s.AddByRing(1, rank)
	c.addByItem(repeats)
	c.addByItem(rank)
	c.addByItem(func(box int32) uint8 { return model.Log(c.tally(s.Boxes[box].Blocks).words) })
	c.addByItem(func(box int32) uint8 { return c.tally(s.Boxes[box].Blocks).linkShare() })
	c.addByItem(func(box int32) uint8 { return c.tally(c.firstBlock(box)).linkShare() })
	c.addByItem(func(box int32) uint8 { // How much of the page the whole list of items is.
		return model.Share(c.tally(s.Boxes[s.Boxes[box].Parent].Blocks).words, pageWords)
	})
}

func (c *Chooser) firstBlock(box int32) model.Span {
	start := c.sample.Boxes[box].Blocks.Start
	return model.Span{Start: start, End: start + 1}
}

// addByItem adds a column that describes the repeated box around each block, if there is one.
func (c *Chooser) addByItem(value func(box int32) uint8) {
	column := c.sample.NewColumn()
	last, level := int32(0), uint8(0)
	for i := range column {
		item := c.places[c.sample.Blocks[i].Box].item
		if item != last && item != 0 {
			last, level = item, value(item)
		}
		column[i] = level * uint8(bit(item != 0))
	}
}
