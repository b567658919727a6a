package content

import (
	"sort"
	"strings"

	"baleen/pkg/extract/internal/reuse"
	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// place is where a box stands in the page.
type place struct {
	around          [model.Rings]int32
	depth, children int32
	// fromTitle is the nearest box that also holds the page's top heading.
	fromTitle int32
	// rank and item are set by addRepeats.
	rank, item int32
	// topics are those of the box and of the boxes around it that do not hold the title.
	topics topic
	// ruledOut is set by ruleOut, authored by keepPlainNeighbours, and frame by markFrame.
	ruledOut, authored, frame bool
}

// Describe returns the features of a view that has blocks. They are valid until the next call.
// A change here needs a newly trained model.
func (c *Chooser) Describe(v *view.View) *model.Sample {
	s := &c.sample
	s.Reset(len(v.Blocks))
	c.addTokens(v)
	c.measure(v)
	title := c.titleBlock(v)
	c.titleAt = title
	c.locate(v, title)
	c.addNeighbours()
	c.addPosition(v, title)
	c.addAnchor(title)
	c.addAnchor(describedBlock(v))
	c.addRings()
	c.addPage(v)
	c.addTopics(v)
	c.addRepeats()
	c.addCounts(v)
	c.addPageTokens(v)
	return s
}

func (c *Chooser) tally(span model.Span) tally { return c.before[span.End].minus(c.before[span.Start]) }

// level returns one of a block's own features.
func (c *Chooser) level(feature int, block int32) uint8 {
	return c.sample.Columns[feature*c.sample.Stride+int(block)]
}

// locate finds each box's rings: the nearest boxes with at least 2, 6 and 20 blocks, and the
// nearest with a quarter of the page's words.
func (c *Chooser) locate(v *view.View, title int32) {
	s := &c.sample
	c.places = reuse.Zeroed(c.places, len(v.Boxes))
	c.titleTopics, c.isPlain = 0, true
	pageWords := c.before[len(s.Blocks)].words
	for i := int32(1); i < int32(len(v.Boxes)); i++ {
		box := &s.Boxes[i]
		up := &c.places[box.Parent]
		up.children++
		p := place{around: up.around, depth: up.depth + 1, fromTitle: up.fromTitle}
		size := box.Blocks.End - box.Blocks.Start
		holdsQuarter := c.tally(box.Blocks).words*4 >= pageWords
		for ring, large := range [model.Rings]bool{size >= 2, size >= 6, size >= 20, holdsQuarter} {
			if large {
				p.around[ring] = i
			}
		}
		if box.Blocks.Start <= title && title < box.Blocks.End {
			p.fromTitle = i
			c.titleTopics |= c.topicsOf(v, i)
		} else {
			p.topics = up.topics | c.topicsOf(v, i)
		}
		if hasName(box) && v.Boxes[i].Kind == view.Plain && v.Boxes[i].Region&^(view.Main|view.Article) == 0 {
			c.isPlain = false
		}
		c.places[i] = p
	}
	for i := range s.Blocks {
		s.Blocks[i].Around = c.places[s.Blocks[i].Box].around
	}
}

// hasName reports whether a box has a token besides that of its tag.
func hasName(box *model.Box) bool { return box.Tokens.End-box.Tokens.Start > 1 }

func (c *Chooser) addNeighbours() {
	s := &c.sample
	for _, distance := range []int{-1, 1} {
		s.AddShifted(featureWords, distance)
		s.AddShifted(featureWords, 2*distance)
		s.AddShifted(featureLinked, distance)
		s.AddShifted(featureTag, distance)
	}
	n := int32(len(s.Blocks))
	for _, reach := range []model.Span{{Start: -6, End: 0}, {Start: 1, End: 7}} {
		window := func(i int32) tally {
			return c.tally(model.Span{Start: max(i+reach.Start, 0), End: min(i+reach.End, n)})
		}
		c.add(func(i int32) uint8 { return model.Log(window(i).prose) })
		c.add(func(i int32) uint8 { return window(i).linkShare() })
	}
}

func (c *Chooser) addPosition(v *view.View, title int32) {
	s := &c.sample
	n := int32(len(s.Blocks))
	page := c.before[n]
	c.add(func(i int32) uint8 { return model.Share(i, n) })
	c.add(func(i int32) uint8 { return model.Log(n - i) })
	c.add(func(i int32) uint8 { return model.Share(c.before[i].prose, page.prose) })
	c.add(func(i int32) uint8 { return model.Log(page.prose - c.before[i+1].prose) })
	c.add(func(i int32) uint8 { return model.Signed(model.SignedLog(i - title)) })
	c.add(func(i int32) uint8 { return model.Log(i - s.Blocks[i].Section.Start) })
	c.add(func(i int32) uint8 { return model.Log(c.tally(s.Blocks[i].Section).prose) })
	c.add(func(i int32) uint8 { return c.tally(s.Blocks[i].Section).linkShare() })
	c.add(func(i int32) uint8 { return c.level(featureTag, s.Blocks[i].Section.Start) })
	c.add(func(i int32) uint8 { return model.Log(c.places[s.Blocks[i].Box].depth) })
	c.add(func(i int32) uint8 { // How much of the page lies in the smallest box that also holds the title.
		return model.Share(c.tally(s.Boxes[c.places[s.Blocks[i].Box].fromTitle].Blocks).words, page.words)
	})
	for region := view.Main; region <= view.Tabular; region <<= 1 {
		column := s.NewColumn()
		for i := range column {
			column[i] = uint8(bit(v.Boxes[v.Blocks[i].Box].Region&region != 0))
		}
	}
}

// describedBlock returns the first block with the words that the page's description starts with, or -1.
func describedBlock(v *view.View) int32 {
	const opening = 32
	if len(v.Description) < opening {
		return -1
	}
	at := strings.Index(text.String(v.Text), v.Description[:opening])
	if at < 0 {
		return -1
	}
	return int32(sort.Search(len(v.Blocks)-1, func(i int) bool { return int(v.Blocks[i].End) > at }))
}

// addAnchor adds how far each block lies from one that is likely to be content, if there is one.
func (c *Chooser) addAnchor(anchor int32) {
	s := &c.sample
	ifAny := func(level uint8) uint8 { return level * uint8(bit(anchor >= 0)) }
	level := func(n int32) uint8 { return ifAny(model.Signed(model.SignedLog(n) * 2 / 3)) }
	at := c.before[max(anchor, 0)]
	c.add(func(i int32) uint8 { return level(c.before[i].prose - at.prose) })
	c.add(func(i int32) uint8 { return level(c.before[i].headings - at.headings) })
	c.add(func(i int32) uint8 { return level((c.before[i].linked - at.linked) / 8) })
	// common[i] is the smallest box that holds both box i and the anchor.
	c.commonBox = reuse.Zeroed(c.commonBox, len(s.Boxes))
	common := c.commonBox
	for i, box := range s.Boxes {
		common[i] = common[box.Parent]
		if box.Blocks.Start <= anchor && anchor < box.Blocks.End {
			common[i] = int32(i)
		}
	}
	c.add(func(i int32) uint8 { return ifAny(model.Log(c.tally(s.Boxes[common[s.Blocks[i].Box]].Blocks).words)) })
	c.add(func(i int32) uint8 {
		box := s.Blocks[i].Box
		return ifAny(1 + model.Log(c.places[box].depth-c.places[common[box]].depth))
	})
}

func (c *Chooser) addRings() {
	s := &c.sample
	page := c.before[len(s.Blocks)]
	for ring := range model.Rings {
		of := func(box int32) tally { return c.tally(s.Boxes[box].Blocks) }
		blocks := func(box int32) int32 { return s.Boxes[box].Blocks.End - s.Boxes[box].Blocks.Start }
		s.AddByRing(ring, func(box int32) uint8 { return model.Log(blocks(box)) })
		s.AddByRing(ring, func(box int32) uint8 { return model.Log(2 * of(box).words / blocks(box)) })
		s.AddByRing(ring, func(box int32) uint8 { return of(box).linkShare() })
		s.AddByRing(ring, func(box int32) uint8 { return model.Share(of(box).prose, page.prose) })
		s.AddByRing(ring, func(box int32) uint8 { return model.Log(c.places[box].children) })
		if ring > 0 {
			s.AddByRing(ring, func(box int32) uint8 { return model.Share(of(box).headings, blocks(box)) })
			s.AddByRing(ring, func(box int32) uint8 { return model.Log(of(box).titles) })
		}
	}
}

func (c *Chooser) addPage(v *view.View) {
	s := &c.sample
	page := c.before[len(s.Blocks)]
	var inMain, inArticle, longest int32
	for i := range s.Blocks {
		region := v.Boxes[s.Blocks[i].Box].Region
		inMain += s.Blocks[i].Words * bit(region&view.Main != 0)
		inArticle += s.Blocks[i].Words * bit(region&view.Article != 0)
	}
	// The most prose among the children of one box tells an article from a page of cards.
	c.siblingProse = reuse.Zeroed(c.siblingProse, len(s.Boxes))
	for i := range s.Blocks {
		box := s.Blocks[i].Around[0]
		c.siblingProse[box] += c.before[i+1].prose - c.before[i].prose
		longest = max(longest, c.siblingProse[box])
	}
	s.AddByRing(0, func(box int32) uint8 { return model.Share(c.siblingProse[box], longest) })
	for _, level := range []uint8{
		model.Log(page.words), model.Log(page.prose), page.linkShare(), model.Share(page.prose, page.words),
		model.Share(inMain, page.words), model.Share(inArticle, page.words),
		model.Log(longest), model.Share(longest, page.prose),
	} {
		s.AddConstant(level)
	}
}

func (c *Chooser) add(value func(block int32) uint8) {
	column := c.sample.NewColumn()
	for i := range column {
		column[i] = value(int32(i))
	}
}
