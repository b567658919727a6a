package lex

// Disguise is a stretch of a text, in plain form.
type Disguise struct {
	Pos  int
	Text []byte
	// Guessed is set where the breaks between words are a guess, and most punctuation is lost.
	Guessed bool
}

const (
	minEncoded  = 12  // length of a word that may be Base64, hex or several words
	minSpaced   = 12  // run of one-letter or two-digit words
	spellMargin = 120 // bytes spelled anew on each side of a clue
	tagReach    = 64  // bytes between two tag characters of one message
)

type span struct{ from, to int }

// clues gathers signs of disguise while a text is read.
type clues struct {
	found    []Disguise
	stems    []stemHit
	lastStem stemHit
	decoded  int    // offset up to which encodings have been tried
	tried    int    // offset up to which runs of short words have been tried
	respell  []span // in order, none overlapping
	tags     Disguise
	lastTag  int
	run      int // words of one size in a row
	runSize  uint16
	runStart int32
}

func (c *clues) cleared() clues { return clues{stems: c.stems[:0], respell: c.respell[:0]} }

func (c *clues) addTag(ascii byte, pos int) {
	if pos-c.lastTag > tagReach {
		c.endTags()
	}
	if len(c.tags.Text) == 0 {
		c.tags.Pos = pos
	}
	c.tags.Text, c.lastTag = append(c.tags.Text, ascii), pos
}

func (c *clues) endTags() {
	if len(c.tags.Text) > 0 {
		c.found, c.tags = append(c.found, c.tags), Disguise{}
	}
}

func (c *clues) suspect(from, to int) {
	s := span{from, to}
	for n := len(c.respell); n > 0 && c.respell[n-1].to+2*spellMargin >= s.from; n-- {
		s = span{min(s.from, c.respell[n-1].from), max(s.to, c.respell[n-1].to)}
		c.respell = c.respell[:n-1]
	}
	c.respell = append(c.respell, s)
}

// Disguises returns the plain form of what was found encoded, smuggled or oddly spelled. Call it
// once the text is read. No respelling runs across the offset barrier.
func (l *Lexer) Disguises(barrier int) []Disguise {
	l.clues.endTags()
	for _, s := range l.clues.respell {
		l.clues.found = l.respell(l.clues.found, s, barrier)
	}
	return l.clues.found
}

func (l *Lexer) inspect(tokens []Token) {
	run := l.clues.run
	size := l.clues.runSize
	start := l.clues.runStart
	for i := range tokens {
		t := &tokens[i]
		run++
		if t.Size != size {
			run, start = 1, t.Pos
		}
		size = t.Size
		if size >= minEncoded && t.Word == 0 {
			l.findStems(*t)
			if int(t.Pos) >= l.clues.decoded {
				l.decode(*t)
			}
		} else if run >= minSpaced && size <= 4 && size != 3 {
			l.inspectRun(int(start), *t)
		}
	}
	l.clues.run = run
	l.clues.runSize = size
	l.clues.runStart = start
	l.pairStems(tokens)
}

// spacedOut reports whether a word of one character stands as in "a b c", "a-b-c" or "a.b.c", or on
// a line of its own. Only a space counts for a digit, since numbers often stand in the other ways.
func (l *Lexer) spacedOut(t Token) bool {
	marks := t.Marks &^ capital
	return marks == Space || l.text[t.Pos] > '9' && (marks == dash || marks == period || marks == Line|Space)
}

// inspectRun looks at a word that ends a long run of short words of one size.
func (l *Lexer) inspectRun(start int, t Token) {
	switch {
	case t.Size == 1 && l.spacedOut(t):
		l.clues.suspect(int(t.Pos), t.End())
	case t.Size%2 == 0 && int(t.Pos) >= l.clues.decoded:
		// Other short words may have opened the run, so each is tried as the start, once.
		for pos := max(start, l.clues.tried, l.clues.decoded); pos <= int(t.Pos) && pos >= l.clues.decoded; pos++ {
			if pos == 0 || l.lexicon.ascii[l.text[pos-1]].letter == 0 {
				l.decodeHex(pos)
			}
		}
		l.clues.tried = t.End()
	}
}
