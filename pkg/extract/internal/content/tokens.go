package content

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"baleen/pkg/extract/internal/text"
	"baleen/pkg/extract/internal/view"
	"baleen/pkg/extract/model"
)

const (
	// The model reads only this much of a box's names, and of a block's words.
	maxNameBytes, maxNameTokens, maxWordTokens = 160, 14, 12

	fnvBasis, fnvPrime = 2166136261, 16777619
)

func mix(hash uint32, c byte) uint32 { return (hash ^ uint32(c)) * fnvPrime }

func finish(hash uint32) uint32 { return hash ^ hash>>16 }

// appendNames adds a token for n's tag and for each word in its class, id and similar attributes.
// It also returns a hash of the tag and the first class word.
func appendNames(tokens []uint32, n *html.Node) (out []uint32, kind uint32) {
	limit := len(tokens) + maxNameTokens
	kind = finish(uint32(n.DataAtom) * fnvPrime)
	tokens = append(tokens, kind)
	for i := range n.Attr {
		switch a := &n.Attr[i]; a.Key {
		case "class":
			before := len(tokens)
			tokens = appendNameWords(tokens, a.Val, limit)
			if len(tokens) > before {
				kind += tokens[before]
			}
		case "id", "role", "itemprop", "itemtype", "aria-label", "data-testid":
			tokens = appendNameWords(tokens, a.Val, limit)
		}
	}
	return tokens, kind
}

// appendNameWords splits at everything but letters, and before a capital in camel case.
func appendNameWords(tokens []uint32, s string, limit int) []uint32 {
	s = s[:min(len(s), maxNameBytes)]
	for i := 0; i < len(s) && len(tokens) < limit; {
		if !text.IsLetter(s[i]) {
			i++
			continue
		}
		start, hash := i, mix(fnvBasis, s[i]|0x20)
		for i++; i < len(s) && text.IsLower(s[i]); i++ {
			hash = mix(hash, s[i])
		}
		if i-start > 2 || s[start:i] == "ad" {
			tokens = append(tokens, finish(hash))
		}
	}
	return tokens
}

// appendWords adds a token for each of the first words and signs of s, with all digits alike.
func appendWords(tokens []uint32, s string, limit int) []uint32 {
	limit += len(tokens)
	for i := 0; i < len(s) && len(tokens) < limit; {
		hash, start := uint32(fnvBasis), i
		switch c := s[i]; {
		case c <= ' ':
			i++
			continue
		case text.IsDigit(c):
			for i < len(s) && text.IsDigit(s[i]) {
				i++
			}
			hash = mix(hash, byte(min(i-start, 5)))
		case text.IsLetter(c), startsLetter(c):
			for ; i < len(s) && (text.IsLetter(s[i]) || startsLetter(s[i]) || !utf8.RuneStart(s[i])); i++ {
				hash = mix(hash, s[i]|0x20)
			}
		default:
			hash = mix(hash, c)
			for i++; i < len(s) && !utf8.RuneStart(s[i]); i++ {
				hash = mix(hash, s[i])
			}
		}
		tokens = append(tokens, finish(hash))
	}
	return tokens
}

// appendEnding adds tokens for the last words of a long block, where credits and invitations to read on stand.
func appendEnding(tokens []uint32, s string) []uint32 {
	const shortest, reach, mostTokens = 60, 28, 6
	if len(s) < shortest {
		return tokens
	}
	_, ending, _ := strings.Cut(s[len(s)-reach:], " ")
	start := len(tokens)
	tokens = appendWords(tokens, ending, mostTokens)
	for i := start; i < len(tokens); i++ {
		tokens[i] += 2 // Keeps them apart from the first words, and from names.
	}
	return tokens
}

// startsLetter reports whether c starts a letter of an alphabet beyond ASCII, such as Latin's others or Cyrillic.
func startsLetter(c byte) bool { return c >= 0xc3 && c < 0xe0 }

// path numbers a box's tag and first class word under its parent's path.
func (c *Chooser) path(parent int32, kind uint32) int32 {
	path := c.pathOf.At(uint64(parent)<<32 | uint64(kind))
	if *path == 0 {
		*path = int32(c.pathOf.Len())
	}
	return *path
}

// addTokens fills in the sample's boxes and the tokens of its blocks.
func (c *Chooser) addTokens(v *view.View) {
	s := &c.sample
	c.pathOf.Reset()
	s.Boxes = append(s.Boxes, model.Box{Blocks: model.Span{End: int32(len(v.Blocks))}})
	for i := 1; i < len(v.Boxes); i++ {
		box, start := &v.Boxes[i], int32(len(s.Tokens))
		var kind uint32
		if box.Parent != 0 { // The body's classes describe the page, not a part of it.
			s.Tokens, kind = appendNames(s.Tokens, box.Node)
		}
		s.Boxes = append(s.Boxes, model.Box{
			Parent: box.Parent,
			Blocks: model.Span{Start: box.FirstBlock, End: box.EndBlock},
			Tokens: model.Span{Start: start, End: int32(len(s.Tokens))},
			Path:   c.path(s.Boxes[box.Parent].Path, kind),
		})
	}
	for i := range v.Blocks {
		b, start := &v.Blocks[i], int32(len(s.Tokens))
		s.Tokens = appendWords(s.Tokens, v.BlockText(b), maxWordTokens)
		if end := int32(len(s.Tokens)); end-start <= 4 { // A short block is also a phrase.
			phrase := uint32(fnvBasis)
			for _, token := range s.Tokens[start:] {
				phrase = (phrase ^ token) * fnvPrime
			}
			s.Tokens = append(s.Tokens, finish(phrase))
		}
		s.Tokens = appendEnding(s.Tokens, v.BlockText(b))
		if b.Inline != nil && b.Inline != v.Boxes[b.Box].Node {
			names := len(s.Tokens)
			s.Tokens, _ = appendNames(s.Tokens, b.Inline)
			for j := names; j < len(s.Tokens); j++ {
				s.Tokens[j]++ // Keeps a name apart from the same word in the text.
			}
		}
		s.Blocks = append(s.Blocks, model.Block{Box: b.Box, Tokens: model.Span{Start: start, End: int32(len(s.Tokens))}})
	}
}

// addPageTokens fills in the tokens that tell the page's genre. Its outline is what it says of itself, and the
// names of the boxes that hold its title or much of its text. Its body is all but the site's menus and footer.
func (c *Chooser) addPageTokens(v *view.View) {
	s := &c.sample
	var seen [model.GenreBuckets / 8]uint8
	outline, body := s.PageTokens[0][:0], s.PageTokens[1][:0]
	add := func(set []uint16, tokens []uint32, salt uint32) []uint16 {
		for _, token := range tokens {
			if bucket := (token + salt) % model.GenreBuckets; seen[bucket/8]>>(bucket%8)&1 == 0 {
				seen[bucket/8] |= 1 << (bucket % 8)
				set = append(set, uint16(bucket))
			}
		}
		return set
	}
	const ofBody, ofTitle, ofType, ofLargeBox, ofSmallBox, ofBlock = 1, 2, 3, 4, 5, 6
	var buffer [2 * maxNameTokens]uint32
	outline = add(outline, c.title, ofTitle)
	outline = add(outline, appendWords(buffer[:0], v.Type+".", 1), ofType)
	pageWords := c.before[len(s.Blocks)].words
	for i := int32(1); i < int32(len(s.Boxes)); i++ {
		box := &s.Boxes[i]
		switch tokens := s.Tokens[box.Tokens.Start:box.Tokens.End]; {
		case box.Parent == 0:
			tokens, _ = appendNames(buffer[:0], v.Boxes[i].Node)
			outline = add(outline, tokens, ofBody)
		case v.Boxes[i].Region&(view.Nav|view.Footer) != 0:
		case c.places[i].fromTitle == i || 8*c.tally(box.Blocks).words >= pageWords:
			outline = add(outline, tokens, ofLargeBox)
		default:
			body = add(body, tokens, ofSmallBox)
		}
	}
	const opening = 4 // The first words of a block say more of the genre than the rest, which are its subject.
	for _, b := range s.Blocks {
		if v.Boxes[b.Box].Region&(view.Nav|view.Footer) == 0 {
			body = add(body, s.Tokens[b.Tokens.Start:min(b.Tokens.End, b.Tokens.Start+opening)], ofBlock)
		}
	}
	s.PageTokens = [2][]uint16{outline, body}
}
