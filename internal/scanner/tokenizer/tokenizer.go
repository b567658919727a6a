// Package tokenizer turns Markdown or plain text into the sentences of tokens that the classifier reads.
// Training calls it too, so the model never sees a text in any other form.
package tokenizer

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

const (
	// MaxSentence is the length in tokens at which a sentence is cut.
	MaxSentence = 64
	// minSentence keeps "1." and "e.g." from ending one.
	minSentence = 6

	// maxWordBytes is the length at which a word is cut, since splitting one takes many times its size in memory.
	maxWordBytes = 4096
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
	// words holds fields as they were written. parts holds the parts of their normal forms, which are far fewer.
	words, parts wordCache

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
	pieces, plainPieces []ID
	steps               []step
	keys                [64]key
}

type word struct {
	pieces []ID
	stop   bool
	// saved is how many fewer pieces its plain spelling has.
	saved int32
}

// New returns a tokenizer for a vocabulary.
func New(v *Vocabulary) *Tokenizer {
	return &Tokenizer{vocabulary: v, words: newWordCache(), parts: newWordCache()}
}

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
	for len(line) > 0 {
		keys := t.keys[:0]
		for len(line) > 0 && len(keys) < len(t.keys) {
			end := fieldEnd(line)
			if end > 0 {
				keys = append(keys, t.words.key(line[:end]))
			}
			line = line[min(end+1, len(line)):]
		}
		t.words.prefetch(keys)
		for _, k := range keys {
			if w, ok := t.words.get(k); ok && !t.plainly {
				t.add(w)
			} else {
				t.addField(k.field)
			}
		}
	}
}

// fieldEnd returns the offset of the first space or control character, or else the length.
func fieldEnd(line []byte) int {
	const ones = 0x0101010101010101
	at := 0
	for ; at+8 <= len(line); at += 8 {
		eight := binary.LittleEndian.Uint64(line[at:])
		if low := (eight - ones*'!') &^ eight & (ones << 7); low != 0 {
			return at + bits.TrailingZeros64(low)/8
		}
	}
	for at < len(line) && line[at] > ' ' {
		at++
	}
	return at
}

func (t *Tokenizer) addField(field []byte) {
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
		t.add(t.split(&t.pieces, part))
	}
}

// lookUp returns a field's pieces, which last until the next call.
func (t *Tokenizer) lookUp(field []byte) word {
	k := t.words.key(field)
	if w, ok := t.words.get(k); ok {
		return w
	}
	w := t.split(&t.pieces, field)
	if mayBeDisguised(field) {
		w.saved = t.saved(field, w)
	}
	t.words.put(k, w)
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
	return w.length() - t.split(&t.plainPieces, plain).length()
}

// split returns a field's pieces, in the memory of buffer.
func (t *Tokenizer) split(buffer *[]ID, field []byte) word {
	t.normalized = normalize(t.normalized[:0], field)
	*buffer = (*buffer)[:0]
	if t.plainly && runsTogether(t.normalized) {
		*buffer = t.vocabulary.split(*buffer, t.normalized, &t.steps, true)
	} else {
		*buffer = t.appendParts(*buffer, t.normalized)
	}
	return word{pieces: *buffer, stop: endsSentence(t.normalized)}
}

func (t *Tokenizer) appendParts(ids []ID, normalized []byte) []ID {
	for len(normalized) > 0 {
		k := t.parts.key(normalized[:t.vocabulary.partEnd(normalized)])
		if w, ok := t.parts.get(k); ok {
			ids = append(ids, w.pieces...)
		} else {
			start := len(ids)
			ids = t.vocabulary.split(ids, k.field, &t.steps, false)
			t.parts.put(k, word{pieces: ids[start:]})
		}
		normalized = normalized[len(k.field):]
	}
	return ids
}

func (w word) length() int32 { return int32(len(w.pieces)) }

func (t *Tokenizer) add(w word) {
	t.excess = max(t.excess+tokensPerSaved*w.saved-w.length(), 0)
	t.mostExcess = max(t.mostExcess, t.excess)
	if len(w.pieces) == 0 {
		return
	}
	for _, id := range w.pieces {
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
