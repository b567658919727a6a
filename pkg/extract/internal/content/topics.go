package content

import (
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"baleen/pkg/extract/internal/markup"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

// topic is a set of things that class names say a box is. Whether comments or cards are content
// depends on the kind of page, so the model gets each topic for the block and for the page.
type topic uint8

const (
	consent topic = 1 << iota
	related
	navigation
	commerce
	discussion
	review
	card
	story

	topics = 8
)

// topicOfToken holds the words of class names that have a topic.
var topicOfToken = func() map[uint32]topic {
	table := map[uint32]topic{}
	for i, names := range [topics]string{
		"cookie cookies consent gdpr onetrust cmp",
		"related recommended recommendations similar upsell popular recent trending latest recirc tags tagcloud",
		"nav navbar navigation navheader navfooter menu footer sidebar breadcrumb breadcrumbs pagination catlinks " +
			"share social newsletter subscribe modal popup",
		"product products price pdp sku",
		"comment comments reply replies thread topic message forum discussion answer",
		"review reviews testimonial testimonials rating",
		"card cards tile teaser result results listing collection",
		"article entry blog story prose markdown docs",
	} {
		for name := range strings.FieldsSeq(names) {
			table[nameToken(name)] |= 1 << i
		}
	}
	return table
}()

var (
	footerToken, tocToken       = nameToken("footer"), nameToken("toc")
	commentToken, commentsToken = nameToken("comment"), nameToken("comments")
)

func nameToken(name string) uint32 { return appendNameWords(nil, name, 1)[0] }

func (c *Chooser) hasToken(box int32, token uint32) bool {
	span := c.sample.Boxes[box].Tokens
	return slices.Contains(c.sample.Tokens[span.Start:span.End], token)
}

func (c *Chooser) topicsOf(v *view.View, box int32) topic {
	span := c.sample.Boxes[box].Tokens
	var found topic
	for _, token := range c.sample.Tokens[span.Start:span.End] {
		found |= topicOfToken[token]
	}
	if found != 0 && isNamedByAuthor(v, &v.Boxes[box]) {
		return 0
	}
	return found
}

// isNamedByAuthor picks out a chapter, a heading or a term. Its id repeats its words, so
// "related-functions" or "thread-safety" is no sign of a sidebar or a forum.
func isNamedByAuthor(v *view.View, box *view.Box) bool {
	if box.FirstBlock == box.EndBlock || markup.Attr(box.Node, "id") == "" {
		return false
	}
	class := markup.Attr(box.Node, "class")
	isChapter := class == "" && box.Node.DataAtom == atom.Section ||
		!strings.Contains(class, " ") && strings.Contains(class, "sect")
	startsWithHeading := v.Boxes[v.Blocks[box.FirstBlock].Box].Kind == view.Heading
	return box.Kind == view.Heading || box.Kind == view.Label || isChapter && startsWithHeading
}

func (c *Chooser) addTopics(v *view.View) {
	s := &c.sample
	var words [topics]int32
	var priced int32
	for i := range s.Blocks {
		for rest := uint8(c.places[s.Blocks[i].Box].topics); rest != 0; rest &= rest - 1 {
			words[bits.TrailingZeros8(rest)] += s.Blocks[i].Words
		}
		if s.Blocks[i].Words < proseWords && isPrice(v.BlockText(&v.Blocks[i])) {
			priced++
		}
	}
	for t := range topics {
		column := s.NewColumn()
		for i := range column {
			column[i] = uint8(c.places[s.Blocks[i].Box].topics >> t & 1)
		}
		if topic(1<<t) >= commerce {
			s.AddConstant(model.Share(words[t], c.before[len(s.Blocks)].words))
			s.AddConstant(uint8(c.titleTopics >> t & 1))
		}
	}
	s.AddConstant(model.Log(priced))
	s.AddConstant(uint8(bit(v.Type == "article")))
	s.AddConstant(uint8(bit(strings.Contains(v.Type, "product"))))
}
