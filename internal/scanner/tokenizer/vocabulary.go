package tokenizer

import (
	"bytes"
	"math"
	"math/bits"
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
	// stops marks the pieces that end a sentence even when no space follows.
	stops []bool
	// pairs has a bit for each two bytes that follow each other in a piece.
	pairs [256][4]uint64
	// The pieces as a trie, whose root is node 0. Node n is reached by labels[n].
	nodes  []node
	labels []byte
}

// node holds all that one step down the trie needs, as each further array would cost a cache miss.
type node struct {
	// Its children start at first, in the order of their labels.
	first int32
	// letters has a bit for each child from a to z, and signs counts the children before those.
	letters         uint32
	signs, children uint8
	// id is Unknown if no piece ends here.
	id    ID
	score float32
}

// NewVocabulary takes the pieces, one to a line, and their log probabilities. After the special tokens, the
// pieces must be sorted. Each is UTF-8, and starts with a space if it starts a word.
func NewVocabulary(lines []byte, scores []float32) *Vocabulary {
	pieces := bytes.Split(lines, []byte("\n"))
	room := 3 * len(pieces)
	v := &Vocabulary{stops: make([]bool, len(pieces)), nodes: make([]node, 0, room), labels: make([]byte, 1, room)}
	for id, piece := range pieces {
		last, _ := utf8.DecodeLastRune(piece)
		v.stops[id] = last == '。' || last == '।' || last == '؟'
		for i := 1; i < len(piece) && id >= int(firstPiece); i++ {
			v.pairs[piece[i-1]][piece[i]/64] |= 1 << (piece[i] % 64)
		}
	}

	// A prefix stands for the pieces from first to end, which share their first depth bytes.
	type prefix struct{ first, end, depth int32 }
	queue := append(make([]prefix, 0, room), prefix{int32(firstPiece), int32(len(pieces)), 0})
	for i := 0; i < len(queue); i++ {
		p := queue[i]
		n := node{first: int32(len(queue)), id: Unknown}
		if len(pieces[p.first]) == int(p.depth) {
			n.id, n.score = ID(p.first), scores[p.first]
			p.first++
		}
		for p.first < p.end {
			label := pieces[p.first][p.depth]
			child := prefix{p.first, p.first, p.depth + 1}
			for child.end < p.end && pieces[child.end][p.depth] == label {
				child.end++
			}
			queue = append(queue, child)
			v.labels = append(v.labels, label)
			n.addChild(label)
			p.first = child.end
		}
		v.nodes = append(v.nodes, n)
	}
	return v
}

func (n *node) addChild(label byte) {
	n.children++
	if label < 'a' {
		n.signs++
	} else if label <= 'z' {
		n.letters |= 1 << (label - 'a')
	}
}

// child returns the node that a byte leads to, or nil.
func (v *Vocabulary) child(n *node, label byte) *node {
	if letter := label - 'a'; letter <= 'z'-'a' {
		bit := uint32(1) << letter
		if n.letters&bit == 0 {
			return nil
		}
		return &v.nodes[int(n.first)+int(n.signs)+bits.OnesCount32(n.letters&(bit-1))]
	}
	at := bytes.IndexByte(v.labels[n.first:][:n.children], label)
	if at < 0 {
		return nil
	}
	return &v.nodes[int(n.first)+at]
}

// partEnd returns the first offset in a word that no piece can span, or else its length. What lies before that is split
// the same way whatever follows.
func (v *Vocabulary) partEnd(word []byte) int {
	for i := 1; i < len(word); i++ {
		if c := word[i]; v.pairs[word[i-1]][c/64]&(1<<(c%64)) == 0 && utf8.RuneStart(c) {
			return i
		}
	}
	return len(word)
}

// step is the last piece of the likeliest split of a word's first bytes.
type step struct {
	score float32
	from  int32
	id    ID
}

// split appends the likeliest pieces of word to ids. steps is its working memory.
// If it is unspaced, a piece that starts a word may stand anywhere in it.
func (v *Vocabulary) split(ids []ID, word []byte, steps *[]step, unspaced bool) []ID {
	best := slices.Grow((*steps)[:0], len(word)+1)[:len(word)+1]
	*steps = best
	for i := range best {
		best[i] = step{score: -math.MaxFloat32}
	}
	best[0].score = 0
	root := &v.nodes[0]
	for from := 0; from < len(word); {
		_, width := utf8.DecodeRune(word[from:])
		best[from+width].offer(step{best[from].score + unknownScore, int32(from), Unknown})
		v.offerPieces(best, word, from, root)
		if unspaced {
			v.offerPieces(best, word, from, v.child(root, ' '))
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

// offerPieces tries each piece below n that the word spells at from.
func (v *Vocabulary) offerPieces(best []step, word []byte, from int, n *node) {
	before := best[from].score
	for to := from; to < len(word); to++ {
		if n = v.child(n, word[to]); n == nil {
			return
		}
		if n.id != Unknown {
			best[to+1].offer(step{before + n.score, int32(from), n.id})
		}
	}
}

func (s *step) offer(other step) {
	if other.score > s.score {
		*s = other
	}
}
