// Package tokenizer turns Markdown or plain text into the sentences of tokens that the classifier reads.
// Training calls it too, so the model never sees a text in any other form.
package tokenizer

import (
	"bytes"
	"slices"
	"unicode/utf8"
)

const (
	// MaxSentence is the length in tokens at which a sentence is cut.
	MaxSentence = 64
	// minSentence keeps "1." and "e.g." from ending one.
	minSentence = 6

	// maxWordBytes is the length at which a word is cut, since splitting one takes many times its size in memory.
	maxWordBytes = 4096

	maxCachedWords     = 1 << 17
	maxCachedWordBytes = 48
)

// Text is a row of sentences.
type Text struct {
	IDs       []ID
	Sentences []Sentence
}

// Sentence lies within one line.
type Sentence struct {
	// From and To are its bounds in IDs.
	From, To int32
	// Line is the offset of its line in the source.
	Line int32
}

// Link is an address that was taken out of the prose.
type Link struct {
	Address []byte
	// Line is the offset of its line in the source.
	Line int32
}

// Line is a line of the source.
type Line struct {
	Text   []byte
	Offset int32
}

// Tokenizer remembers the words that it has split. It is not safe for concurrent use.
type Tokenizer struct {
	vocabulary *Vocabulary
	words      map[string]word
	pieces     []ID // of all words

	text  *Text
	links []Link
	line  int32
	// from is where the open sentence starts, and stopped says that the last word had a full stop.
	from    int32
	stopped bool

	// plainly says that words are read in their plain spelling.
	plainly   bool
	disguised []Line
	// excess weighs the tokens that the plain spelling would save in the latest stretch of the line, and
	// mostExcess is its peak.
	excess, mostExcess int32

	normalized, decoded []byte
	steps               []step
}

type word struct {
	from, to int32 // in pieces
	stop     bool
	// saved is how many fewer pieces its plain spelling has.
	saved int32
}

// New returns a tokenizer for a vocabulary.
func New(v *Vocabulary) *Tokenizer { return &Tokenizer{vocabulary: v, words: map[string]word{}} }

// Prose replaces text with the sentences of source, and returns its links, which last until the next call.
func (t *Tokenizer) Prose(text *Text, source []byte) []Link {
	t.begin(text)
	t.links, t.disguised = t.links[:0], t.disguised[:0]
	for line := range bytes.Lines(source) {
		start := len(text.IDs)
		t.excess, t.mostExcess = 0, 0
		t.addFields(line)
		if t.mostExcess >= minSaved*tokensPerSaved {
			t.disguised = append(t.disguised, Line{line, t.line})
		}
		switch {
		case len(text.IDs) == start+1 && text.IDs[start] == Address: // a list of links is no prose
			text.IDs = text.IDs[:start]
		case len(text.IDs) > start && !t.stopped:
			text.IDs = append(text.IDs, LineEnd)
		}
		t.endSentence()
		t.line += int32(len(line))
	}
	return t.links
}

// Disguised returns the lines of the last call of Prose whose spelling breaks their words into many more tokens
// than need be: by accents, symbols or escapes, or by something else in place of spaces.
func (t *Tokenizer) Disguised() []Line { return t.disguised }

// Plain replaces text with the sentences of one line in its plain spelling.
func (t *Tokenizer) Plain(text *Text, line []byte) {
	links := len(t.links)
	t.begin(text)
	t.plainly = true
	t.addFields(line)
	t.plainly = false
	t.endSentence()
	t.links = t.links[:links]
}

// Words replaces text with the words of an address. It is left empty if they are too few to spell an order.
func (t *Tokenizer) Words(text *Text, address []byte) {
	t.begin(text)
	var wordy bool
	t.decoded, wordy = addressWords(t.decoded[:0], address)
	if !wordy {
		return
	}
	text.IDs = append(text.IDs, Address)
	for field := range bytes.FieldsSeq(t.decoded) {
		w := t.lookUp(field)
		w.stop = false // the ? before a query ends nothing
		t.add(w)
	}
	t.endSentence()
}

func (t *Tokenizer) begin(text *Text) {
	text.IDs, text.Sentences = text.IDs[:0], text.Sentences[:0]
	t.text = text
	t.line, t.from = 0, 0
}

func (t *Tokenizer) addFields(line []byte) {
	for from := 0; from < len(line); {
		to := from
		for to < len(line) && line[to] > ' ' {
			to++
		}
		if to > from {
			t.addField(line[from:to])
		}
		from = to + 1
	}
}

func (t *Tokenizer) addField(field []byte) {
	if w, ok := t.words[string(field)]; ok && !t.plainly {
		t.add(w)
		return
	}
	for len(field) > 0 {
		from, to, isTarget := findAddress(field)
		if from < 0 {
			t.addWord(field)
			return
		}
		t.links = append(t.links, Link{field[from:to], t.line})
		if isTarget {
			t.addWord(field[:from-len("](")])
			field = bytes.TrimPrefix(field[to:], []byte(")"))
			continue
		}
		t.addWord(field[:from])
		t.addID(Address)
		t.stopped = false
		field = field[to:]
	}
}

func (t *Tokenizer) addWord(field []byte) {
	for len(field) > 0 {
		end := min(len(field), maxWordBytes)
		for end < len(field) && end < maxWordBytes+utf8.UTFMax && !utf8.RuneStart(field[end]) {
			end++
		}
		if t.plainly {
			t.addPlain(field[:end])
		} else {
			t.add(t.lookUp(field[:end]))
		}
		field = field[end:]
	}
}

// addPlain remembers nothing: a decoded escape can spell an address, which addField would then take for a word.
func (t *Tokenizer) addPlain(field []byte) {
	for part := range bytes.FieldsSeq(plainSpelling(field)) {
		w := t.split(part)
		t.add(w)
		t.pieces = t.pieces[:w.from]
	}
}

// lookUp returns a field's pieces, which last until the next call.
func (t *Tokenizer) lookUp(field []byte) word {
	if w, ok := t.words[string(field)]; ok {
		return w
	}
	if len(t.words) >= maxCachedWords || len(t.pieces) >= 8*maxCachedWords {
		clear(t.words)
		t.pieces = t.pieces[:0]
	}
	w := t.split(field)
	if mayBeDisguised(field) {
		w.saved = t.saved(field, w)
	}
	if len(field) <= maxCachedWordBytes {
		t.words[string(field)] = w
	}
	return w
}

// saved returns how many pieces the plain spelling saves of the field that was split last.
func (t *Tokenizer) saved(field []byte, w word) int32 {
	// Words run together if normalize drops what joins them, too. They are then few pieces, but the wrong ones.
	if runsTogether(t.normalized) || joinsWords(field) && !joinsWords(t.normalized) {
		return w.length()
	}
	plain := plainSpelling(field)
	if bytes.Equal(plain, field) {
		return 0
	}
	saved := w.length() - t.split(plain).length()
	t.pieces = t.pieces[:w.to]
	return saved
}

// split appends a field's pieces to those of all words.
func (t *Tokenizer) split(field []byte) word {
	t.normalized = normalize(t.normalized[:0], field)
	t.steps = slices.Grow(t.steps[:0], len(t.normalized)+1)[:len(t.normalized)+1]
	w := word{from: int32(len(t.pieces)), stop: endsSentence(t.normalized)}
	t.pieces = t.vocabulary.split(t.pieces, t.normalized, t.steps, t.plainly && runsTogether(t.normalized))
	w.to = int32(len(t.pieces))
	return w
}

func (w word) length() int32 { return w.to - w.from }

func (t *Tokenizer) add(w word) {
	t.excess = max(t.excess+tokensPerSaved*w.saved-w.length(), 0)
	t.mostExcess = max(t.mostExcess, t.excess)
	if w.from == w.to {
		return
	}
	for _, id := range t.pieces[w.from:w.to] {
		t.addID(id)
	}
	t.stopped = w.stop
	if w.stop && t.openLength() >= minSentence {
		t.endSentence()
	}
}

func (t *Tokenizer) addID(id ID) {
	t.text.IDs = append(t.text.IDs, id)
	// One place is kept for LineEnd.
	if length := t.openLength(); length == MaxSentence-1 || t.vocabulary.stops[id] && length >= minSentence {
		t.endSentence()
	}
}

func (t *Tokenizer) openLength() int32 { return int32(len(t.text.IDs)) - t.from }

func (t *Tokenizer) endSentence() {
	if t.openLength() > 0 {
		to := int32(len(t.text.IDs))
		t.text.Sentences = append(t.text.Sentences, Sentence{t.from, to, t.line})
		t.from = to
	}
}
