package content

import (
	"strings"

	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// A list of other pages has at least fewestLinks, and at most teaserWords from one to the next.
const fewestLinks, teaserWords = 3, 70

// dropTeasers leaves out the lists of other pages that follow a story, however short the story is.
func (c *Chooser) dropTeasers(v *view.View) {
	s := &c.sample
	if c.isManual || c.titleTopics&discussion != 0 {
		return
	}
	c.countKept(v)
	article := v.Blocks[c.titleAt].Box
	for article > 0 && v.Boxes[v.Boxes[article].Parent].Region&view.Article != 0 {
		article = v.Boxes[article].Parent
	}
	own := model.Span{Start: c.titleAt, End: v.Boxes[article].EndBlock}
	isStory := v.Boxes[article].Region&view.Article != 0 && c.repeats[s.Boxes[article].Path] < 3 &&
		c.tally(own).prose >= storyWords && c.leadsPage(v)
	if s.Odds[model.Listing]+s.Odds[model.Collection] > likely && !isStory && v.Type != "article" {
		return
	}
	for i := int32(1); i < int32(len(v.Boxes)); i++ {
		span := s.Boxes[i].Blocks
		isNamed := c.places[i].topics&related != 0 && c.followsStory(span.Start)
		if (isStory && span.Start >= own.End || isNamed) && c.isTeaser(v, i) {
			setKeep(v, span, false)
			i = v.Boxes[i].End - 1
		}
	}
	if !isStory {
		own.End = int32(len(v.Blocks))
	}
	c.dropHeadedLists(v, own.End)
}

// dropHeadedLists leaves out each list of other pages whose heading announces one, or stands after the story's end.
func (c *Chooser) dropHeadedLists(v *view.View, storyEnd int32) {
	var checked [7]int32 // For each rank of heading, the blocks before this one have been looked at.
	for i := c.titleAt + 1; i < int32(len(v.Blocks)); i++ {
		b := &v.Blocks[i]
		level := v.Boxes[b.Box].Level
		if level == 0 || i < checked[level] || !c.followsStory(i) || i < storyEnd && !announcesOthers(v.BlockText(b)) {
			continue
		}
		span := c.underHeading(v, i)
		checked[level] = span.End
		if c.listsOthers(v, span) {
			setKeep(v, model.Span{Start: i, End: span.End}, false)
			i = span.End - 1
		}
	}
}

func (c *Chooser) followsStory(block int32) bool {
	return c.before[block].prose-c.before[c.titleAt].prose >= storyWords
}

// isTeaser picks out a box of links, or one of several short ones that each start with a link.
func (c *Chooser) isTeaser(v *view.View, box int32) bool {
	span := c.sample.Boxes[box].Blocks
	t := c.tally(span)
	if t.linked == 0 || c.places[box].topics&discussion != 0 {
		return false
	}
	isRepeated := c.repeats[c.sample.Boxes[box].Path] >= fewestLinks && t.words <= teaserWords
	return 3*t.linked >= 2*t.bytes && t.prose == 0 ||
		isRepeated && (c.isHeadline(v, span.Start) || span.End > span.Start+1 && c.isHeadline(v, span.Start+1))
}

func (c *Chooser) isHeadline(v *view.View, block int32) bool {
	const fewestWords = 3
	return c.sample.Blocks[block].Words >= fewestWords && isMostlyLink(v, &v.Blocks[block])
}

func isMostlyLink(v *view.View, b *view.Block) bool { return 2*v.LinkBytes(b) > int(b.End-b.Start) }

// underHeading returns the blocks that a heading leads, up to the next of its rank that is no link.
func (c *Chooser) underHeading(v *view.View, heading int32) model.Span {
	box := &v.Boxes[v.Blocks[heading].Box]
	level := box.Level
	for box.EndBlock == heading+1 && box != &v.Boxes[0] {
		box = &v.Boxes[box.Parent]
	}
	span := model.Span{Start: heading + 1, End: heading + 1}
	for ; span.End < box.EndBlock; span.End++ {
		b := &v.Blocks[span.End]
		if next := v.Boxes[b.Box].Level; next > 0 && next <= level && v.LinkBytes(b) == 0 {
			break
		}
	}
	return span
}

// listsOthers reports whether no long stretch of the blocks goes without a link to another page.
func (c *Chooser) listsOthers(v *view.View, span model.Span) bool {
	var links, words int32
	for i := span.Start; i < span.End; i++ {
		b := &v.Blocks[i]
		words += c.sample.Blocks[i].Words
		if isMostlyLink(v, b) || v.Runs[b.FirstRun].Target != 0 {
			links += countLinks(v, b)
			words = 0
		}
		if words > teaserWords {
			return false
		}
	}
	return links >= fewestLinks
}

func countLinks(v *view.View, b *view.Block) (links int32) {
	for _, run := range v.Runs[b.FirstRun:b.EndRun] {
		links += bit(v.Targets[run.Target].URL != "")
	}
	return links
}

// announcesOthers picks out a heading such as "More news" by its words.
func announcesOthers(heading string) bool {
	const longest = 48
	if len(heading) > longest {
		return false
	}
	heading = strings.ToLower(heading)
	promisesMore := text.HasAnyPrefix(heading, "more ", "other ", "latest", "recent ", "most ", "read ", "also ",
		"top stories", "mehr ", "weitere ", "meistgelesen", "más ", "lire ", "à lire")
	return promisesMore && !text.ContainsAny(heading, "information", "resources") || text.ContainsAny(heading,
		"related", "archiv", "tags", "popular", "trending", "also like", "ähnlich", "interess", "relacionad")
}
