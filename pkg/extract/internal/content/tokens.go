package content

import (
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
		case "id", "role", "itemprop", "aria-label", "data-testid":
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
		case text.IsLetter(c):
			for ; i < len(s) && text.IsLetter(s[i]); i++ {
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

// addTokens fills in the sample's boxes and the tokens of its blocks.
func addTokens(s *model.Sample, v *view.View) {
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
			Path:   s.Boxes[box.Parent].Path*fnvPrime + kind,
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
