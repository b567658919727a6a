package tokenizer

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"
)

// ID is a token's place in the vocabulary.
type ID = uint16

// The tokens that no text spells. The vocabulary starts with them.
const (
	Start ID = iota
	Unknown
	// Address stands for a URL, so that the model cannot judge a passage by the host that it names.
	Address
	// LineEnd closes a line that has no full stop, such as a heading.
	LineEnd
	firstPiece
)

// unknownScore is below that of any piece.
const unknownScore = -30

// Vocabulary splits words into the pieces of a SentencePiece unigram model (arxiv.org/abs/1804.10959).
type Vocabulary struct {
	scores []float32
	// stops marks the pieces that end a sentence even when no space follows.
	stops []bool
	// The pieces as a trie. Node n is reached by labels[n], and its children are children[n] to children[n+1].
	labels   []byte
	children []int32
	ids      []ID
}

// NewVocabulary takes the pieces, one to a line, and their log probabilities. After the special tokens, the
// pieces must be sorted. Each starts with a space if it starts a word.
func NewVocabulary(lines []byte, scores []float32) *Vocabulary {
	pieces := bytes.Split(lines, []byte("\n"))
	v := &Vocabulary{scores: scores, stops: make([]bool, len(pieces)), labels: []byte{0}}
	for id, piece := range pieces {
		last, _ := utf8.DecodeLastRune(piece)
		v.stops[id] = last == '。' || last == '।' || last == '؟'
	}

	// A node stands for the pieces from first to end, which share their first depth bytes.
	type node struct{ first, end, depth int32 }
	nodes := append(make([]node, 0, 3*len(pieces)), node{int32(firstPiece), int32(len(pieces)), 0})
	for n := 0; n < len(nodes); n++ {
		first := nodes[n].first
		end := nodes[n].end
		depth := nodes[n].depth
		v.children = append(v.children, int32(len(nodes)))
		v.ids = append(v.ids, Unknown)
		if len(pieces[first]) == int(depth) {
			v.ids[n] = ID(first)
			first++
		}
		for first < end {
			child := node{first, first, depth + 1}
			for child.end < end && pieces[child.end][depth] == pieces[first][depth] {
				child.end++
			}
			nodes = append(nodes, child)
			v.labels = append(v.labels, pieces[first][depth])
			first = child.end
		}
	}
	v.children = append(v.children, int32(len(nodes)))
	return v
}

// child returns the node that a byte leads to, or -1.
func (v *Vocabulary) child(node int32, label byte) int32 {
	at := bytes.IndexByte(v.labels[v.children[node]:v.children[node+1]], label)
	if at < 0 {
		return -1
	}
	return v.children[node] + int32(at)
}

// step is the last piece of the likeliest split of a word's first bytes.
type step struct {
	score float32
	from  int32
	id    ID
}

// split appends the likeliest pieces of word to ids. It needs one step more than the word has bytes.
// If it is unspaced, a piece that starts a word may stand anywhere in it.
func (v *Vocabulary) split(ids []ID, word []byte, best []step, unspaced bool) []ID {
	for i := range best {
		best[i] = step{score: -math.MaxFloat32}
	}
	best[0].score = 0
	offer := func(from, to int, id ID, score float32) {
		if total := best[from].score + score; total > best[to].score {
			best[to] = step{total, int32(from), id}
		}
	}
	offerPieces := func(from int, node int32) {
		for to := from; to < len(word); to++ {
			if node = v.child(node, word[to]); node < 0 {
				return
			}
			if id := v.ids[node]; id != Unknown {
				offer(from, to+1, id, v.scores[id])
			}
		}
	}
	for from := 0; from < len(word); {
		_, width := utf8.DecodeRune(word[from:])
		offer(from, from+width, Unknown, unknownScore)
		offerPieces(from, 0)
		if unspaced {
			offerPieces(from, v.child(0, ' '))
		}
		from += width
	}
	start := len(ids)
	for at := int32(len(word)); at > 0; at = best[at].from {
		ids = append(ids, best[at].id)
	}
	slices.Reverse(ids[start:])
	return ids
}
