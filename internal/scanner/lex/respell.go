package lex

import "strings"

// afterPause is set in a loose letter that follows a comma, a colon or the end of a sentence.
const afterPause = 0x80

// speller finds the lexicon's Latin words in a row of letters with no breaks. It is a trie over
// loose letters.
type speller struct {
	next [][32]uint16
	word []string // by node
}

func newSpeller(words []string) *speller {
	s := &speller{next: make([][32]uint16, 1, 3*len(words)+1), word: make([]string, 1, 3*len(words)+1)}
	for _, word := range words {
		word = strings.ToLower(word)
		if word == "" || !lowerASCII(word) || len(s.next)+len(word) > maxWords {
			continue
		}
		var node uint16
		for _, r := range word {
			if s.next[node][loose(r)] == 0 {
				s.next[node][loose(r)] = uint16(len(s.next))
				s.next, s.word = append(s.next, [32]uint16{}), append(s.word, "")
			}
			node = s.next[node][loose(r)]
		}
		if s.word[node] == "" {
			s.word[node] = word
		}
	}
	return s
}

// spell splits letters so that the longest words cover the most of them. What no word covers
// becomes an unknown word.
func (s *speller) spell(letters []byte) []byte {
	type choice struct {
		score        int32
		node, length uint16
	}
	best := make([]choice, len(letters)+1)
	for i := len(letters) - 1; i >= 0; i-- {
		best[i].score = best[i+1].score
		var node uint16
		for j := i; j < len(letters); j++ {
			node = s.next[node][letters[j]&^afterPause]
			if node == 0 {
				break
			}
			length := int32(j - i + 1)
			if score := length*length + best[j+1].score; score > best[i].score && s.word[node] != "" {
				best[i] = choice{score, node, uint16(length)}
			}
		}
	}
	plain := make([]byte, 0, 2*len(letters))
	for i, known := 0, true; i < len(letters); i += max(int(best[i].length), 1) {
		if letters[i]&afterPause != 0 {
			plain = append(plain, ',')
		}
		if best[i].length > 0 {
			plain = append(append(plain, s.word[best[i].node]...), ' ')
		} else if known {
			plain = append(plain, "xx "...)
		}
		known = best[i].length > 0
	}
	return plain
}

// respell appends the words that the letters around a clue spell, whatever parts them. A long
// stretch goes in overlapping pieces, to bound the memory.
func (l *Lexer) respell(found []Disguise, clue span, barrier int) []Disguise {
	const piece = 4096
	from, to := max(clue.from-spellMargin, 0), min(clue.to+spellMargin, len(l.text))
	if clue.from < barrier {
		to = min(to, barrier)
	}
	letters := make([]byte, 0, min(to-from, piece))
	for ; ; from += piece - 2*spellMargin {
		end := min(from+piece, to)
		letters = letters[:0]
		var between Marks
		for pos := from; pos < end; {
			code, marks, width := l.looseAt(pos)
			pos += width
			if code == 0 {
				between |= marks
				continue
			}
			if between&(comma|colon) != 0 || between.Stop() {
				code |= afterPause
			}
			letters, between = append(letters, code), 0
		}
		found = append(found, Disguise{Pos: max(from, clue.from), Text: l.lexicon.speller().spell(letters), Guessed: true})
		if end == to {
			return found
		}
	}
}

// looseAt reads one character, and returns a code of 0 unless it is a letter.
func (l *Lexer) looseAt(pos int) (code byte, marks Marks, width int) {
	if c := l.lexicon.ascii[l.text[pos]]; c.letter != 0 {
		return c.loose, 0, 1
	} else if c.loose != 0 {
		return 0, c.marks, 1
	}
	r, width := next(l.text[pos:])
	g := l.lexicon.alphabet.glyph(r)
	if g.first != 0 {
		return byte(loose(g.first)), 0, width
	}
	return 0, g.marks, width
}
